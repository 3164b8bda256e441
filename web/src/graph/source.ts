import type { Remote } from "comlink";
import type { At, Extent, Picture, Rect, Session } from "../engine/types";
import { makeGuess } from "../state/guesses";
import type { Scene } from "../state/scene";
import { toggleSelection } from "../state/workspace";

/** One kind of graph that the engine can draw. */
export interface GraphSource {
  extent(session: Remote<Session>, scene: Scene): Promise<Extent>;
  picture(session: Remote<Session>, at: At, window: Rect): Promise<Picture>;
  /** What is drawn of the program. The camera starts afresh when this changes. */
  subject(scene: Scene): string;
  /** What a node that heads a cycle is called. */
  cycle: string;
  /** What a node with a dashed border is, if not unreachable. */
  dashed?: string;
  /** Its nodes are the blocks that a run goes through. */
  runs?: boolean;
  choose(node: string, scene: Scene): void;
}

/** A graph over the blocks of the function in view. */
export function blockGraph(kind: "cfg" | "tree"): GraphSource {
  return {
    extent: async (_, { frame }) => frame[kind],
    picture: (session, at, window) => session[kind](at, window),
    subject: ({ frame, at }) => `${at.compact} ${frame.function}`,
    cycle: "loop header",
    runs: kind === "cfg",
    choose: (block, { frame, at }) =>
      at.veiled ? makeGuess({ block, text: block }) : toggleSelection({ function: frame.function, block }),
  };
}
