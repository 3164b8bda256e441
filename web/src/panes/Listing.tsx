// The IR at this step, with the step's change marked. Only the lines near the screen exist.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Line } from "../engine/types";
import { classes } from "../lib/classes";
import { relationsOf, SIGNS } from "../lib/marks";
import { pieces } from "../lib/tokens";
import { Switch } from "../shell/Switch";
import { phi, toggleSelection } from "../state/workspace";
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
      <div class="listing" ref={scroller}>
        {shown && <Lines {...shown} />}
      </div>
    </section>
  );
}

function Lines({ scene: { frame }, first, lines }: ListingWindow): JSX.Element {
  return (
    <div class="lines" style={{ "--count": frame.line_count, "--first": first, "--columns": frame.columns }}>
      {lines.map((line, index) => (
        <Row key={first + index} line={line} inFunction={frame.function} />
      ))}
    </div>
  );
}

function Row({ line, inFunction }: { line: Line; inFunction: string }): JSX.Element {
  const { block, mark } = line;
  const relations = relationsOf(line.relation);
  const names = classes("line", mark, relations.length > 0 && "related", ...relations);
  const contents = (
    <>
      <span class="sign">{mark && SIGNS[mark]}</span>
      {pieces(line.text, line.emphasis).map(({ text, kind, emphasised }, index) => (
        <span key={index} class={classes(kind && `token-${kind}`, emphasised && "emphasis")}>
          {text}
        </span>
      ))}
    </>
  );
  if (!line.label || block === undefined) return <div class={names}>{contents}</div>;
  return (
    <button
      type="button"
      class={names}
      data-block={block}
      aria-pressed={line.relation.selected}
      onClick={() => toggleSelection({ function: inFunction, block })}
    >
      {contents}
      {relations.map((name) => (
        <span key={name} class={`glyph ${name}`} />
      ))}
    </button>
  );
}
