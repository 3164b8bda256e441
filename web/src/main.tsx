import { render } from "preact";
import { App } from "./shell/App";
import { listenForImports } from "./shell/imports";
import { listenForKeys } from "./shell/keys";
import { loadCatalog } from "./state/catalog";
import { keepSaving, openAtStart } from "./state/documents";
import { reportFailure } from "./state/notice";
import { keepRunning } from "./state/run";
import { keepDrawing } from "./state/scene";
import { keepTracing } from "./state/tracing";
import "./styles/index.css";

async function start(): Promise<void> {
  await Promise.all([loadCatalog(), openAtStart()]);
  keepTracing();
  keepDrawing();
  keepRunning();
  keepSaving();
  listenForKeys();
  listenForImports();
}

render(<App />, document.getElementById("page") as HTMLElement);
start().catch(reportFailure);
