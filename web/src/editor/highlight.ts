import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { tokens } from "../lib/tokens";

/** Colours the visible text alone, so the size of the document does not matter. */
export const highlight = EditorView.decorations.of((view): DecorationSet => {
  const marks = new RangeSetBuilder<Decoration>();
  for (const range of view.visibleRanges) {
    for (const { kind, from, to } of tokens(view.state.sliceDoc(range.from, range.to))) {
      marks.add(range.from + from, range.from + to, Decoration.mark({ class: `token-${kind}` }));
    }
  }
  return marks.finish();
});
