// A graph that can be panned and zoomed, whose blocks can be selected.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useExportable } from "../export/exportable";
import { classes } from "../lib/classes";
import { IconButton } from "../shell/Icon";
import { printing } from "../state/modes";
import { printedPart } from "./camera";
import { Drawing } from "./Drawing";
import type { GraphSource } from "./source";
import { type Drawn, Viewport } from "./viewport";

export function Graph({ source }: { source: GraphSource }): JSX.Element {
  const viewport = useMemo(() => new Viewport(source), [source]);
  const canvas = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => viewport.attach(canvas.current as HTMLElement), [viewport]);
  useExportable(canvas, { source });
  const drawn = viewport.drawn.value;
  const contents = useMemo(
    () => drawn && <Drawing drawn={drawn} source={source} onReach={(rect) => viewport.reveal(rect)} />,
    [drawn, viewport],
  );
  const { x, y, k } = viewport.camera.value;
  const paper = printing.value && drawn ? printedPart(drawn.extent, drawn.window) : undefined;
  const missed = viewport.missedChange();

  return (
    <div class="graph">
      <div class="canvas" ref={canvas}>
        <svg
          aria-label="Blocks and edges"
          viewBox={paper && `${paper.x} ${paper.y} ${paper.width} ${paper.height}`}
          width={paper?.width}
        >
          <g
            class={classes(
              "camera",
              drawn?.detail === "names" && "distant",
              viewport.gliding.value && "gliding",
            )}
            style={{
              transform: `translate(${x}px, ${y}px) scale(${k})`,
              strokeWidth: drawn?.detail === "outlines" ? 1 / k : 1,
            }}
          >
            {contents}
          </g>
        </svg>
      </div>
      {missed ? (
        <button type="button" class="thinned" onClick={() => viewport.reveal(missed)}>
          Show the change
        </button>
      ) : (
        drawn && hidesDetail(drawn) && <p class="thinned">Zoom in for more detail</p>
      )}
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => viewport.zoomBy(1 / 1.3)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => viewport.zoomBy(1.3)} />
        <IconButton icon="fit" label="Fit" onClick={() => viewport.fit()} />
      </div>
    </div>
  );
}

function hidesDetail({ picture, detail, scene }: Drawn): boolean {
  return picture.thinned || detail === "outlines" || (detail === "names" && !scene.at.compact);
}
