// What a graph holds, apart from its camera, so that moving the camera does not draw it again.

import type { JSX } from "preact";
import type { Arrow, Rect } from "../engine/types";
import { Block } from "./Block";
import { Edge } from "./Edge";
import { Outlines } from "./Outlines";
import type { GraphSource } from "./source";
import type { Drawn } from "./viewport";

interface Props {
  drawn: Drawn;
  source: GraphSource;
  onReach?: (rect: Rect) => void;
}

export function Drawing({ drawn, source, onReach }: Props): JSX.Element {
  if (drawn.detail === "outlines") return <Outlines picture={drawn.picture} />;
  const { nodes, edges } = drawn.picture;
  const tabStop = nodes.find(({ relation }) => relation.selected) ?? nodes[0];
  return (
    <>
      <g>
        {edges.map((edge) => (
          <Edge key={route(edge)} edge={edge} />
        ))}
      </g>
      <g>
        {nodes.map((node) => (
          <Block
            key={node.block}
            node={node}
            drawn={drawn}
            source={source}
            tabStop={node === tabStop}
            onReach={() => onReach?.(node.rect)}
          />
        ))}
      </g>
    </>
  );
}

/** An edge whose route changes is drawn anew, and fades in as its blocks arrive. */
function route({ points }: Arrow): string {
  return points.map(({ x, y }) => `${x},${y}`).join(" ");
}
