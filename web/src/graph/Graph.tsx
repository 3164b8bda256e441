// A graph that can be panned and zoomed, whose blocks can be selected.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { classes } from "../lib/classes";
import { IconButton } from "../shell/Icon";
import { Block } from "./Block";
import { Edge } from "./Edge";
import { Outlines } from "./Outlines";
import type { GraphSource } from "./source";
import { Viewport } from "./viewport";

export function Graph({ source }: { source: GraphSource }): JSX.Element {
  const viewport = useMemo(() => new Viewport(source), [source]);
  const canvas = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => viewport.attach(canvas.current as HTMLElement), [viewport]);
  const contents = useMemo(() => <Contents viewport={viewport} source={source} />, [viewport, source]);
  const drawn = viewport.drawn.value;
  const { x, y, k } = viewport.camera.value;

  return (
    <div class="graph">
      <div class="canvas" ref={canvas}>
        <svg aria-label="Blocks and edges">
          <g
            class={classes("camera", viewport.gliding.value && "gliding")}
            style={{
              transform: `translate(${x}px, ${y}px) scale(${k})`,
              strokeWidth: drawn?.distant ? 1 / k : 1,
            }}
          >
            {contents}
          </g>
        </svg>
      </div>
      {(drawn?.picture.thinned || drawn?.distant) && <p class="thinned">Zoom in for more detail</p>}
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => viewport.zoomBy(1 / 1.3)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => viewport.zoomBy(1.3)} />
        <IconButton icon="fit" label="Fit" onClick={() => viewport.fit()} />
      </div>
    </div>
  );
}

/** Apart from `Graph`, so that moving the camera does not draw it again. */
function Contents({ viewport, source }: { viewport: Viewport; source: GraphSource }): JSX.Element | null {
  const drawn = viewport.drawn.value;
  if (!drawn) return null;
  if (drawn.distant) return <Outlines picture={drawn.picture} />;
  const { nodes, edges } = drawn.picture;
  const tabStop = nodes.find(({ relation }) => relation.selected) ?? nodes[0];
  return (
    <>
      <g>
        {edges.map((edge, index) => (
          <Edge key={index} edge={edge} />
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
            onReach={() => viewport.reveal(node.rect)}
          />
        ))}
      </g>
    </>
  );
}
