// The pane of questions and experiments, one tab each.

import type { JSX } from "preact";
import { IconButton } from "../shell/Icon";
import { closeTool, openTool, TOOLS, type Tool } from "../state/inquiry";
import { Check } from "./Check";
import { Compare } from "./Compare";
import { Execute } from "./Execute";
import { Find } from "./Find";
import { Grade } from "./Grade";
import { History } from "./History";
import "./tools.css";

const BODIES: Record<Tool, () => JSX.Element> = {
  history: History,
  find: Find,
  execute: Execute,
  check: Check,
  compare: Compare,
  grade: Grade,
};

export function Tools({ open }: { open: Tool }): JSX.Element {
  const Body = BODIES[open];
  return (
    <section class="pane inquiry" data-tool={open} aria-label={TOOLS[open]}>
      <header>
        {(Object.keys(TOOLS) as Tool[]).map((name) => (
          <button
            type="button"
            key={name}
            class="tab"
            aria-pressed={name === open}
            onClick={() => openTool(name)}
          >
            {TOOLS[name]}
          </button>
        ))}
        <IconButton icon="close" label={`Close ${TOOLS[open]}`} onClick={closeTool} />
      </header>
      <Body />
    </section>
  );
}
