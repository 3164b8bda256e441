import { Fragment, type JSX } from "preact";
import { SIGNS } from "../lib/marks";
import { Action } from "./Action";
import { Dialog } from "./Dialog";
import { openReference } from "./dialogs";
import { Relations } from "./Relations";

const KEYS: [keys: string[], does: string][] = [
  [["←", "→"], "One step back or forward"],
  [["Shift ←", "Shift →"], "One pass back or forward"],
  [["Page Up", "Page Down"], "Back or Next, as a presenter's remote sends them"],
  [["Home", "End"], "The input, or the last step"],
  [["Space"], "Play or pause"],
  [["↑", "↓", "Enter"], "Reach a block of a graph or a line of the IR, and select it"],
  [["V"], "Veto this rewrite, or allow it again"],
  [["/"], "Find steps"],
  [["Ctrl Z", "Ctrl Shift Z"], "Outside the editor, undo or redo a change to the passes"],
  [["Esc"], "Leave the editor, clear the selection, or stop presenting"],
  [["Ctrl Space", "Tab"], "In the editor, offer names, and take the one chosen"],
];

const MARKS: [keyof typeof SIGNS, string][] = [
  ["added", "added"],
  ["removed", "removed"],
  ["changed", "changed"],
  ["cited", "named in the sentence"],
  ["obstacle", "in the way of a rewrite"],
];

export function Help({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="How to use Passwalk" onClose={onClose}>
      <p>
        Paste a program in Passwalk's IR, LLVM IR, Bril or Bril JSON, tick the passes that you want, and step
        through every rewrite that they make. It all runs in your browser. The{" "}
        <Action onClick={() => openReference()}>reference</Action> describes every pass and the IR.
      </p>
      <h3>What a step marks</h3>
      <ul class="legend">
        {MARKS.map(([mark, meaning]) => (
          <li key={mark}>
            <span class={`sample ${mark}`}>{SIGNS[mark]}</span> {meaning}
          </li>
        ))}
      </ul>
      <p class="hint">A dashed edge closes a loop. A dashed block cannot be reached.</p>
      <h3>What selecting a block marks</h3>
      <Relations />
      <p class="hint">Click a block in a graph, its label in the IR, or a line number in the source.</p>
      <h3>The side pane</h3>
      <p>
        It shows the dominator tree, or the view that explains the pass being stepped: value flow, memory
        layout, uses of bindings or the call graph. Choosing a view pins it; press the pin to follow the
        passes again.
      </p>
      <h3>Keys</h3>
      <dl class="keys">
        {KEYS.map(([keys, does]) => (
          <Fragment key={does}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
