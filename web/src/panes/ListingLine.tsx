// One line of the listing, with what the open view adds to it.

import type { JSX } from "preact";
import { follow } from "../ask/following";
import { pointsAt } from "../editor/handle";
import type { Line } from "../engine/types";
import { FlowValue } from "../lenses/FlowValue";
import { Note } from "../lenses/Occurrences";
import { classes } from "../lib/classes";
import { relationsOf, SIGNS } from "../lib/marks";
import { reveal } from "../lib/reveal";
import { pieces } from "../lib/tokens";
import { Code } from "../shell/Code";
import { followed, isNext } from "../state/inquiry";
import { toggleSelection } from "../state/workspace";

interface Props {
  line: Line;
  inFunction: string;
}

export function ListingLine({ line, inFunction }: Props): JSX.Element {
  const { block, mark, note, fact } = line;
  const relations = relationsOf(line.relation);
  const next = isNext(inFunction, line.inst);
  const isFollowed =
    followed.value?.function === inFunction && followed.value.insts.includes(line.inst ?? -1);
  const names = classes(
    "line",
    mark,
    next && "next",
    isFollowed && "followed",
    relations.length > 0 && "related",
    ...relations,
  );
  const contents = (
    <>
      <span class="sign">{next ? "▸" : mark && SIGNS[mark]}</span>
      <span class="text">
        <Text line={line} inFunction={inFunction} />
      </span>
      {line.label && relations.map((name) => <span key={name} class={`glyph ${name}`} />)}
      {fact && <span class="fact">{fact}</span>}
      {note && <Note text={note} />}
    </>
  );
  // Tags are buttons, and one button cannot hold another.
  if (!line.label || block === undefined || line.tags.length > 0) {
    return (
      // biome-ignore lint/a11y/noStaticElementInteractions: As a `button`, its text could not be selected.
      <div
        class={names}
        data-line
        role={line.tags.length > 0 ? "group" : "button"}
        tabindex={-1}
        ref={next ? reveal : undefined}
        onClick={(event) => follow(line, event)}
        onKeyDown={({ key, target, currentTarget }) =>
          key === "Enter" && target === currentTarget && follow(line)
        }
        {...pointsAt(line.source_line)}
      >
        {contents}
      </div>
    );
  }
  return (
    <button
      type="button"
      class={names}
      data-block={block}
      aria-pressed={line.relation.selected}
      onClick={() => toggleSelection({ function: inFunction, block })}
    >
      {contents}
    </button>
  );
}

function Text({ line: { text, emphasis, tags }, inFunction }: Props): JSX.Element {
  const all = pieces(
    text,
    emphasis,
    tags.flatMap(({ from, to }) => [from, to]),
  );
  const between = (start = 0, end = text.length) => (
    <Code pieces={all.filter(({ from }) => start <= from && from < end)} />
  );
  return (
    <>
      {between(0, tags[0]?.from)}
      {tags.map((tag, index) => (
        <span key={tag.from}>
          <FlowValue name={{ function: inFunction, value: tag.value }} of={tag}>
            {between(tag.from, tag.to)}
          </FlowValue>
          {between(tag.to, tags[index + 1]?.from)}
        </span>
      ))}
    </>
  );
}
