// Which function runs, and on what. Both are one text, so a link and an `ARGS:` comment hold both.

import type { JSX } from "preact";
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
          placeholder={chosen && chosen.name !== "main" && chosen.parameters.length > 0 ? "generated" : ""}
          value={named ? text.replace(/^\s*\S+\s?/, "") : text}
          onInput={(event) => (programArguments.value = prefix + event.currentTarget.value)}
        />
      </label>
      {chosen?.name !== "main" && chosen?.parameters.some((parameter) => parameter.endsWith(": ptr")) && (
        <p class="hint">
          A pointer takes <code>[1, 2, 3]</code>, <code>"text"</code>, <code>zeros(64)</code>, or{" "}
          <code>_</code> to generate it.
        </p>
      )}
      {programArguments.value !== undefined && fromComment && (
        <button type="button" class="link" onClick={() => (programArguments.value = undefined)}>
          Use the ARGS comment
        </button>
      )}
    </>
  );
}
