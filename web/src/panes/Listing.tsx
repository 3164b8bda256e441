// The IR at this step, with the step's change marked. Only the lines near the screen exist.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { walkLines } from "../ask/following";
import { Switch } from "../shell/Switch";
import { phi } from "../state/workspace";
import { GuessLine } from "../teach/Prediction";
import { ListingLine } from "./ListingLine";
import { followListing, type ListingWindow } from "./listingWindow";

export function Listing(): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState<ListingWindow>();
  useLayoutEffect(() => followListing(scroller.current as HTMLElement, setShown), []);
  useLayoutEffect(() => {
    if (shown?.scrollTop !== undefined) scroller.current?.scrollTo({ top: shown.scrollTop });
  }, [shown]);

  return (
    <section class="pane ir" aria-label="IR">
      <header>
        <h2>IR at this step</h2>
        <Switch label="φ form" on={phi.value} onChange={(on) => (phi.value = on)} />
      </header>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: It only passes the focus on to its lines. */}
      <div class="listing" ref={scroller} tabindex={0} onKeyDown={walkLines}>
        {shown && <Lines {...shown} />}
      </div>
    </section>
  );
}

function Lines({ scene: { frame, at }, first, lines }: ListingWindow): JSX.Element {
  const noted = Math.max(0, ...lines.map(({ note, text }) => (note ? text.length : 0)));
  const style = {
    "--count": frame.line_count,
    "--first": first,
    "--columns": frame.columns,
    "--noted": noted,
  };
  return (
    <div class="lines" style={style}>
      {lines.map((line, index) =>
        at.veiled ? (
          <GuessLine key={first + index} line={line} number={first + index} />
        ) : (
          <ListingLine key={first + index} line={line} inFunction={frame.function} />
        ),
      )}
      {lines.length < frame.line_count && (
        <p class="on-paper hint">
          Lines {first + 1} to {first + lines.length} of {frame.line_count}. Export has them all.
        </p>
      )}
    </div>
  );
}
