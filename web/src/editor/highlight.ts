import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import { tokens } from "../lib/tokens";
import { rejection, trace } from "../state/tracing";
import { llvmTokens } from "./llvmTokens";

/** LLVM's comments and names have shapes of their own. */
export const colouring = computed(() =>
  (rejection.value?.format ?? trace.value?.outline.format) === "llvm" ? llvmTokens : tokens,
);

/** Colours the visible text alone, so the size of the document does not matter. */
export const highlight = EditorView.decorations.of((view): DecorationSet => {
  const marks = new RangeSetBuilder<Decoration>();
  for (const range of view.visibleRanges) {
    for (const { kind, from, to } of colouring.value(view.state.sliceDoc(range.from, range.to))) {
      marks.add(range.from + from, range.from + to, Decoration.mark({ class: `token-${kind}` }));
    }
  }
  return marks.finish();
});
