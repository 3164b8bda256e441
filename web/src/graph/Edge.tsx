import type { JSX } from "preact";
import type { Arrow, Point } from "../engine/types";
import { classes } from "../lib/classes";
import { SIGNS } from "../lib/marks";

const CORNER_RADIUS = 6;
const HEAD_LENGTH = 7;

export function Edge({
  edge: { points, label, back, unwind, mark, tone },
}: {
  edge: Arrow;
}): JSX.Element | null {
  const [start, beforeTip, tip] = [points[0], points.at(-2), points.at(-1)];
  if (!start || !beforeTip || !tip) return null;
  const angle = (Math.atan2(tip.y - beforeTip.y, tip.x - beforeTip.x) * 180) / Math.PI;
  return (
    <g class={classes("edge", back && "back", unwind && "unwind", mark, tone)}>
      <path class="route" d={rounded([...points.slice(0, -1), towards(tip, beforeTip, 3)])} />
      <path
        class="head"
        d={`M0 0l${-HEAD_LENGTH} -4v8z`}
        transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`}
      />
      {label && (
        <text x={start.x + 4} y={start.y + 11}>
          {label}
        </text>
      )}
      {mark && (
        <text class="sign" x={start.x - 10} y={start.y + 11}>
          {SIGNS[mark]}
        </text>
      )}
    </g>
  );
}

function rounded(points: Point[]): string {
  const segments = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    if (!previous || !next) return `${previous ? "L" : "M"}${point.x} ${point.y}`;
    const [entry, exit] = [towards(point, previous, CORNER_RADIUS), towards(point, next, CORNER_RADIUS)];
    return `L${entry.x} ${entry.y}Q${point.x} ${point.y} ${exit.x} ${exit.y}`;
  });
  return segments.join("");
}

/** Goes along a level or upright segment, but never past its middle. */
function towards(from: Point, to: Point, distance: number): Point {
  const part = (length: number) => Math.sign(length) * Math.min(distance, Math.abs(length) / 2);
  return { x: from.x + part(to.x - from.x), y: from.y + part(to.y - from.y) };
}
