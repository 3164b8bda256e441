import type { ComponentChildren, JSX } from "preact";

interface Props {
  onClick: () => void;
  title?: string;
  children: ComponentChildren;
}

/** A button that reads as part of a sentence. */
export function Action({ onClick, title, children }: Props): JSX.Element {
  return (
    <button type="button" class="link" title={title} onClick={onClick}>
      {children}
    </button>
  );
}
