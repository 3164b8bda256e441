// The context of `borrow-check`: who has lent what to whom.

import type { JSX } from "preact";
import type { ContextView } from "../engine/types";
import { Graph } from "../graph/Graph";
import type { GraphSource } from "../graph/source";
import { counted } from "../lib/numbers";
import { useAnswer } from "./useAnswer";

const NOTHING: ContextView = {
  extent: { width: 0, height: 0, focus: undefined, selected: undefined },
  picture: { nodes: [], edges: [], thinned: false },
  omitted: 0,
};

const CONTEXT: GraphSource = {
  extent: async (session, { at }) => ((await session.context(at)) ?? NOTHING).extent,
  picture: async (session, at) => ((await session.context(at)) ?? NOTHING).picture,
  // Each context is laid out anew, so the camera fits it anew.
  subject: ({ at }) => `${at.step}`,
  cycle: "",
  dashed: "region abstraction",
  choose: () => {},
};

const LEGEND: [string, string][] = [
  ["MB ML", "mutable borrow, loan"],
  ["SB SL", "shared borrow, loan"],
  ["σ", "some value"],
  ["⊥", "unusable"],
  ["@L @R", "one side of a join"],
];

function caption(view: ContextView | undefined): string {
  if (!view) return "Each step of borrow-check shows its context here.";
  if (view.picture.nodes.length === 0) return "The context is empty: no var has a value here.";
  return "Arrows lead from a loan to its borrow. Dashed boxes are region abstractions.";
}

export function Borrows(): JSX.Element {
  const view = useAnswer((session, { at }) => session.context(at));
  const omitted = view?.omitted;
  return (
    <>
      <Graph source={CONTEXT} />
      <p class="hint footnote notation">
        {caption(view)} {omitted ? `Far from this step, and left out: ${counted(omitted, "other")}. ` : ""}
        <br />
        {LEGEND.map(([signs, meaning]) => (
          <span key={signs}>
            <code>{signs}</code> {meaning}
          </span>
        ))}
      </p>
    </>
  );
}
