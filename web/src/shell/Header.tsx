import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { origin } from "../state/documents";
import { isShown, PANES, type Pane, togglePane } from "../state/panes";
import { VIEWS, view } from "../state/side";
import { showFunction } from "../state/stepping";
import { toggleTheme } from "../state/theme";
import { trace } from "../state/tracing";
import { show } from "../state/workspace";
import { Gallery } from "./Gallery";
import { Help } from "./Help";
import { Icon, IconButton } from "./Icon";
import { Share } from "./Share";

const DIALOGS = { gallery: Gallery, help: Help, share: Share };

export const dialog = signal<keyof typeof DIALOGS | undefined>();

export function Header(): JSX.Element {
  const Open = dialog.value && DIALOGS[dialog.value];
  const from = origin.value;
  return (
    <header class="masthead">
      <h1>
        <img src="./icon.svg" alt="" />
        <span>Passwalk</span>
      </h1>
      <button type="button" class="outlined examples" onClick={() => (dialog.value = "gallery")}>
        Examples
        <span class="origin">{from?.kind === "draft" ? "Your draft" : from?.title}</span>
        <Icon name="unfold" />
      </button>
      <FunctionChoice />
      <div class="tools">
        <IconButton icon="help" label="Help" keys="?" onClick={() => (dialog.value = "help")} />
        <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
        <button type="button" class="outlined" onClick={() => (dialog.value = "share")}>
          <Icon name="link" /> <span class="wordy">Share</span>
        </button>
      </div>
      {Open && <Open onClose={() => (dialog.value = undefined)} />}
    </header>
  );
}

function FunctionChoice(): JSX.Element | null {
  const functions = trace.value?.outline.functions ?? [];
  if (functions.length < 2) return null;
  return (
    <select
      aria-label="Function"
      value={functions.find((name) => name === show.value.function) ?? ""}
      onChange={(event) => showFunction(event.currentTarget.value || undefined)}
    >
      <option value="">All functions</option>
      {functions.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function PaneSwitches(): JSX.Element {
  const titles: Record<Pane, string> = {
    source: "Source",
    passes: "Passes",
    ir: "IR",
    cfg: "Graph",
    side: VIEWS[view.value],
    run: "Run",
  };
  return (
    <nav class="pane-switches" aria-label="Panes">
      {PANES.map((pane) => (
        <button type="button" key={pane} aria-pressed={isShown(pane)} onClick={() => togglePane(pane)}>
          {titles[pane]}
        </button>
      ))}
    </nav>
  );
}
