// Where to look in a graph: legible first, whole if possible, and moving only when it must.

import type { Rect } from "../engine/types";
import { clamp } from "../lib/numbers";

export interface Size {
  width: number;
  height: number;
}

/** The graph is scaled by `k`, and then moved by `x` and `y`. */
export interface Camera {
  x: number;
  y: number;
  k: number;
}

export const SCALES: [least: number, most: number] = [0.001, 4];

const MARGIN = 6;
const LEGIBLE_SCALE = 0.8;
const LARGEST_SCALE = 1.1;
const LEAST_FOR_LINES = 0.45;
const LEAST_FOR_NAMES = 0.2;

function scaleToFit(graph: Size, pane: Size): number {
  return Math.min((pane.width - 2 * MARGIN) / graph.width, (pane.height - 2 * MARGIN) / graph.height);
}

function camera(x: number, y: number, scale: number): Camera {
  return { x: Math.round(x), y: Math.round(y), k: scale };
}

function centred(graph: Size, pane: Size, scale: number): Camera {
  const top = clamp((pane.height - graph.height * scale) / 2, MARGIN, 4 * MARGIN);
  return camera((pane.width - graph.width * scale) / 2, top, scale);
}

/** `natural` is the scale at which the graph's text is as large as the page's. */
export function whole(graph: Size, pane: Size, natural: number): Camera {
  return centred(graph, pane, Math.min(scaleToFit(graph, pane), 1.5 * natural));
}

export function legible(graph: Size, pane: Size, natural: number): Camera {
  const fit = scaleToFit(graph, pane) / natural;
  // Shrinking is worth it only if it brings most of the graph into view.
  const wanted = fit > 0.6 ? fit : Math.min(1, scaleToFit({ ...graph, height: 0 }, pane) / natural);
  const scale = natural * clamp(wanted, LEGIBLE_SCALE, LARGEST_SCALE);
  const { x, y } = centred(graph, pane, scale);
  // The entry is usually on the left, so that is the side to keep when the graph is too wide.
  return camera(Math.max(x, MARGIN), y, scale);
}

/** All of the blocks, if their lines can still be made out, or their names where only those matter. */
export function overview(graph: Size, pane: Size, natural: number, namesOnly: boolean): Camera {
  const all = whole(graph, pane, natural);
  const clear = all.k >= (namesOnly ? LEAST_FOR_NAMES : LEAST_FOR_LINES);
  return clear && all.k < LEGIBLE_SCALE * natural ? all : legible(graph, pane, natural);
}

/** The graph has shrunk so much that all of it could be clearly larger. */
export function hasRoomToGrow({ k }: Camera, graph: Size, pane: Size, natural: number): boolean {
  return Math.min(scaleToFit(graph, pane), LARGEST_SCALE * natural) > 1.2 * k;
}

export type Detail = "lines" | "names" | "outlines";

/**
 * Once a block's lines cannot be read it shows its name in large type, and further away it is a plain box.
 * With names only, its lines are an analysis's facts, and they give way sooner.
 */
export function detailAt({ k }: Camera, namesOnly: boolean): Detail {
  if (k < LEAST_FOR_NAMES) return "outlines";
  return k < (namesOnly ? LEGIBLE_SCALE : LEAST_FOR_LINES) ? "names" : "lines";
}

/** Moves with a block, so that the block stays where it is on screen. */
export function tracking({ x, y, k }: Camera, before: Rect, now: Rect): Camera {
  return { x: x + k * (before.x - now.x), y: y + k * (before.y - now.y), k };
}

/** Keeps the middle of the pane where it is. */
export function zoomed({ x, y, k }: Camera, pane: Size, factor: number): Camera {
  const scale = clamp(k * factor, ...SCALES);
  const away = (offset: number, room: number) => room / 2 + ((offset - room / 2) * scale) / k;
  return { x: away(x, pane.width), y: away(y, pane.height), k: scale };
}

/** As much of the graph as has been fetched, which is all of it unless it is too large to read on paper. */
export function printedPart(graph: Size, fetched: Rect): Rect {
  const [x, y] = [Math.max(0, fetched.x), Math.max(0, fetched.y)];
  const right = Math.min(graph.width, fetched.x + fetched.width);
  const bottom = Math.min(graph.height, fetched.y + fetched.height);
  return { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
}

/** Moves as little as it can to show `focus`, and to leave no part of the pane empty that the graph could fill. */
export function following(from: Camera, graph: Size, pane: Size, focus: Rect | undefined): Camera {
  const { k } = from;
  const x = focus ? reveal(from.x, focus.x * k, focus.width * k, pane.width) : from.x;
  const y = focus ? reveal(from.y, focus.y * k, focus.height * k, pane.height) : from.y;
  return camera(contain(x, graph.width * k, pane.width), contain(y, graph.height * k, pane.height), k);
}

function reveal(offset: number, start: number, length: number, room: number): number {
  if (offset + start >= 0 && offset + start + length <= room) return offset;
  return Math.max(MARGIN, (room - length) / 2) - start;
}

function contain(offset: number, length: number, room: number): number {
  const far = room - length - MARGIN;
  return clamp(offset, Math.min(MARGIN, far), Math.max(MARGIN, far));
}

/** The part of the graph in the pane, with `spare` panes more on each side. */
export function visible({ x, y, k }: Camera, { width, height }: Size, spare = 0): Rect {
  return {
    x: Math.floor((-x - spare * width) / k),
    y: Math.floor((-y - spare * height) / k),
    width: Math.ceil(((1 + 2 * spare) * width) / k),
    height: Math.ceil(((1 + 2 * spare) * height) / k),
  };
}

export function encloses(outer: Rect, inner: Rect): boolean {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    outer.x + outer.width >= inner.x + inner.width &&
    outer.y + outer.height >= inner.y + inner.height
  );
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
