// The pipeline's rows: switch, name, and what the pass did.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Tally } from "../engine/types";
import { classes } from "../lib/classes";
import { counted, digits } from "../lib/numbers";
import { reveal } from "../lib/reveal";
import { Action } from "../shell/Action";
import { Icon, IconButton } from "../shell/Icon";
import { hueOf, passInfo } from "../state/catalog";
import { inquire, inquiry } from "../state/inquiry";
import { scene } from "../state/scene";
import { goTo } from "../state/stepping";
import { trace } from "../state/tracing";
import { pipeline } from "../state/workspace";
import { type Entry, moveBy, moveOnto, preorder, REPEAT, replace } from "./edits";
import { StageDetails } from "./StageDetails";

const expanded = signal<number | undefined>();
const dragged = signal<Entry | undefined>();
const dropTarget = signal<number | undefined>();

export function StageList({ entries }: { entries: Entry[] }): JSX.Element {
  return (
    <ol>
      {entries.map((entry) => (
        <StageRow key={entry.id} entry={entry} />
      ))}
    </ol>
  );
}

/** Offered once it would save some room. */
export function Folding(): JSX.Element | null {
  const count = preorder(trace.value?.input.pipeline ?? []).filter(isIdle).length;
  const folded = inquiry.value.fold_idle;
  if (count < (folded ? 1 : 2)) return null;
  return (
    <p class="folding">
      <Action onClick={() => inquire({ fold_idle: !folded })}>
        {folded ? "Show" : "Fold away"} {count} that did nothing
      </Action>
    </p>
  );
}

function isIdle({ pass }: Entry, stage: number): boolean {
  const tally = trace.value?.outline.stages[stage];
  return Boolean(tally?.runs) && tally?.rewrites === 0 && Boolean(passInfo(pass)?.rewrites);
}

function StageRow({ entry }: { entry: Entry }): JSX.Element | null {
  const { id, pass, enabled } = entry;
  const stage = preorder(trace.value?.input.pipeline ?? []).findIndex((traced) => traced.id === id);
  const tally = trace.value?.outline.stages[stage];
  const idle = isIdle(entry, stage);
  const current = scene.value?.frame.told?.stage === stage;
  const open = expanded.value === id;
  const toggleDetails = () => (expanded.value = open ? undefined : id);
  if (idle && inquiry.value.fold_idle && !open && !current) return null;

  return (
    <li data-pass={pass} class={classes(!enabled && "off")} style={hueOf(pass)}>
      <div
        class={classes("stage", dropTarget.value === id && "drop-target")}
        aria-current={current ? "step" : undefined}
        ref={current ? reveal : undefined}
        {...dragging(entry)}
      >
        <input
          type="checkbox"
          aria-label={pass}
          checked={enabled}
          onChange={() =>
            (pipeline.value = replace(pipeline.value, id, () => [{ ...entry, enabled: !enabled }]))
          }
        />
        <button type="button" class="stage-name" aria-expanded={open} onClick={toggleDetails}>
          <span class="pass-name">{pass}</span>
          <small>{entry.options.map((option) => option.join("=")).join(" ")}</small>
          <Icon name="unfold" />
        </button>
        <span class="movers">
          <Mover entry={entry} offset={-1} />
          <Mover entry={entry} offset={1} />
        </span>
        {idle ? (
          <button
            type="button"
            class="tally idle"
            aria-label={`0 · why did ${pass} do nothing?`}
            onClick={toggleDetails}
          >
            0 · why?
          </button>
        ) : (
          <Count pass={pass} stage={stage} tally={tally} />
        )}
      </div>
      {open && <StageDetails entry={entry} idleStage={idle ? stage : undefined} />}
      {pass === REPEAT && <StageList entries={entry.body} />}
      {pass === REPEAT && entry.body.length === 0 && <p class="hint">Move passes in here.</p>}
    </li>
  );
}

function Count({
  pass,
  stage,
  tally,
}: {
  pass: string;
  stage: number;
  tally: Tally | undefined;
}): JSX.Element {
  if (!tally?.runs) return <span class="tally" />;
  if (pass === REPEAT) return <span class="tally">{counted(tally.runs, "round")}</span>;
  const [count, noun] = passInfo(pass)?.rewrites
    ? [tally.rewrites, "rewrite"]
    : [tally.analyses, "analysis step"];
  const first = scene.value?.timeline.segments.find((segment) => segment.stage === stage)?.first;
  const label = `${counted(count, noun)} by ${pass}`;
  return (
    <button
      type="button"
      class="tally"
      aria-label={label}
      title={first ? `${label}: go to the first` : label}
      disabled={!first}
      onClick={() => first && goTo(first)}
    >
      <b>{digits(count)}</b>
    </button>
  );
}

function Mover({ entry, offset }: { entry: Entry; offset: -1 | 1 }): JSX.Element {
  const direction = offset < 0 ? "up" : "down";
  const id = `move-${entry.id}-${direction}`;

  function move(): void {
    pipeline.value = moveBy(pipeline.value, entry, offset);
    // Entering or leaving a `repeat` makes the row anew, which would drop the keyboard's focus.
    requestAnimationFrame(() => document.getElementById(id)?.focus());
  }

  return <IconButton id={id} icon={direction} label={`Move ${entry.pass} ${direction}`} onClick={move} />;
}

function dragging(entry: Entry) {
  return {
    draggable: true,
    onDragStart(event: DragEvent): void {
      event.dataTransfer?.setData("application/x-pass", entry.pass);
      dragged.value = entry;
    },
    onDragOver(event: DragEvent): void {
      if (!dragged.value) return;
      event.preventDefault();
      dropTarget.value = entry.id;
    },
    onDrop(): void {
      if (dragged.value) pipeline.value = moveOnto(pipeline.value, dragged.value, entry);
      endDrag();
    },
    onDragEnd: endDrag,
  };
}

function endDrag(): void {
  dragged.value = undefined;
  dropTarget.value = undefined;
}
