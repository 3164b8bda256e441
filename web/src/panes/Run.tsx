// The input and this step, run on the same arguments.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { RunReport, RunView } from "../engine/types";
import { digits } from "../lib/numbers";
import { Action } from "../shell/Action";
import { Icon, type IconName } from "../shell/Icon";
import { Sentence } from "../shell/Sentence";
import { openTool } from "../state/inquiry";
import { isShown, showPane, togglePane } from "../state/panes";
import { report, steadyReport, stopRunning } from "../state/run";
import { trace } from "../state/tracing";
import { Arguments } from "./Arguments";

const VERDICTS: Record<RunReport["verdict"], [IconName, string]> = {
  same: ["check", "Same output"],
  different: ["close", "Different output"],
  "not-compared": ["minus", "Not compared"],
};

const OBJECTIONS = { rejected: "Borrow error", "gave-up": "Gave up", unsupported: "Not checked" };

/** The run in brief, which opens the panel. */
export function Verdict(): JSX.Element {
  const standing = trace.value?.outline.borrows?.standing ?? "accepted";
  if (standing === "accepted") return <RunVerdict />;
  const rejected = standing === "rejected";
  return (
    <button
      type="button"
      class="verdict"
      data-verdict={rejected ? "different" : "not-compared"}
      aria-busy={false}
      onClick={() => showPane("source")}
    >
      <b>
        <Icon name={VERDICTS[rejected ? "different" : "not-compared"][0]} /> {OBJECTIONS[standing]}
      </b>
      <small>see the source</small>
    </button>
  );
}

function RunVerdict(): JSX.Element {
  const { verdict, before, now } = steadyReport.value ?? {};
  const [icon, words] = verdict ? VERDICTS[verdict] : (["dots", "Running…"] as const);
  return (
    <button
      type="button"
      class="verdict"
      data-verdict={verdict}
      aria-busy={!report.value}
      aria-expanded={isShown("run")}
      onClick={() => togglePane("run")}
    >
      <b>
        <Icon name={icon} /> {words}
      </b>
      {before && now && verdict !== "not-compared" ? (
        <>
          <Count of="executed" before={before.executed} now={now.executed} />
          {before.allocations !== "0" && (
            <Count of="allocated" before={before.allocations} now={now.allocations} />
          )}
        </>
      ) : (
        <small />
      )}
    </button>
  );
}

function Count({ of, before, now }: { of: string; before: string; now: string }): JSX.Element {
  return (
    <small>
      {of} {digits(before)} <Icon name="right" label="then" /> {digits(now)}
    </small>
  );
}

export function Run(): JSX.Element {
  const given = steadyReport.value?.before?.given ?? [];
  return (
    <section class="pane run" aria-label="Run" aria-busy={!report.value}>
      <div class="run-settings">
        <Arguments />
        {steadyReport.value ? (
          <p class="summary">
            <Sentence text={steadyReport.value.summary} />
          </p>
        ) : (
          <p class="working">
            Running… <Seconds /> <Action onClick={stopRunning}>Stop</Action>
          </p>
        )}
        <p class="run-tools">
          <Action
            title="One run is a test, not a proof. Try more arguments, after every pass"
            onClick={() => openTool("check")}
          >
            Check every step
          </Action>
          <Action onClick={() => openTool("execute")}>Step through the run</Action>
        </p>
        {given.length > 0 && <pre class="given">{given.join("\n")}</pre>}
      </div>
      <Output title="Input" run={steadyReport.value?.before} />
      <Output title="This step" run={steadyReport.value?.now} />
    </section>
  );
}

/** How far a run will go is not known, so its progress is the time that it has taken. */
function Seconds(): JSX.Element {
  const seconds = useSignal(0);
  useEffect(() => {
    const timer = setInterval(() => seconds.value++, 1000);
    return () => clearInterval(timer);
  }, []);
  return <>{seconds.value > 0 && `${seconds.value} s`}</>;
}

export function Output({ title, run }: { title: string; run: RunView | undefined }): JSX.Element {
  return (
    <figure class="output">
      <figcaption>
        <span class="caption">{title}</span>
        {run && (
          <small>
            {digits(run.executed)} executed
            {run.allocations !== "0" && `, ${digits(run.allocations)} allocated`}
          </small>
        )}
      </figcaption>
      <div class="scroller" tabindex={0}>
        <pre>{run?.output}</pre>
        {run && <Ending run={run} />}
      </div>
    </figure>
  );
}

function Ending({ run }: { run: RunView }): JSX.Element {
  const { output, omitted_bytes, errors, exit, result, memory, stop } = run;
  return (
    <>
      {output === "" && errors === "" && memory.length === 0 && <p class="hint">Printed nothing.</p>}
      {omitted_bytes > 0 && <p class="hint">… and {digits(omitted_bytes)} more bytes.</p>}
      {errors && (
        <pre class="errors" title="Written to stderr">
          {errors}
        </pre>
      )}
      {exit !== undefined && <p class="hint">Exited with {exit}.</p>}
      {result !== undefined && (
        <p class="hint">
          Returned <code>{result}</code>.
        </p>
      )}
      {memory.length > 0 && (
        <pre class="memory" title="The memory afterwards">
          {memory.join("\n")}
        </pre>
      )}
      {stop && (
        <p class="error">
          {stop.place && `Line ${stop.place.line}: `}
          <Sentence text={stop.help ? `${stop.message}; ${stop.help}` : stop.message} />
        </p>
      )}
    </>
  );
}
