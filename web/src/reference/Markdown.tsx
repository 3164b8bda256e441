// Markdown as elements. No text is ever parsed as HTML, so markup in a lesson shows as it was typed.

import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import { pieces } from "../lib/tokens";
import { Action } from "../shell/Action";
import { Code } from "../shell/Code";
import { openReference, topic } from "../shell/dialogs";
import { isInManual } from "./manual";

const TAGS: Record<string, string> = {
  paragraph: "p",
  strong: "strong",
  em: "em",
  del: "del",
  blockquote: "blockquote",
};

export function Markdown({ text }: { text: string }): JSX.Element {
  const drawn = useMemo(() => {
    try {
      return draw(lexer(text));
    } catch {
      // It nests too deeply for the parser.
      return text;
    }
  }, [text]);
  return <div class="prose">{drawn}</div>;
}

export function draw(tokens: Token[] = []): ComponentChildren {
  return (tokens as MarkedToken[]).map(drawToken);
}

function drawToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "heading":
      return h(token.depth > 2 ? "h4" : "h3", {}, draw(token.tokens));
    case "text":
      return token.tokens ? draw(token.tokens) : token.text;
    case "escape":
    case "image":
      return token.text;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <Listing {...token} />;
    case "link":
      return <Link {...token} />;
    case "list":
      return h(token.ordered ? "ol" : "ul", {}, ...token.items.map((item) => h("li", {}, draw(item.tokens))));
    case "table":
      return <Table {...token} />;
    case "br":
      return <br />;
    case "html":
      return /^<!--((?!-->).)*-->\s*$/s.test(token.raw) ? null : token.raw;
    case "def":
      return null;
    default:
      return "tokens" in token ? h(TAGS[token.type] ?? "span", {}, draw(token.tokens)) : token.raw;
  }
}

function Listing({ text, lang }: Tokens.Code): JSX.Element {
  const coloured = lang === "pw" || lang === "bril";
  return (
    <pre>
      {coloured ? text.split(/^/m).map((line, index) => <Code key={index} pieces={pieces(line)} />) : text}
    </pre>
  );
}

/** Leads into the manual, or to the web. Any other target is dropped. */
function Link({ href, tokens }: Tokens.Link): JSX.Element {
  const target = href.startsWith("#") ? topic.peek().split("#")[0] + href : href;
  if (isInManual(target)) {
    return <Action onClick={() => openReference(target)}>{draw(tokens)}</Action>;
  }
  if (!/^https?:\/\//.test(href)) return <>{draw(tokens)}</>;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {draw(tokens)}
    </a>
  );
}

function Table({ header, rows }: Tokens.Table): JSX.Element {
  const row = (cells: Tokens.TableCell[]) =>
    h("tr", {}, ...cells.map((cell) => h(cell.header && cell.text ? "th" : "td", {}, draw(cell.tokens))));
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}
