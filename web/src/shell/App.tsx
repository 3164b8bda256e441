import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { Source } from "../editor/Source";
import { classes } from "../lib/classes";
import { lazy } from "../lib/lazy";
import { Cfg } from "../panes/Cfg";
import { Facts } from "../panes/Facts";
import { Listing } from "../panes/Listing";
import { Narration, Stepper } from "../panes/Narration";
import { Run } from "../panes/Run";
import { SelectionBar } from "../panes/SelectionBar";
import { Side } from "../panes/Side";
import { Transport } from "../panes/Transport";
import { Pipeline } from "../pipeline/Pipeline";
import { tool } from "../state/inquiry";
import { bookmark } from "../state/lesson";
import { embedded, phone } from "../state/modes";
import { isShown, lens } from "../state/panes";
import { scene } from "../state/scene";
import { shares } from "../state/sizes";
import { currentTrace, tracing } from "../state/tracing";
import { OpenDialog } from "./dialogs";
import { EmbedHeader } from "./EmbedHeader";
import { Header, PaneSwitches } from "./Header";
import { draggingFile } from "./imports";
import { Notices } from "./Notices";
import { Splitter } from "./Splitter";

const LessonCard = lazy(async () => (await import("../teach/LessonCard")).LessonCard);
const Tools = lazy(async () => (await import("../ask/Tools")).Tools);

/** The views show an older text: the newer is on its way, or has an error. */
const staleness = computed(() => {
  if (currentTrace.value) return scene.value?.trace !== currentTrace.value && "waiting";
  return tracing.value ? "waiting" : "stale";
});

export function App(): JSX.Element {
  const anyView = isShown("ir") || isShown("cfg") || isShown("side");
  const lesson = bookmark.value && <LessonCard at={bookmark.value} />;
  return (
    <main class={classes("app", staleness.value, lesson && "in-lesson")}>
      {embedded ? <EmbedHeader /> : <Header />}
      <PaneSwitches />
      <Notices />
      {phone.value && lesson}
      <div class={classes("inputs", shares.value.views !== undefined && "resized")}>
        {!phone.value && lesson}
        {isShown("source") && <Source />}
        {isShown("source") && <Splitter name="passes" label="the source and the passes" />}
        {isShown("passes") && <Pipeline />}
      </div>
      <Splitter name="views" label="the left column" />
      <Narration />
      <Stepper />
      <div class="results">
        {anyView && (
          <div class="views" data-lens={lens.value === "postdominators" ? undefined : lens.value}>
            <div class="texts">
              {isShown("ir") && <Listing />}
              {isShown("ir") && <Splitter name="facts" label="the IR and the facts" />}
              <Facts />
            </div>
            <Splitter name="graphs" label="the IR and the graphs" />
            <div class="graphs">
              {isShown("cfg") && <Cfg />}
              {isShown("cfg") && <Splitter name="side" label="the graph and the side pane" />}
              {isShown("side") && <Side />}
            </div>
          </div>
        )}
        {anyView && <SelectionBar />}
        {anyView && <Splitter name="run" label="the views and the run" />}
        {tool.value && (anyView || !phone.value) && <Tools open={tool.value} />}
        {isShown("run") && <Run />}
      </div>
      <Transport />
      <OpenDialog />
      {draggingFile.value && <div class="drop-zone">Drop the file to open it</div>}
    </main>
  );
}
