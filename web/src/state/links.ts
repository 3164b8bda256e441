import { tools } from "../engine/thread";
import type { Workspace } from "../engine/types";
import { INPUTS } from "./panes";

/** The address of the full page on a workspace. */
export async function linkTo(workspace: Workspace, query = ""): Promise<string> {
  const fragment = await tools.ask((engine) => engine.encodeLink(workspace));
  return new URL(`${location.pathname}${query}#${fragment}`, location.href).href;
}

/** An embed leaves the source and the passes out, and the full page has them unless a lesson is open. */
export function withInputs(workspace: Workspace, shown: boolean): Workspace {
  if (workspace.lesson) return workspace;
  const others = workspace.view.panels.filter((name) => !INPUTS.some((pane) => pane === name));
  return { ...workspace, view: { ...workspace.view, panels: shown ? [...INPUTS, ...others] : others } };
}
