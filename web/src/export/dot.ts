// Graphs for Graphviz. Every text is quoted, so none is read as markup or as a record.

import type { Mark, Picture } from "../engine/types";
import type { HeapLayout } from "../lenses/heapLayout";
import { SIGNS } from "../lib/marks";

function escaped(text: string): string {
  return text.replace(/[\\"]/g, "\\$&").replaceAll("&", "&amp;");
}

function digraph(statements: string[]): string {
  const all = ["node [shape=box, fontname=monospace]", "edge [fontname=monospace]", ...statements];
  return `digraph {\n${all.map((statement) => `  ${statement};\n`).join("")}}\n`;
}

function node(id: string, lines: string[], style = "solid"): string {
  return `"${escaped(id)}" [label="${lines.map((line) => `${escaped(line)}\\l`).join("")}", style=${style}]`;
}

function edge(from: string, to: string, label: string, style = "solid"): string {
  return `"${escaped(from)}" -> "${escaped(to)}" [label="${escaped(label)}", style=${style}]`;
}

function signed(text: string, mark: Mark | undefined, indent = ""): string {
  return mark ? `${SIGNS[mark]} ${text}` : indent + text;
}

export function dotOfPicture({ nodes, edges }: Picture): string {
  return digraph([
    ...nodes.map(({ block, title, lines, mark, unreachable }) =>
      node(
        block,
        [
          signed(title, mark),
          ...lines.map((line) =>
            signed([line.text, line.fact].filter(Boolean).join("  # "), line.mark, "  "),
          ),
        ],
        unreachable ? "dashed" : undefined,
      ),
    ),
    ...edges.map(({ ends, label = "", mark, back, unwind }) =>
      edge(...ends, signed(label, mark), back ? "dashed" : unwind ? "dotted" : undefined),
    ),
  ]);
}

export function dotOfHeap({ strips }: HeapLayout): string {
  return digraph(
    strips.flatMap(({ head, rows, rest }, index) => {
      const fields = rows.flat();
      const lines = fields.map(({ text, mutable }, field) => `  ${field}: ${mutable ? "mut " : ""}${text}`);
      return [
        node(`${index}`, [head.label, ...lines, ...(rest ? ["  …"] : [])]),
        ...fields.flatMap(({ to }, field) => (to === undefined ? [] : edge(`${index}`, `${to}`, `${field}`))),
      ];
    }),
  );
}
