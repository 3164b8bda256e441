// The call graph.

import type { JSX } from "preact";
import { Graph } from "../graph/Graph";
import type { GraphSource } from "../graph/source";
import { Action } from "../shell/Action";
import { changeShow, show } from "../state/workspace";

const NO_WINDOW = { x: 0, y: 0, width: 0, height: 0 };

const CALLS: GraphSource = {
  extent: async (session, { at }) => (await session.calls(at, NO_WINDOW)).extent,
  picture: async (session, at, window) => (await session.calls(at, window)).picture,
  subject: () => "program",
  cycle: "recursive",
  choose: (name) => changeShow({ function: show.value.function === name ? undefined : name }),
};

export function Calls(): JSX.Element {
  const only = show.value.function;
  return (
    <>
      <Graph source={CALLS} />
      <p class="hint footnote">
        {only === undefined ? (
          "Click a function to view it at this step."
        ) : (
          <>
            Only the steps in <code>{only}</code> are shown.{" "}
            <Action onClick={() => changeShow({ function: undefined })}>Show all functions</Action>
          </>
        )}
      </p>
    </>
  );
}
