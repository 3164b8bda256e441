import type { JSX } from "preact";

const LONG_NAME = /([\p{L}\w.%$]{41,})/u;

/** Code in which a long name is cut short on screen. It stays whole for copying, hovering and screen readers. */
export function LongNames({ text, focusable }: { text: string; focusable?: boolean }): JSX.Element {
  const parts = text.split(LONG_NAME).map((part, index) =>
    index % 2 ? (
      <span key={index} class="long-name" title={part} tabindex={focusable ? 0 : undefined}>
        {part}
      </span>
    ) : (
      part
    ),
  );
  return <>{parts}</>;
}
