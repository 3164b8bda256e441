import type { JSX } from "preact";
import { origin } from "../state/documents";
import { isShown, PANES, type Pane, togglePane } from "../state/panes";
import { VIEWS, view } from "../state/side";
import { showFunction } from "../state/stepping";
import { trace } from "../state/tracing";
import { show } from "../state/workspace";
import { dialog } from "./dialogs";
import { Icon, IconButton } from "./Icon";
import { Menu } from "./Menu";

export function Header(): JSX.Element {
  const from = origin.value;
  return (
    <header class="masthead">
      <h1>
        <img src="./icon.svg" alt="" />
        <span>Passwalk</span>
      </h1>
      <button type="button" class="outlined examples" onClick={() => (dialog.value = "gallery")}>
        Examples
        {from?.kind !== "lesson" && (
          <span class="origin">{from?.kind === "draft" ? "Your draft" : from?.title}</span>
        )}
        <Icon name="unfold" />
      </button>
      <button type="button" class="outlined lessons-button" onClick={() => (dialog.value = "lessons")}>
        <Icon name="lesson" /> <span class="wordy">Lessons</span>
      </button>
      <FunctionChoice />
      <div class="tools">
        <IconButton icon="help" label="Help" keys="?" onClick={() => (dialog.value = "help")} />
        <Menu />
        <button type="button" class="outlined" onClick={() => (dialog.value = "share")}>
          <Icon name="link" /> <span class="wordy">Share</span>
        </button>
      </div>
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
