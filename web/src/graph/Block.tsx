import type { JSX } from "preact";
import { Heat } from "../ask/Heat";
import type { Line, Node } from "../engine/types";
import { classes } from "../lib/classes";
import { RELATIONS, relationsOf, SIGNS, TONES } from "../lib/marks";
import { shorten } from "../lib/shorten";
import { pieces } from "../lib/tokens";
import { isNext, moment } from "../state/inquiry";
import { ADVANCE, LINE_HEIGHT, lineTop, TEXT_INSET, TITLE_HEIGHT } from "./metrics";
import type { GraphSource } from "./source";
import type { Drawn } from "./viewport";

interface Props {
  node: Node;
  drawn: Drawn;
  source: GraphSource;
  /** The Tab key stops at one block of a graph; the up and down keys reach the others. */
  tabStop: boolean;
  onReach: () => void;
}

export function Block({ node, drawn, source, tabStop, onReach }: Props): JSX.Element {
  const { x, y, width, height } = node.rect;
  const relations = relationsOf(node.relation);
  const traits = [
    node.loop_header && source.cycle,
    node.unreachable && (source.dashed ?? "unreachable"),
    node.mark,
    node.tone && TONES[node.tone],
  ];
  const description = [node.block, ...traits, ...relations.map((name) => RELATIONS[name])]
    .filter(Boolean)
    .join(", ");
  const inFunction = drawn.scene.frame.function;
  const select = () => source.choose(node.block, drawn.scene);
  const far = drawn.detail === "names" && node.lines.length > 0;
  const inWindow = (top: number) =>
    y + top >= drawn.window.y && y + top <= drawn.window.y + drawn.window.height;

  function onKeyDown(event: KeyboardEvent): void {
    const element = event.currentTarget as SVGElement;
    if (event.key === "Enter" || event.key === " ") select();
    else if (event.key === "ArrowDown") (element.nextSibling as SVGElement | null)?.focus();
    else if (event.key === "ArrowUp") (element.previousSibling as SVGElement | null)?.focus();
    else return;
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
    <g
      class={classes("block", node.mark, node.tone, node.unreachable && "unreachable", ...relations)}
      style={{ transform: `translate(${x}px, ${y}px)` }}
      data-block={node.block}
      role="button"
      aria-pressed={node.relation.selected}
      tabindex={tabStop ? 0 : -1}
      onClick={select}
      onKeyDown={onKeyDown}
      onFocus={(event) => event.currentTarget.matches(":focus-visible") && onReach()}
    >
      <title>{description}</title>
      <rect class="halo" x={-4} y={-4} width={width + 8} height={height + 8} rx={9} />
      <rect class="body" width={width} height={height} rx={5} />
      <rect class="title-row" width={width} height={TITLE_HEIGHT} rx={5} />
      {far ? (
        <FarName node={node} largest={drawn.scene.at.compact ? 24 : 36} />
      ) : (
        <text class="title" x={TEXT_INSET} y={16}>
          {node.title}
        </text>
      )}
      {!far &&
        node.lines.map(
          (line, index) =>
            inWindow(lineTop(index)) && (
              <Row
                key={index}
                line={line}
                top={lineTop(index)}
                width={width}
                next={isNext(inFunction, line.inst)}
              />
            ),
        )}
      <rect class="border" width={width} height={height} rx={5} />
      {source.runs && moment.value && <Heat node={node} inFunction={inFunction} onReach={onReach} />}
      {node.mark && (
        <g class="badge">
          <circle r={6} />
          <text y={3.5}>{SIGNS[node.mark]}</text>
        </g>
      )}
      {relations.map((name, index) => (
        <rect key={name} class={`glyph ${name}`} x={width - 7 - 13 * index} y={-6} width={12} height={12} />
      ))}
    </g>
  );
}

const FAR_LETTERS = 14;

/** The name alone, as large as its block allows. */
function FarName({ node: { block, rect }, largest }: { node: Node; largest: number }): JSX.Element {
  const name = shorten(block, FAR_LETTERS);
  const size = Math.min(largest, (12 * (rect.width - TEXT_INSET)) / (ADVANCE * name.length));
  return (
    <text class="title far" x={rect.width / 2} y={rect.height / 2 + size / 3} font-size={size}>
      {name}
    </text>
  );
}

function Row({
  line,
  top,
  width,
  next,
}: {
  line: Line;
  top: number;
  width: number;
  next: boolean;
}): JSX.Element {
  const [from, to] = line.emphasis ?? [0, 0];
  return (
    <g class={classes("row", line.mark)} transform={`translate(0 ${top})`}>
      {next && <rect class="next" x={2} width={width - 4} height={LINE_HEIGHT} rx={3} />}
      {line.mark && (
        <>
          <rect class="wash" width={width} height={LINE_HEIGHT} />
          <rect
            class="emphasis"
            x={TEXT_INSET + from * ADVANCE}
            width={(to - from) * ADVANCE}
            height={LINE_HEIGHT}
          />
          <text class="sign" x={1.5} y={11.5}>
            {SIGNS[line.mark]}
          </text>
        </>
      )}
      <text x={TEXT_INSET} y={12}>
        {pieces(line.text).map(({ text, kind }, index) => (
          <tspan key={index} class={kind && `token-${kind}`}>
            {text}
          </tspan>
        ))}
      </text>
      {line.fact && (
        <text
          class="fact"
          x={line.text ? width - TEXT_INSET : TEXT_INSET}
          y={12}
          text-anchor={line.text ? "end" : "start"}
        >
          {line.fact}
        </text>
      )}
    </g>
  );
}
