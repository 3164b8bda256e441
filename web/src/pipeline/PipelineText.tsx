// The pipeline as the command line spells it, to copy or to type.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { tools } from "../engine/thread";
import { Sentence } from "../shell/Sentence";
import { messageOf, reportFailure } from "../state/notice";
import { pipeline } from "../state/workspace";
import { identify } from "./edits";

export function PipelineText(): JSX.Element {
  const text = useSignal("");
  const problem = useSignal<string | undefined>();

  useSignalEffect(() => {
    const stages = pipeline.value;
    tools
      .ask((engine) => engine.pipelineText(stages))
      .then((spelled) => {
        text.value = spelled;
        problem.value = undefined;
      }, reportFailure);
  });

  async function apply(event: Event): Promise<void> {
    event.preventDefault();
    try {
      pipeline.value = identify(await tools.ask((engine) => engine.parsePipeline(text.value)));
    } catch (error) {
      problem.value = messageOf(error);
    }
  }

  return (
    <form class="pipeline-text" onSubmit={apply}>
      <input
        aria-label="Pipeline"
        spellcheck={false}
        autocapitalize="off"
        value={text.value}
        onInput={(event) => (text.value = event.currentTarget.value)}
      />
      <button type="submit" class="outlined">
        Apply
      </button>
      {problem.value && (
        <p class="error" role="alert">
          <Sentence text={problem.value} />
        </p>
      )}
    </form>
  );
}
