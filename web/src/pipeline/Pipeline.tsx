import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Icon } from "../shell/Icon";
import { pipeline } from "../state/workspace";
import { AddPass } from "./AddPass";
import { PipelineText } from "./PipelineText";
import { StageList } from "./StageList";

export function Pipeline(): JSX.Element {
  const adding = useSignal(false);
  const asText = useSignal(false);
  return (
    <section class="pane passes" aria-label="Passes">
      <header>
        <h2>Passes</h2>
        <button type="button" aria-pressed={asText.value} onClick={() => (asText.value = !asText.value)}>
          As text
        </button>
        <button type="button" onClick={() => (adding.value = true)}>
          <Icon name="plus" /> Add pass
        </button>
      </header>
      {asText.value && <PipelineText />}
      <div class="stages">
        <StageList entries={pipeline.value} />
        {pipeline.value.length === 0 && <p class="hint">No passes yet. Add one to see it work.</p>}
      </div>
      {adding.value && <AddPass onClose={() => (adding.value = false)} />}
    </section>
  );
}
