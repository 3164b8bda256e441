// Heap objects as boxes and pointers.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { MemoryCell } from "../engine/types";
import { useExportable } from "../export/exportable";
import { classes } from "../lib/classes";
import { counted } from "../lib/numbers";
import { type HeapLayout, middle, type Pointer, type Strip, WORD_HEIGHT, type Word } from "./heapLayout";

/** Above, for the indices of a sequence; below, for a pointer that turns back. */
const MARGIN = 18;
const BEND = 32;

export function Heap(heap: HeapLayout): JSX.Element {
  const { strips, pointers, width, height } = heap;
  const drawing = useRef<SVGSVGElement>(null);
  useExportable(drawing, { heap });
  return (
    <svg
      class="heap"
      ref={drawing}
      aria-label={`${counted(strips.length, "object")} and ${counted(pointers.length, "pointer")}`}
      viewBox={`-2 ${-MARGIN} ${width + 4} ${height + 2 * MARGIN}`}
      style={{ "--width": width }}
    >
      {strips.map((strip, index) => (
        <HeapObject key={index} {...strip} />
      ))}
      {pointers.map((pointer, index) => (
        <PointerArrow key={index} {...pointer} />
      ))}
    </svg>
  );
}

function HeapObject({ y, head, rows, rest, right }: Strip): JSX.Element {
  return (
    <g class="object" transform={`translate(0 ${y})`}>
      <Slot word={head} kind="head" />
      {rows.flat().map((cell) => (
        <Slot key={cell.x} word={cell} kind={cell.to === undefined ? "field" : "address"} cell={cell} />
      ))}
      {rest && <Slot word={rest} kind="rest" />}
      {rest && rows.map((row, index) => <Element key={index} row={row} index={index} />)}
      <rect class="frame" x={head.x} width={right - head.x} height={WORD_HEIGHT} />
    </g>
  );
}

function Slot({ word, kind, cell }: { word: Word; kind: string; cell?: MemoryCell }): JSX.Element {
  return (
    <g class={classes("slot", kind)} tabindex={cell && cell.text !== word.label ? 0 : undefined}>
      {cell && <title>{cell.mutable ? `mut ${cell.text}` : cell.text}</title>}
      <rect x={word.x} width={word.width} height={WORD_HEIGHT} />
      {cell?.mutable && <path class="mutable" d={`M${word.x + word.width} 0h-9l9 9z`} />}
      <text x={middle(word)} y={WORD_HEIGHT / 2 + 4}>
        {word.label}
      </text>
    </g>
  );
}

/** Frames the words of one element of a sequence, under its index. */
function Element({ row, index }: { row: Word[]; index: number }): JSX.Element {
  const [x, width] = [row[0]?.x ?? 0, row.reduce((sum, word) => sum + word.width, 0)];
  return (
    <>
      <rect class="frame" x={x} width={width} height={WORD_HEIGHT} />
      <text class="index" x={x + width / 2} y={-5}>
        [{index}]
      </text>
    </>
  );
}

/** It meets a deeper object from above, and any other, as in a recursive type, from below. */
function PointerArrow({ from, to }: Pointer): JSX.Element {
  const deeper = to.y > from.y;
  const [x, y, side] = [middle(to.head), deeper ? to.y : to.y + WORD_HEIGHT, deeper ? -1 : 1];
  const leave = y > from.y ? BEND + WORD_HEIGHT / 4 : -BEND;
  return (
    <g class="pointer">
      <circle cx={from.x} cy={from.y} r={3.5} />
      <path
        class="route"
        d={`M${from.x} ${from.y}c0 ${leave} ${x - from.x} ${y - from.y + side * BEND * 0.8} ${x - from.x} ${y - from.y + side * 6}`}
      />
      <path d={`M${x} ${y}l-4 ${side * 7}h8z`} />
    </g>
  );
}
