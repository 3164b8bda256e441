// The page's state as one `Workspace`, for links and drafts, and back.

import { batch } from "@preact/signals";
import type { Workspace } from "../engine/types";
import { identify, withoutVetoes } from "../pipeline/edits";
import { inquiry } from "./inquiry";
import { bookmark } from "./lesson";
import { modeNames, restoreModes } from "./modes";
import { panelNames, restorePanels } from "./panes";
import { type Start, startAt, stepToKeep } from "./scene";
import { restoreSizes, sizeNames } from "./sizes";
import { playing } from "./stepping";
import { startPipeline } from "./undo";
import {
  compact,
  format,
  phi,
  picked,
  pipeline,
  programArguments,
  selection,
  show,
  source,
} from "./workspace";

export function snapshot(): Workspace {
  return {
    source: source.value,
    format: format.value,
    pipeline: pipeline.value,
    arguments: programArguments.value,
    step: stepToKeep(),
    selection: selection.value,
    show: show.value,
    view: {
      phi: phi.value,
      compact: compact.value,
      panels: [...panelNames(), ...modeNames(), ...sizeNames()],
      picked: picked.value,
    },
    lesson: bookmark.value,
    inquiry: inquiry.value,
  };
}

export function restore(workspace: Workspace, start: Start = workspace.step ?? 0): void {
  batch(() => {
    // The editor counts a line break as one unit, and the engine's offsets must agree with it.
    source.value = workspace.source.replace(/\r\n?/g, "\n");
    format.value = workspace.format;
    startPipeline(identify(workspace.pipeline));
    inquiry.value = workspace.inquiry ?? {};
    programArguments.value = workspace.arguments;
    selection.value = workspace.selection;
    show.value = workspace.show;
    phi.value = workspace.view.phi;
    compact.value = workspace.view.compact;
    picked.value = workspace.view.picked ?? [];
    bookmark.value = workspace.lesson;
    for (const restorePart of [restoreModes, restorePanels, restoreSizes]) restorePart(workspace.view.panels);
    playing.value = false;
    startAt(start);
  });
}

/** The current pipeline and view around another program, with nothing that spoke of the old one. */
export function withProgram(text: string, textFormat?: Workspace["format"]): Workspace {
  const current = snapshot();
  return {
    ...current,
    source: text,
    format: textFormat,
    arguments: undefined,
    step: undefined,
    selection: undefined,
    lesson: undefined,
    pipeline: withoutVetoes(pipeline.value),
    inquiry: { ...inquiry.value, subject: undefined, tick: undefined },
    show: { ...show.value, function: undefined, search: "" },
    view: { ...current.view, panels: current.view.panels.filter((name) => name !== "veiled"), picked: [] },
  };
}
