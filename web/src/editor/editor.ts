// The one CodeMirror view. It outlives its pane, so hiding the source keeps the undo history.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect } from "@codemirror/state";
import { drawSelection, EditorView, keymap, placeholder, type ViewUpdate } from "@codemirror/view";
import type { Place, Problem } from "../engine/types";
import { editSource, openings } from "../state/documents";
import { reportFailure } from "../state/notice";
import { showPane } from "../state/panes";
import { problems } from "../state/tracing";
import { source } from "../state/workspace";
import "./adoptStyles";
import { colouring, highlight } from "./highlight";
import { pointedMark } from "./pointed";
import { sceneMarks } from "./sceneMarks";

const extensions: Extension[] = [
  history(),
  drawSelection(),
  EditorView.lineWrapping,
  highlight,
  sceneMarks,
  pointedMark,
  placeholder("Paste IR, LLVM IR, Bril or Bril JSON"),
  keymap.of([...defaultKeymap, ...historyKeymap, { key: "Escape", run: leave }]),
  EditorView.contentAttributes.of({ "aria-label": "Source text", tabindex: "0" }),
  // A dropped file is opened by the page, not inserted.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  EditorView.updateListener.of((update) => {
    if (update.docChanged) editSource(update.state.doc.toString(), replacesEverything(update));
  }),
];

export const editor = new EditorView();

/** Completion and hovering are fetched when the user first comes near the text. */
async function addAssistance(): Promise<void> {
  const { assist } = await import("./assist");
  if (extensions.includes(assist)) return;
  extensions.push(assist);
  editor.dispatch({ effects: StateEffect.appendConfig.of(assist) });
}

for (const type of ["focusin", "pointerenter"]) {
  editor.dom.addEventListener(type, () => addAssistance().catch(reportFailure), { once: true });
}

openings.subscribe(() => {
  editor.setState(EditorState.create({ doc: source.value, extensions }));
  editor.scrollDOM.scrollTo(0, 0);
});

problems.subscribe((found) => {
  editor.dispatch(
    setDiagnostics(
      editor.state,
      found.flatMap(({ problem }) => diagnostics(problem)),
    ),
  );
});

colouring.subscribe(() => editor.dispatch({}));

/** To an offset in the text, or to a line of it. */
export function goToSource(spot: { from: number } | { line: number }): void {
  showPane("source");
  // The editor can take the focus only once its pane is drawn.
  requestAnimationFrame(() => {
    const { doc } = editor.state;
    const anchor = "from" in spot ? inText(spot.from) : doc.line(Math.min(spot.line, doc.lines)).from;
    editor.dispatch({ selection: { anchor }, scrollIntoView: true });
    editor.focus();
  });
}

function diagnostics({ message, help, place, labels: [main, ...others] }: Problem): Diagnostic[] {
  if (!place) return [];
  const range = ({ from, to }: Place) => ({ from: inText(from), to: inText(to) });
  return [
    { ...range(place), severity: "error", message: [message, main?.text, help].filter(Boolean).join("\n") },
    ...others.map(({ place, text }): Diagnostic => ({ ...range(place), severity: "info", message: text })),
  ];
}

function inText(offset: number): number {
  return Math.min(offset, editor.state.doc.length);
}

function replacesEverything({ startState, changes }: ViewUpdate): boolean {
  const { from, to } = startState.selection.main;
  let removed = 0;
  changes.iterChangedRanges((start, end) => (removed += end - start));
  return Math.max(removed, removed && to - from) === startState.doc.length;
}

/** Hands the arrow keys back to stepping. */
function leave(view: EditorView): boolean {
  view.contentDOM.blur();
  return true;
}
