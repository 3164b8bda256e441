import type { JSX } from "preact";
import { Dialog } from "../shell/Dialog";
import { Sentence } from "../shell/Sentence";
import { catalog, hueOf, passInfo } from "../state/catalog";
import { changeShow, pipeline } from "../state/workspace";
import { type Entry, identify, newEntry, REPEAT } from "./edits";
import { REPEAT_SUMMARY } from "./StageDetails";

export function AddPass({ onClose }: { onClose: () => void }): JSX.Element {
  const { passes = [], presets = [] } = catalog.value ?? {};

  function choose(entries: Entry[]): void {
    pipeline.value = entries;
    onClose();
  }

  function add(name: string): void {
    // All the steps of such a pass would be hidden.
    if (passInfo(name)?.rewrites === false) changeShow({ analyses: true });
    choose([...pipeline.value, newEntry(name)]);
  }

  return (
    <Dialog title="Add a pass" wide onClose={onClose}>
      <div class="choices">
        {[...passes, { name: REPEAT, summary: REPEAT_SUMMARY }].map(({ name, summary }) => (
          <button type="button" key={name} onClick={() => add(name)}>
            <span class={name === REPEAT ? "pass-name" : "pass-name tinted"} style={hueOf(name)}>
              {name}
            </span>
            <span>
              <Sentence text={summary} />
            </span>
          </button>
        ))}
      </div>
      <h3>Or start again from a preset</h3>
      <div class="choices">
        {presets.map(({ name, text, stages }) => (
          <button type="button" key={name} onClick={() => choose(identify(stages))}>
            <span class="pass-name">{name}</span>
            <code>{text.replaceAll(",", ", ")}</code>
          </button>
        ))}
      </div>
    </Dialog>
  );
}
