// The views beside the control-flow graph. A new one is one row of `VIEWS`, and becomes a tab.

import type { JSX } from "preact";
import { Graph } from "../graph/Graph";
import type { GraphSource } from "../graph/viewport";
import { sideTab } from "../state/panes";

interface SideView {
  /** Links hold this name, so it must not change. */
  name: string;
  title: string;
  Body: () => JSX.Element;
}

const TREE: GraphSource = {
  extent: (frame) => frame.tree,
  picture: (session, at, window) => session.tree(at, window),
};

const VIEWS: [SideView, ...SideView[]] = [
  { name: "dominators", title: "Dominator tree", Body: () => <Graph source={TREE} /> },
];

export function Side(): JSX.Element {
  const shown = VIEWS.find(({ name }) => name === sideTab.value) ?? VIEWS[0];
  return (
    <section class="pane side" aria-label={shown.title}>
      <header>
        {VIEWS.map((view) =>
          view === shown ? (
            <h2 key={view.name}>{view.title}</h2>
          ) : (
            <button type="button" key={view.name} onClick={() => (sideTab.value = view.name)}>
              {view.title}
            </button>
          ),
        )}
      </header>
      <shown.Body />
    </section>
  );
}
