// How often a run has entered a block, as a tint and as a number.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Node } from "../engine/types";
import { ADVANCE } from "../graph/metrics";
import { digits } from "../lib/numbers";
import { moment } from "../state/inquiry";

const counts = computed(
  () => new Map(moment.value?.counts.map((of) => [`${of.function} ${of.block}`, of.count])),
);
const highest = computed(() => [...counts.value.values()].reduce((a, b) => Math.max(a, b), 1));

interface Props {
  node: Node;
  inFunction: string;
  onReach: () => void;
}

export function Heat({ node: { block, rect }, inFunction, onReach }: Props): JSX.Element {
  const count = counts.value.get(`${inFunction} ${block}`) ?? 0;
  const next = moment.value?.next;
  const running = next?.function === inFunction && next.block === block;
  useEffect(() => void (running && onReach()), [running]);
  const label = `${running ? "▸ " : ""}×${digits(count)}`;
  const width = label.length * ADVANCE + 6;
  const opacity = (0.25 * Math.log1p(count)) / Math.log1p(highest.value);
  return (
    <>
      <rect class="heat" width={rect.width} height={rect.height} rx={5} opacity={opacity} />
      <g class="times" transform={`translate(${rect.width - width / 2 + 6} -4)`}>
        <rect x={-width / 2} y={-8} width={width} height={16} rx={8} />
        <text y={4}>{label}</text>
      </g>
    </>
  );
}
