import { render } from "preact";
import { fetchWholeOnFirstUse } from "./engine/modules";
import { App } from "./shell/App";
import { showTitlesOnFocus } from "./shell/focusTitles";
import { listenForImports } from "./shell/imports";
import { listenForKeys } from "./shell/keys";
import { loadCatalog } from "./state/catalog";
import { keepSaving, openAtStart } from "./state/documents";
import { embedded } from "./state/modes";
import { reportFailure } from "./state/notice";
import { keepRunning } from "./state/run";
import { keepDrawing } from "./state/scene";
import { keepTracing } from "./state/tracing";
import "./styles/index.css";

async function start(): Promise<void> {
  if (embedded) await comingIntoView();
  await Promise.all([loadCatalog(), openAtStart()]);
  keepTracing();
  keepDrawing();
  keepRunning();
  fetchWholeOnFirstUse();
  listenForKeys();
  showTitlesOnFocus();
  if (embedded) return;
  keepSaving();
  listenForImports();
}

/** Course notes may hold many embeds, and each would start an engine. */
function comingIntoView(): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(document.body);
  });
}

render(<App />, document.getElementById("page") as HTMLElement);
start().catch(reportFailure);
