import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { dialog } from "../shell/dialogs";
import { Icon, IconButton } from "../shell/Icon";
import { redo, redos, undo, undos } from "../state/undo";
import { pipeline } from "../state/workspace";
import { identify } from "./edits";
import { PipelineText } from "./PipelineText";
import { Folding, StageList } from "./StageList";

export function Pipeline(): JSX.Element {
  const asText = useSignal(false);
  return (
    <section class="pane passes" aria-label="Passes">
      <header>
        <h2>Passes</h2>
        {undos.value.length + redos.value.length > 0 && (
          <>
            <IconButton
              icon="undo"
              label="Undo"
              keys="Ctrl Z"
              idle={undos.value.length === 0}
              onClick={undo}
            />
            <IconButton
              icon="redo"
              label="Redo"
              keys="Ctrl Shift Z"
              idle={redos.value.length === 0}
              onClick={redo}
            />
          </>
        )}
        <button type="button" aria-pressed={asText.value} onClick={() => (asText.value = !asText.value)}>
          As text
        </button>
        <button type="button" onClick={() => (dialog.value = "passes")}>
          <Icon name="plus" /> Add pass
        </button>
      </header>
      {asText.value && (
        <PipelineText
          label="Pipeline"
          stages={pipeline.value}
          onChange={(stages) => (pipeline.value = identify(stages))}
        />
      )}
      <div class="stages">
        <StageList entries={pipeline.value} />
        <Folding />
        {pipeline.value.length === 0 && <p class="hint">No passes yet. Add one to see it work.</p>}
      </div>
    </section>
  );
}
