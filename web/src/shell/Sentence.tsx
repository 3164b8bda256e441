import type { JSX } from "preact";
import { LongNames } from "./LongNames";

/** The engine marks code in its sentences with backticks. */
export function Sentence({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text.split("`").map((part, index) =>
        index % 2 ? (
          <code key={index}>
            <LongNames text={part} focusable />
          </code>
        ) : (
          part
        ),
      )}
    </>
  );
}
