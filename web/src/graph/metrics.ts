// The sizes that the engine's layout assumes.

export const ADVANCE = 7.2;
export const TEXT_INSET = 8;
export const TITLE_HEIGHT = 24;
export const LINE_HEIGHT = 16;

/** From the top of the node. */
export function lineTop(index: number): number {
  return TITLE_HEIGHT + 4 + index * LINE_HEIGHT;
}
