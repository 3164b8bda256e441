// Ties the source to the scene: the lines that the step came from, and the blocks related to the selected one.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, lineNumbers, ViewPlugin } from "@codemirror/view";
import { coalesce } from "../lib/coalesce";
import { relationsOf } from "../lib/marks";
import { reportFailure } from "../state/notice";
import type { Scene } from "../state/scene";
import { toggleSelection } from "../state/workspace";
import { sceneOfText } from "./handle";

const setMarks = StateEffect.define<DecorationSet>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (current, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? current.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const follower = ViewPlugin.define((view) => {
  let followed: Scene | undefined;

  const refresh = coalesce(async () => {
    const shown = sceneOfText.value;
    const { doc } = view.state;
    const [first, last] = [doc.lineAt(view.viewport.from).number, doc.lineAt(view.viewport.to).number];
    const related = await (shown?.at.selection &&
      shown.trace.session.ask((engine) => engine.sourceMarks(shown.at, first, last)));
    if (shown !== sceneOfText.value || doc !== view.state.doc) return;

    const cited = shown?.frame.source_lines.filter((line) => line <= doc.lines) ?? [];
    const mark = (line: number, names: string) =>
      Decoration.line({ class: names }).range(doc.line(line).from);
    const lines = [
      ...cited.map((line) => mark(line, "from-step")),
      ...(related ?? []).map(({ line, relation }) =>
        mark(line, ["related", ...relationsOf(relation)].join(" ")),
      ),
    ];
    const effects: StateEffect<unknown>[] = [setMarks.of(Decoration.set(lines, true))];
    if (cited[0] && !view.hasFocus && shown?.at.step !== followed?.at.step) {
      effects.push(EditorView.scrollIntoView(doc.line(cited[0]).from, { yMargin: 100 }));
    }
    followed = shown;
    view.dispatch({ effects });
  }, reportFailure);

  return {
    update: (update) => update.viewportChanged && refresh(),
    destroy: sceneOfText.subscribe(refresh),
  };
});

function selectBlockAt(view: EditorView, position: number): void {
  const shown = sceneOfText.value;
  const line = view.state.doc.lineAt(position).number;
  shown?.trace.session
    .ask((engine) => engine.blockAt(shown.at.step, line))
    .then((block) => block && toggleSelection(block), reportFailure);
}

export const sceneMarks: Extension = [
  marks,
  follower,
  lineNumbers({
    domEventHandlers: {
      click(view, line) {
        selectBlockAt(view, line.from);
        return true;
      },
    },
  }),
];
