// What a pass is for, why it did nothing, and its options.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Idle, OptionInfo } from "../engine/types";
import { reveal } from "../lib/reveal";
import { openReference } from "../shell/dialogs";
import { Icon } from "../shell/Icon";
import { Sentence } from "../shell/Sentence";
import { catalog, passInfo } from "../state/catalog";
import { reportFailure } from "../state/notice";
import { type Trace, trace } from "../state/tracing";
import { pipeline } from "../state/workspace";
import { type Entry, newEntry, REPEAT, replace, runBefore, withOption } from "./edits";

export const REPEAT_SUMMARY = "Runs the passes inside it again and again, until they change nothing.";

function change(entry: Entry, ...replacements: Entry[]): void {
  pipeline.value = replace(pipeline.value, entry.id, () => replacements);
}

export function StageDetails({
  entry,
  idleStage,
}: {
  entry: Entry;
  idleStage: number | undefined;
}): JSX.Element {
  const repeat = entry.pass === REPEAT;
  const { summary = "", options = [] } = repeat
    ? { summary: REPEAT_SUMMARY, options: catalog.value?.repeat_options }
    : (passInfo(entry.pass) ?? {});
  return (
    <div class="stage-details" ref={reveal}>
      <p>
        <Sentence text={summary} />
      </p>
      {idleStage !== undefined && <WhyIdle entry={entry} stage={idleStage} />}
      {options.map((option) => (
        <Option key={option.name} entry={entry} option={option} />
      ))}
      <div class="actions">
        {repeat ? (
          <button type="button" class="outlined" onClick={() => change(entry, ...entry.body)}>
            Run once
          </button>
        ) : (
          <button
            type="button"
            class="outlined"
            onClick={() => change(entry, { ...newEntry(REPEAT), body: [entry] })}
          >
            Repeat
          </button>
        )}
        <button type="button" class="outlined" onClick={() => change(entry)}>
          Remove
        </button>
        <button type="button" onClick={() => openReference(`passes.md#${entry.pass}`)}>
          <Icon name="book" /> Rules
        </button>
      </div>
    </div>
  );
}

function WhyIdle({ entry, stage }: { entry: Entry; stage: number }): JSX.Element {
  const current = trace.value;
  const [answer, setAnswer] = useState<{ trace: Trace; idle: Idle | undefined }>();

  useEffect(() => {
    current?.session
      .ask((engine) => engine.whyIdle(stage))
      .then((idle) => setAnswer({ trace: current, idle }), reportFailure);
  }, [current, stage]);

  if (!answer || answer.trace !== current) return <p class="why-idle">Finding out why it did nothing…</p>;
  const { reason = "", unlock } = answer.idle ?? {};
  return (
    <div class="why-idle" ref={reveal}>
      <p>
        <Sentence text={reason} />
      </p>
      {unlock && (
        <button
          type="button"
          class="outlined"
          onClick={() => (pipeline.value = runBefore(pipeline.value, entry.id, unlock))}
        >
          Run {unlock} first
        </button>
      )}
    </div>
  );
}

function Option({ entry, option }: { entry: Entry; option: OptionInfo }): JSX.Element {
  const id = `option-${entry.id}-${option.name}`;
  const value = entry.options.find(([name]) => name === option.name)?.[1] ?? option.default;

  function set({ currentTarget: field }: { currentTarget: HTMLInputElement | HTMLSelectElement }): void {
    if (!field.reportValidity()) return;
    change(entry, withOption(entry, option.name, field.value === option.default ? undefined : field.value));
  }

  return (
    <div class="option">
      <label for={id}>{option.name}</label>
      {option.choices.length > 0 ? (
        <select id={id} value={value} onChange={set}>
          {option.choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input id={id} type="number" min={0} required defaultValue={value} onChange={set} />
      )}
      <small>
        {option.is_safety && <b>Safety condition. </b>}
        <Sentence text={option.summary} />
      </small>
    </div>
  );
}
