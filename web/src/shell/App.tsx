import type { JSX } from "preact";
import { Source } from "../editor/Source";
import { classes } from "../lib/classes";
import { Cfg } from "../panes/Cfg";
import { Facts } from "../panes/Facts";
import { Listing } from "../panes/Listing";
import { Narration, Stepper } from "../panes/Narration";
import { Run } from "../panes/Run";
import { SelectionBar } from "../panes/SelectionBar";
import { Side } from "../panes/Side";
import { Transport } from "../panes/Transport";
import { Pipeline } from "../pipeline/Pipeline";
import { isShown, lens } from "../state/panes";
import { currentTrace, tracing } from "../state/tracing";
import { Header, PaneSwitches } from "./Header";
import { draggingFile } from "./imports";
import { Notices } from "./Notices";

export function App(): JSX.Element {
  const stale = !currentTrace.value && (tracing.value ? "waiting" : "stale");
  const anyView = isShown("ir") || isShown("cfg") || isShown("side");
  return (
    <main class={classes("app", stale)}>
      <Header />
      <PaneSwitches />
      <Notices />
      <div class="inputs">
        {isShown("source") && <Source />}
        {isShown("passes") && <Pipeline />}
      </div>
      <Narration />
      <Stepper />
      <div class="results">
        {anyView && (
          <div class="views" data-lens={lens.value}>
            <div class="texts">
              {isShown("ir") && <Listing />}
              <Facts />
            </div>
            <div class="graphs">
              {isShown("cfg") && <Cfg />}
              {isShown("side") && <Side />}
            </div>
          </div>
        )}
        {anyView && <SelectionBar />}
        {isShown("run") && <Run />}
      </div>
      <Transport />
      {draggingFile.value && <div class="drop-zone">Drop the file to open it</div>}
    </main>
  );
}
