import type { JSX } from "preact";

/** Strokes on a grid of 16. */
const PATHS = {
  left: "M13 8H3m4-4L3 8l4 4",
  right: "M3 8h10M9 4l4 4-4 4",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  unfold: "m4.5 6.5 3.5 3.5 3.5-3.5",
  first: "M4 3.5v9M12 3.5 7.5 8l4.5 4.5",
  last: "M12 3.5v9M4 3.5 8.5 8 4 12.5",
  rewind: "M7.5 4l-4 4 4 4M12.5 4l-4 4 4 4",
  forward: "M8.5 4l4 4-4 4M3.5 4l4 4-4 4",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "m4 4 8 8M12 4l-8 8",
  check: "m3 8.5 3.5 3.5L13 4.5",
  dots: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  file: "M2 12.5v-9h4l1.5 2H14v7z",
  link: "M6 10l4-4M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
  pin: "M6 2.5h4V7l2 3H4l2-3zM8 10v4",
  help: "M5.5 5.5a2.5 2.5 0 1 1 4 2C8.5 8.2 8 8.7 8 10M8 13v.1",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  lesson: "M1.5 6 8 3l6.5 3L8 9zM4 7.5V11c2 2 6 2 8 0V7.5",
  target: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  screen: "M2 3h12v8H2zM8 11v2.5M5.5 13.5h5",
  save: "M8 2.5V10M5 7l3 3 3-3M3 13h10",
  print: "M4.5 6V2.5h7V6M4.5 11.5H2V6h12v5.5h-2.5M4.5 9.5h7v4h-7z",
  book: "M8 4.5v9M8 4.5C7 3 4 3 2 3v9c2 0 5 0 6 1.5C9 12 12 12 14 12V3c-2 0-5 0-6 1.5",
  outward: "M5 11l6-6M6 5h5v5",
  previous: "M10 4 6 8l4 4",
  following: "m6 4 4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14",
  chart: "M2 3v10.5h12M4.5 5H8v3h3v2.5h3",
  columns: "M2 3h12v10H2zM8 3v10",
  edit: "M3 13l.5-3L11 2.5 13.5 5 6 12.5z",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  theme: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a5 5 0 0 0 7 7z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, label }: { name: IconName; label?: string }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  keys?: string;
  id?: string;
  /** It has nothing to do, but keeps the focus. */
  idle?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, keys, id, idle, onClick }: Props): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      id={id}
      aria-label={label}
      aria-disabled={idle}
      title={keys ? `${label} (${keys})` : label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
