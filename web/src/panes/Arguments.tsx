// Which function runs, and on what. Both are one text, so a link and an `ARGS:` comment hold both.

import type { JSX } from "preact";
import type { Entry } from "../engine/types";
import { Action } from "../shell/Action";
import { trace } from "../state/tracing";
import { namedFunction, programArguments } from "../state/workspace";

export function Arguments(): JSX.Element {
  const { entries = [], entry, arguments: fromComment = "" } = trace.value?.outline ?? {};
  const text = programArguments.value ?? fromComment;
  const named = entries.find(({ name }) => `@${name}` === namedFunction(text));
  const chosen = named ?? entries.find(({ name }) => name === entry);
  const prefix = named ? `@${named.name} ` : "";
  const choose = (name: string): void => {
    programArguments.value = name === entry ? (namedFunction(fromComment) ? "" : undefined) : `@${name} `;
  };
  return (
    <>
      {entries.some(({ name }) => name !== entry) && (
        <label>
          <span class="caption">Run</span>{" "}
          <select
            aria-label="Function to run"
            value={chosen?.name ?? ""}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            {!chosen && <option value="">Choose a function</option>}
            {entries.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <label>
        <span class="caption">Arguments</span>{" "}
        {chosen && <code>{`${chosen.name}(${chosen.parameters.join(", ")})`}</code>}
        <input
          spellcheck={false}
          autocapitalize="off"
          placeholder={chosen && suggestion(chosen)}
          value={named ? text.replace(/^\s*\S+\s?/, "") : text}
          onInput={(event) => (programArguments.value = prefix + event.currentTarget.value)}
        />
      </label>
      {programArguments.value !== undefined && fromComment && (
        <Action onClick={() => (programArguments.value = undefined)}>Use the ARGS comment</Action>
      )}
    </>
  );
}

/** What an empty field stands for. */
function suggestion({ name, parameters }: Entry): string {
  if (name === "main" || parameters.length === 0) return "";
  const hasPointer = parameters.some((parameter) => parameter.endsWith(": ptr"));
  return hasPointer ? 'generated, or [1, 2] "text" zeros(8)' : "generated";
}
