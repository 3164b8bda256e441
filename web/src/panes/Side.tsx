// The views beside the control-flow graph, one at a time.

import type { ComponentType, JSX } from "preact";
import { Graph } from "../graph/Graph";
import { blockGraph } from "../graph/source";
import { Occurrences } from "../lenses/Occurrences";
import { lazy } from "../lib/lazy";
import { Icon } from "../shell/Icon";
import { pinned, setView, VIEWS, type View, view } from "../state/side";
import { trace } from "../state/tracing";

const TREE = blockGraph("tree");

const BODIES: Record<View, [title: string, Body: ComponentType]> = {
  dominators: ["Dominator tree", () => <Graph source={TREE} />],
  postdominators: ["Post-dominator tree", () => <Graph source={TREE} />],
  flow: ["Value flow", lazy(async () => (await import("../lenses/Flow")).Flow)],
  memory: ["Memory layout", lazy(async () => (await import("../lenses/Memory")).Memory)],
  occurrences: ["Uses of bindings", Occurrences],
  calls: ["Call graph", lazy(async () => (await import("../lenses/Calls")).Calls)],
  borrows: ["Borrows and loans", lazy(async () => (await import("../lenses/Borrows")).Borrows)],
};

function isOffered(name: View): boolean {
  return name !== "borrows" || view.value === name || Boolean(trace.value?.outline.borrows);
}

export function Side(): JSX.Element {
  const [title, Body] = BODIES[view.value];
  return (
    <section class="pane side" aria-label={title}>
      <header>
        <select
          class="caption"
          aria-label="View"
          value={view.value}
          onChange={(event) => setView(event.currentTarget.value as View, true)}
        >
          {(Object.keys(VIEWS) as View[]).filter(isOffered).map((name) => (
            <option key={name} value={name}>
              {BODIES[name][0]}
            </option>
          ))}
        </select>
        <button
          type="button"
          class="icon-button pin"
          aria-label="Keep this view"
          title={pinned.value ? "Kept. Click to let each pass open its own view." : "Keep this view"}
          aria-pressed={pinned.value}
          onClick={() => (pinned.value = !pinned.value)}
        >
          <Icon name="pin" />
        </button>
      </header>
      <Body />
    </section>
  );
}
