// Dragging, scrolling and pinching a graph.

import type { ReadonlySignal } from "@preact/signals";
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { embedded } from "../state/modes";
import { type Camera, SCALES } from "./camera";

/** Each gesture starts from where `camera` is, and tells `steer` where it leads. */
export function listenForGestures(
  element: HTMLElement,
  camera: ReadonlySignal<Camera>,
  steer: (camera: Camera) => void,
): void {
  const gestures = zoom<HTMLElement, unknown>()
    .scaleExtent(SCALES)
    // By default it measures the element at every move of the camera, which forces a layout.
    .extent([
      [0, 0],
      [1, 1],
    ])
    .clickDistance(4)
    .filter(steers)
    .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) steer(transform);
    });
  const target = select(element).call(gestures).on("dblclick.zoom", null);
  camera.subscribe((now) => {
    if (now !== zoomTransform(element))
      gestures.transform(target, zoomIdentity.translate(now.x, now.y).scale(now.k));
  });
}

/** In an embed, the wheel and one finger scroll the host. Ctrl and the wheel, or two fingers, zoom. */
function steers(event: MouseEvent | TouchEvent): boolean {
  if ("touches" in event) return !embedded || event.touches.length > 1;
  return event.type === "wheel" ? !embedded || event.ctrlKey : !event.button && !event.ctrlKey;
}
