// How values lie in memory, before and after.

import type { JSX } from "preact";
import type { MemoryChange } from "../engine/types";
import { Sentence } from "../shell/Sentence";
import { Heap } from "./Heap";
import { type HeapLayout, layOut } from "./heapLayout";
import { useAnswer } from "./useAnswer";

export function Memory(): JSX.Element | null {
  const changes = useAnswer((session, { at }) => session.memory(at));
  if (!changes) return null;
  return (
    <div class="lens scroller" tabindex={0}>
      {changes.map((change, index) => (
        <Change key={index} {...change} />
      ))}
      <p class="hint">
        {changes.length > 0
          ? "Each strip is one allocation. An arrow is a pointer, and a filled corner marks a mutable field."
          : "This function has no tuple, array or other object to draw."}
      </p>
    </div>
  );
}

function Change(change: MemoryChange): JSX.Element {
  const [before, after] = [layOut(change.before), layOut(change.after)];
  // One width gives both sides one scale.
  const width = Math.max(before.width, after.width);
  return (
    <section class="layouts">
      <h3>
        <Sentence text={change.title} />
      </h3>
      <Figure
        title={change.title}
        side="before"
        caption={change.before_caption}
        layout={{ ...before, width }}
      />
      {change.after.length > 0 && (
        <Figure
          title={change.title}
          side="after"
          caption={change.after_caption}
          layout={{ ...after, width }}
        />
      )}
    </section>
  );
}

function Figure({
  title,
  side,
  caption,
  layout,
}: {
  title: string;
  side: string;
  caption: string;
  layout: HeapLayout;
}): JSX.Element {
  return (
    <figure class={side} aria-label={`${title.replaceAll("`", "")} (${side})`}>
      <figcaption>
        <Sentence text={caption} />
      </figcaption>
      <div class="scroller" tabindex={0}>
        <Heap {...layout} />
      </div>
    </figure>
  );
}
