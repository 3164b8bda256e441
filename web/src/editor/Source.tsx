import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Format } from "../engine/types";
import { takeFile } from "../lib/takeFile";
import { Icon } from "../shell/Icon";
import { openFile } from "../state/documents";
import { reportFailure } from "../state/notice";
import { rejection, trace } from "../state/tracing";
import { format } from "../state/workspace";
import { editor } from "./editor";
import { atCursor } from "./handle";
import { Notes } from "./Notes";
import { Problems } from "./Problems";

const FORMATS: Record<Format, string> = {
  ir: "IR",
  bril: "Bril",
  "bril-json": "Bril JSON",
  llvm: "LLVM IR",
  textbook: "Textbook",
};

export function Source(): JSX.Element {
  return (
    <section class="pane source" aria-label="Source">
      <header>
        <h2>Source</h2>
        <FormatChoice />
        <OpenFile />
      </header>
      <div class="editor" ref={mountEditor} />
      <p class="at-cursor" role="status">
        {atCursor.value && <span class="meaning">{atCursor.value}</span>}
      </p>
      <Notes />
      <Problems />
    </section>
  );
}

function mountEditor(parent: HTMLElement | null): void {
  parent?.append(editor.dom);
}

function FormatChoice(): JSX.Element {
  const recognised = format.value ? undefined : (rejection.value?.format ?? trace.value?.outline.format);
  return (
    <select
      aria-label="Format"
      value={format.value ?? ""}
      onChange={(event) => (format.value = (event.currentTarget.value || undefined) as Format | undefined)}
    >
      <option value="">{recognised ? `Auto: ${FORMATS[recognised]}` : "Auto"}</option>
      {Object.entries(FORMATS).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

function OpenFile(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);

  function openPicked({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const file = takeFile(input);
    if (file) openFile(file).catch(reportFailure);
  }

  return (
    <>
      <button type="button" onClick={() => picker.current?.click()}>
        <Icon name="file" /> Open
      </button>
      <input type="file" hidden ref={picker} onChange={openPicked} />
    </>
  );
}
