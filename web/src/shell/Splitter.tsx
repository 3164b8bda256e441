// The gap between two panes, which resizes them by dragging or with the arrow keys.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes } from "../lib/classes";
import { setShare, shares } from "../state/sizes";

const KEY_STEP = 24;
const KEYS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Its parent may hold no other splitter. Links hold `name`, so it must not change. */
export function Splitter({ name, label }: { name: string; label: string }): JSX.Element {
  const self = useRef<HTMLDivElement>(null);
  const [{ upright, share }, setPlace] = useState({ upright: true, share: 50 });
  const chosen = shares.value[name];
  const measure = () => self.current && setPlace(placeOf(self.current));

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(self.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    self.current?.parentElement?.style.setProperty(`--${name}-share`, `${chosen ?? 0}`);
    self.current?.parentElement?.style.setProperty("--share", `${chosen ?? 0}%`);
    measure();
  }, [chosen]);

  function onKeyDown(event: KeyboardEvent): void {
    const direction = KEYS[event.key];
    if (!direction && event.key !== "Enter") return;
    event.preventDefault();
    setShare(name, direction && placeOf(self.current as HTMLElement, undefined, direction * KEY_STEP).share);
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: an `hr` cannot be operated.
    <div
      ref={self}
      class={classes("splitter", chosen !== undefined && "moved")}
      role="separator"
      tabindex={0}
      aria-label={`Resize ${label}`}
      aria-orientation={upright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(100 - (chosen ?? share))}
      onFocus={measure}
      onKeyDown={onKeyDown}
      onDblClick={() => setShare(name, undefined)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          setShare(name, placeOf(event.currentTarget, event).share);
      }}
    />
  );
}

/** Which way it stands, and how much of the room lies after it, or after the pointer. */
function placeOf(splitter: HTMLElement, pointer?: PointerEvent, shift = 0) {
  const parent = splitter.parentElement as HTMLElement;
  const [own, room] = [splitter.getBoundingClientRect(), parent.getBoundingClientRect()];
  const direction = getComputedStyle(parent).flexDirection;
  const upright = direction.startsWith("row");
  const before = upright
    ? ((pointer?.clientX ?? own.x + own.width / 2) + shift - room.x) / (room.width || 1)
    : ((pointer?.clientY ?? own.y + own.height / 2) + shift - room.y) / (room.height || 1);
  return { upright, share: 100 * (direction.endsWith("reverse") ? before : 1 - before) };
}
