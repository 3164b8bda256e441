// The graphs that are on screen, for the Export dialog.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { GraphSource } from "../graph/source";
import type { HeapLayout } from "../lenses/heapLayout";

export type Exportable = { source: GraphSource } | { heap: HeapLayout };

export const exportables = new Map<Element, Exportable>();

export function useExportable(element: RefObject<Element | null>, graph: Exportable): void {
  useLayoutEffect(() => {
    const drawn = element.current as Element;
    exportables.set(drawn, graph);
    return () => void exportables.delete(drawn);
  });
}
