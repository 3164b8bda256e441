import type { JSX } from "preact";
import type { Picture } from "../engine/types";
import { classes } from "../lib/classes";
import { relationsOf } from "../lib/marks";

/** A graph from far away: one element for each block, and one for all the edges. */
export function Outlines({ picture: { nodes, edges } }: { picture: Picture }): JSX.Element {
  const routes = edges.map(({ points }) => `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`);
  return (
    <>
      <path class="outline" d={routes.join("")} />
      {nodes.map(({ block, rect, mark, relation }) => (
        <rect key={block} class={classes("outline", mark, ...relationsOf(relation))} {...rect} />
      ))}
    </>
  );
}
