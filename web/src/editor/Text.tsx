// The source text: the editor, or a likeness of it until that has been fetched.

import { signal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { classes } from "../lib/classes";
import { pieces } from "../lib/tokens";
import { Code } from "../shell/Code";
import { atFirstGlance } from "../state/glance";
import { reportFailure } from "../state/notice";
import { source } from "../state/workspace";
import { goToSource, sceneOfText } from "./handle";

/** More than fills a pane. */
const PREVIEW_LENGTH = 4000;

const editorElement = signal<HTMLElement | undefined>();

export function Text(): JSX.Element {
  useSignalEffect(() => {
    if (atFirstGlance.value) return;
    import("./editor").then(({ editor }) => (editorElement.value = editor.dom), reportFailure);
  });
  return editorElement.value ? <div class="editor" ref={mountEditor} /> : <Preview />;
}

function mountEditor(parent: HTMLElement | null): void {
  parent?.append(editorElement.peek() as HTMLElement);
}

function Preview(): JSX.Element {
  const cited = sceneOfText.value?.frame.source_lines;
  const lines = source.value.slice(0, PREVIEW_LENGTH).split("\n");

  function edit({ target }: FocusEvent): void {
    goToSource({ line: Number((target as HTMLElement).dataset.number ?? 1) });
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a `textarea` has no colours.
    <div class="editor preview" role="textbox" aria-label="Source text" tabIndex={0} onFocusIn={edit}>
      {lines.map((line, index) => (
        <div
          key={index}
          class={classes(cited?.includes(index + 1) && "from-step")}
          data-number={index + 1}
          tabindex={-1}
        >
          <Code pieces={pieces(line)} />
        </div>
      ))}
    </div>
  );
}
