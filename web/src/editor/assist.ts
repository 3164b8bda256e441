// Completion, and the types of names under the pointer or at the cursor.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  completionKeymap,
  completionStatus,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { SourceName } from "../engine/types";
import { trace } from "../state/tracing";
import { atCursor } from "./handle";
import { vocabulary } from "./vocabulary";

const NAME = /[\p{L}_%][\p{L}\w.%]*/gu;

/** The name around an offset, outside comments. */
function nameAt(
  { doc }: EditorState,
  offset: number,
): { from: number; to: number; text: string } | undefined {
  const line = doc.lineAt(offset);
  for (const { 0: text, index } of line.text.replace(/#.*/, "").matchAll(NAME)) {
    const from = line.from + index;
    if (from <= offset && offset <= from + text.length) return { from, to: from + text.length, text };
  }
  return undefined;
}

/** They come from the last text that was valid, so they are looked up no later than where the two part. */
async function namesAt({ doc }: EditorState, offset: number, prefix: string): Promise<SourceName[]> {
  if (!trace.value) return [];
  const { session, input } = trace.value;
  const typed = doc.sliceString(0, offset);
  let same = 0;
  while (same < offset && typed[same] === input.source[same]) same++;
  return session.ask((engine) => engine.namesAt(doc.lineAt(same).number, prefix)).catch(() => []);
}

async function ownWords(): Promise<Map<string, Completion>> {
  return trace.value?.outline.format === "ir" ? vocabulary : new Map();
}

function detailOf({ kind, detail }: SourceName): string {
  return kind === "block" || kind === "function" ? detail : `: ${detail}`;
}

async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const name = nameAt(state, pos);
  if (!name && !explicit) return null;
  const from = name?.from ?? pos;
  const prefix = state.sliceDoc(from, pos);
  const [names, words] = await Promise.all([namesAt(state, pos, prefix), ownWords()]);
  const options = [
    ...names.map((found) => ({ label: found.name, detail: detailOf(found), boost: 1 })),
    ...[...words.values()].filter(({ label }) => label.startsWith(prefix)),
  ];
  // A word that is finished needs no offer.
  return options.some(({ label }) => label !== prefix) ? { from, options } : null;
}

async function describe(state: EditorState, offset: number): Promise<string | undefined> {
  const name = nameAt(state, offset);
  if (!name) return undefined;
  const [names, words] = await Promise.all([namesAt(state, offset, name.text), ownWords()]);
  const own = names.filter((found) => found.name === name.text);
  const word = words.get(name.text);
  const meanings = own.map(
    (found) => `${found.kind === "value" ? "" : `${found.kind} `}${found.name}${detailOf(found)}`,
  );
  if (word) meanings.push(`${word.label}${word.detail} — ${word.info}`);
  return meanings.join("\n") || undefined;
}

async function tooltip({ state }: EditorView, offset: number): Promise<Tooltip | null> {
  const [name, text] = [nameAt(state, offset), await describe(state, offset)];
  if (!name || !text) return null;
  const dom = Object.assign(document.createElement("div"), { className: "meaning", textContent: text });
  return { pos: name.from, end: name.to, above: true, create: () => ({ dom }) };
}

const followCursor = EditorView.updateListener.of(async ({ view, state, selectionSet, focusChanged }) => {
  if (!selectionSet && !focusChanged) return;
  const text = view.hasFocus ? await describe(state, state.selection.main.head) : undefined;
  if (view.state.selection === state.selection) atCursor.value = view.hasFocus ? text : undefined;
});

export const assist: Extension = [
  // Nothing is chosen at first, so Enter still ends a line.
  autocompletion({
    override: [complete],
    icons: false,
    selectOnOpen: false,
    interactionDelay: 0,
    defaultKeymap: false,
  }),
  Prec.highest(
    keymap.of([
      ...completionKeymap.filter(({ key }) => key !== "Escape"),
      { key: "Tab", run: acceptCompletion },
      { key: "Escape", run: (view) => completionStatus(view.state) === "active" && closeCompletion(view) },
    ]),
  ),
  hoverTooltip(tooltip),
  followCursor,
];
