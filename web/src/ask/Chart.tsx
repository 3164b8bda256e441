// The program's size and its executed instructions, drawn over the timeline.

import type { JSX } from "preact";
import type { Sample } from "../engine/types";
import { digits } from "../lib/numbers";
import { scene } from "../state/scene";
import { rank } from "../state/stepping";
import { programArguments } from "../state/workspace";
import { useSlowAnswer } from "./useSlowAnswer";
import "./chart.css";

const SERIES = ["size", "executed"] as const;

type Point = [rank: number, value: number];

export function Chart(): JSX.Element {
  const [show, words] = [scene.value?.at.show, programArguments.value];
  const { answer = [], busy } = useSlowAnswer(show && ((engine) => engine.chart(show, words)), show, words);
  const cells = (answer.at(-1)?.rank ?? 0) + 1;
  const series = SERIES.map((name) => ({ name, points: pointsOf(answer, name) }));
  return (
    <figure class="chart" aria-label="Size and executed instructions" aria-busy={busy}>
      <svg viewBox={`0 0 ${cells} 1`} preserveAspectRatio="none" aria-hidden="true">
        {series.map(({ name, points }) => (
          <path key={name} class={name} d={staircase(points, cells)} />
        ))}
        <path class="now" d={`M${rank.value + 0.5} 0V1`} />
      </svg>
      <figcaption>
        {series.map(({ name, points }) => (
          <span key={name} class={name}>
            {name} {busy ? "…" : reading(points)}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

function pointsOf(samples: Sample[], name: (typeof SERIES)[number]): Point[] {
  return samples.flatMap(({ rank, [name]: value }) => (value === undefined ? [] : [[rank, value]]));
}

/** Each series has its own scale, from zero to its highest point. */
function staircase(points: Point[], cells: number): string {
  const highest = Math.max(1, ...points.map(([, value]) => value));
  const stairs = points.map(([at, value], index) => `${index ? `H${at}V` : `M${at} `}${1 - value / highest}`);
  return stairs.length > 0 ? `${stairs.join("")}H${cells}` : "";
}

/** At the input, at the last sample up to this step, and at the end. */
function reading(points: Point[]): string {
  const [first, here, last] = [points[0], points.findLast(([at]) => at <= rank.value), points.at(-1)];
  if (!first || !here || !last) return "unknown";
  const where = here[0] === rank.value ? "here" : `at step ${digits(here[0])}`;
  return `${digits(first[1])} → ${digits(last[1])} (${digits(here[1])} ${where})`;
}
