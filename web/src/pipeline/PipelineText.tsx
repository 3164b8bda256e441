// The pipeline as the command line spells it, to copy or to type.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { tools } from "../engine/thread";
import type { Stage } from "../engine/types";
import { Sentence } from "../shell/Sentence";
import { messageOf, reportFailure } from "../state/notice";

interface Props {
  label: string;
  stages: Stage[];
  onChange: (stages: Stage[]) => void;
}

export function PipelineText({ label, stages, onChange }: Props): JSX.Element {
  const text = useSignal("");
  const problem = useSignal<string | undefined>();

  useEffect(() => {
    tools
      .ask((engine) => engine.pipelineText(stages))
      .then((spelled) => {
        text.value = spelled;
        problem.value = undefined;
      }, reportFailure);
  }, [stages]);

  async function apply(event: Event): Promise<void> {
    event.preventDefault();
    try {
      onChange(await tools.ask((engine) => engine.parsePipeline(text.value)));
    } catch (error) {
      problem.value = messageOf(error);
    }
  }

  return (
    <form class="pipeline-text" onSubmit={apply}>
      <input
        aria-label={label}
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
