// The gallery: one file and one row of the manifest for each example. The first row opens on a first visit.

import manifest from "../../examples/manifest.json";
import { tools } from "../engine/thread";
import type { ValueName, Workspace } from "../engine/types";

export interface Example {
  file: string;
  topic: string;
  title: string;
  about: string;
  pipeline: string;
  /** The rank of the step that it opens on; the first when absent. */
  start?: number;
  analyses?: boolean;
  remarks?: boolean;
  phi?: boolean;
  compact?: boolean;
  panels?: string[];
  picked?: ValueName[];
}

const SOURCES = import.meta.glob<string>(["./*", "!./manifest.json"], {
  base: "../../examples",
  query: "?raw",
  import: "default",
});

export const EXAMPLES = manifest as [Example, ...Example[]];

export async function workspaceOf(example: Example): Promise<Workspace> {
  const {
    analyses = false,
    remarks = false,
    phi = false,
    compact = false,
    panels = [],
    picked = [],
  } = example;
  const [source = "", pipeline] = await Promise.all([
    SOURCES[`./${example.file}`]?.(),
    tools.ask((engine) => engine.parsePipeline(example.pipeline)),
  ]);
  return {
    source,
    format: undefined,
    pipeline,
    arguments: undefined,
    step: undefined,
    selection: undefined,
    show: { analyses, remarks, function: undefined },
    view: { phi, compact, panels, picked },
  };
}
