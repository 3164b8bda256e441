// Colours for code, shared by the editor, the listing and the graphs. It goes by shape, and knows no operations.

const either = (...shapes: string[]): string => shapes.join("|");

const SHAPES = {
  literal: String.raw`'(?:\\.|[^\n])'|-?\d[\w.]*(?:(?<=e)[-+]\d+)?|(?:true|false|null|undef|inf|nan)(?![\w.%])`,
  comment: "#.*",
  label: String.raw`^(?:[\w.%]+|"[^"\n]*")(?=(?:\(.*\))?:[ \t]*(?:#|$))|(?<![)"])\.[\w.%]+`,
  string: String.raw`"(?:\\.|[^"\\\n])*"`,
  keyword: either(
    String.raw`(?:fn|var|call|const|jump|jmp|br|switch|ret|fall|end|unreachable)(?![\w.%]| *[=:,)])`,
    // These are ordinary names too, and keywords only before another word.
    String.raw`(?:data|type|global|static|volatile|extern|export|noinline|summary|case|closure|mut)(?= [\p{L}\d_%@("])(?![^\n;#]{0,80};)`,
    String.raw`(?:effect|raise|try|catch|perform|clause|checked|capture)(?= [\p{L}_%@"])(?![^\n;#]{0,80};)`,
    String.raw`(?:handle|resume|discontinue)(?=\()(?<!(?:fn|call|closure|jump) \w+)`,
    String.raw`(?:copy|move|peek|dead|mut)(?= [\p{L}_%"(*])(?![^\n;#]{0,80};)|as(?= \p{Lu}[\w.]*\))`,
    "else(?=:)",
  ),
  type: either(
    String.raw`(?:bool|[if]\d+|int|float|char|unit|ptr)(?![\w.%])(?<=(?:: ?|<|-> |&(?:'\w+ )?(?:mut )?)\w+)`,
    "(?:bool|[if](?:16|32|64)|char|unit)(?=[,)>])|(?:array|vector|weak|cont)(?=<)",
    String.raw`(?<=&)'\p{L}\w*|cell(?=<)`,
    // Datatypes and constructors.
    String.raw`\p{Lu}\p{Ll}[\w.]*`,
  ),
  operation: String.raw`@[\w.%]+|[\p{L}_][\w.%]*(?=[(<])|(?<=(?:=|^)[ \t]{1,8})\w+(?=[\w.%@ ]*;)`,
  name: String.raw`[\p{L}_%][\p{L}\w.%]*`,
};

export type TokenKind = keyof typeof SHAPES;

export interface Token {
  kind: TokenKind;
  from: number;
  to: number;
}

/** Where two shapes match, the one that is listed first wins. */
export function scanner(shapes: Record<TokenKind, string>): (text: string) => Generator<Token> {
  const kinds = Object.keys(shapes) as TokenKind[];
  const pattern = new RegExp(kinds.map((kind) => `(${shapes[kind]})`).join("|"), "gmu");
  return function* (text) {
    for (const match of text.matchAll(pattern)) {
      const kind = kinds.find((_, index) => match[index + 1] !== undefined);
      if (kind && kind !== "name") yield { kind, from: match.index, to: match.index + match[0].length };
    }
  };
}

export const tokens = scanner(SHAPES);

export interface Piece {
  from: number;
  text: string;
  kind: TokenKind | undefined;
  emphasised: boolean;
}

/** Cuts a line wherever its colour or its emphasis changes, and at `breaks`. */
export function pieces(
  text: string,
  [start, end]: [number, number] = [0, 0],
  breaks: number[] = [],
): Piece[] {
  const found = [...tokens(text)];
  const edges = new Set([
    0,
    start,
    end,
    text.length,
    ...breaks,
    ...found.flatMap(({ from, to }) => [from, to]),
  ]);
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((cut, index) => ({
    from: cut,
    text: text.slice(cut, cuts[index + 1]),
    kind: found.find(({ from, to }) => from <= cut && cut < to)?.kind,
    emphasised: start <= cut && cut < end,
  }));
}
