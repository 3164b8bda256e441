// Places heap objects as a textbook draws them: each is one strip of words, below the strip that points to it.

import type { MemoryBox, MemoryCell, Point } from "../engine/types";
import { ADVANCE, TEXT_INSET } from "../graph/metrics";
import { shorten } from "../lib/shorten";

export const WORD_HEIGHT = 28;
const LEVEL_HEIGHT = 72;
const POINTER_WIDTH = 34;
const GAP = 14;
const MOST_CHARACTERS = 16;

export interface Word {
  x: number;
  width: number;
  label: string;
}

export interface Strip {
  y: number;
  head: Word;
  /** A sequence's elements, or the one row of another object. */
  rows: (Word & MemoryCell)[][];
  /** Stands for the rest of a sequence. */
  rest: Word | undefined;
  right: number;
}

export interface Pointer {
  from: Point;
  to: Strip;
}

export interface HeapLayout {
  strips: Strip[];
  pointers: Pointer[];
  width: number;
  height: number;
}

export function layOut(boxes: MemoryBox[]): HeapLayout {
  const freeFrom: number[] = [];
  const pointedAt: number[] = [];
  const strips = boxes.map((box, index) => {
    const underPointer = (pointedAt[index] ?? 0) - word(0, box.title).width / 2;
    const strip = stripOf(box, Math.max(freeFrom[box.depth] ?? 0, underPointer));
    freeFrom[box.depth] = strip.right + GAP;
    for (const cell of strip.rows.flat()) if (cell.to !== undefined) pointedAt[cell.to] ??= middle(cell);
    return strip;
  });
  const pointers = strips.flatMap(({ y, rows }) =>
    rows.flat().flatMap((cell) => {
      const to = strips[cell.to ?? -1];
      return to ? { from: { x: middle(cell), y: y + WORD_HEIGHT / 2 }, to } : [];
    }),
  );
  const width = Math.max(0, ...strips.map(({ right }) => right));
  return { strips, pointers, width, height: Math.max(0, ...strips.map(({ y }) => y)) + WORD_HEIGHT };
}

export function middle({ x, width }: Word): number {
  return x + width / 2;
}

function stripOf({ title, depth, rows, goes_on }: MemoryBox, left: number): Strip {
  let right = left;
  function append(text: string): Word {
    const placed = word(right, text);
    right += placed.width;
    return placed;
  }
  return {
    y: depth * LEVEL_HEIGHT,
    head: append(title),
    rows: rows.map((row) =>
      row.map((cell) => ({ ...cell, ...append(cell.to === undefined ? cell.text : "") })),
    ),
    rest: goes_on ? append("…") : undefined,
    right,
  };
}

function word(x: number, text: string): Word {
  const label = shorten(text, MOST_CHARACTERS);
  return { x, label, width: Math.max(POINTER_WIDTH, Math.ceil(label.length * ADVANCE) + 2 * TEXT_INSET) };
}
