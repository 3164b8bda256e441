// One line of the listing, with what the open view adds to it.

import type { JSX } from "preact";
import { pointsAt } from "../editor/pointed";
import type { Line } from "../engine/types";
import { FlowValue } from "../lenses/FlowValue";
import { Note } from "../lenses/Occurrences";
import { classes } from "../lib/classes";
import { relationsOf, SIGNS } from "../lib/marks";
import { pieces } from "../lib/tokens";
import { Code } from "../shell/Code";
import { toggleSelection } from "../state/workspace";

interface Props {
  line: Line;
  inFunction: string;
}

export function ListingLine({ line, inFunction }: Props): JSX.Element {
  const { block, mark, note, fact } = line;
  const relations = relationsOf(line.relation);
  const names = classes("line", mark, relations.length > 0 && "related", ...relations);
  const contents = (
    <>
      <span class="sign">{mark && SIGNS[mark]}</span>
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
      <div class={names} {...pointsAt(line.source_line)}>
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
