// Steps through a run of the program on screen. The graph and the IR mark where it is.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Moment } from "../engine/types";
import { clamp, counted, digits } from "../lib/numbers";
import { Arguments } from "../panes/Arguments";
import { IconButton } from "../shell/Icon";
import { Sentence } from "../shell/Sentence";
import { inquire, inquiry, moment } from "../state/inquiry";
import { scene } from "../state/scene";
import { programArguments } from "../state/workspace";
import { Progress } from "./parts";
import { useSlowAnswer } from "./useSlowAnswer";

export function Execute(): JSX.Element {
  const [step, words, { tick }] = [scene.value?.at.step ?? 0, programArguments.value, inquiry.value];
  const whole = useSlowAnswer((engine) => engine.moment(step, words, undefined), step, words);
  const paused = useSlowAnswer(
    tick === undefined ? undefined : (engine) => engine.moment(step, words, tick),
    step,
    words,
    tick,
  );
  const now = paused.problem ? undefined : (paused.answer ?? whole.answer);
  useEffect(() => {
    moment.value = now;
    return () => (moment.value = undefined);
  }, [now]);

  return (
    <div class="tool-body" aria-busy={whole.busy || paused.busy}>
      {now && whole.answer && <Controls now={now} tick={tick} total={whole.answer.tick} />}
      <div class="columns">
        <div class="scroller run-settings" tabindex={0}>
          {now && <Place now={now} />}
          <Progress of={whole} />
          <Arguments />
        </div>
        <div class="scroller" tabindex={0}>
          {now && (now.next ? <Pairs title="Values" rows={now.next.values} /> : <Hottest now={now} />)}
        </div>
        <div class="scroller" tabindex={0}>
          <h3>Output{now?.next && " so far"}</h3>
          <pre class="printed">{now?.output}</pre>
        </div>
      </div>
    </div>
  );
}

function Controls({
  now,
  tick,
  total,
}: {
  now: Moment;
  tick: number | undefined;
  total: number;
}): JSX.Element {
  const at = Math.min(tick ?? total, total);
  const go = (target: number) => inquire({ tick: target >= total ? undefined : clamp(target, 0, total) });
  const moves = {
    Home: () => go(0),
    "Shift ArrowLeft": () => go(now.previous_block),
    ArrowLeft: () => go(at - 1),
    ArrowRight: () => go(at + 1),
    "Shift ArrowRight": () => go(now.next_block ?? total),
    End: () => go(total),
  };

  /** Here the keys that step through the passes step through the run. */
  function onKeyDown(event: KeyboardEvent): void {
    const move = moves[`${event.shiftKey ? "Shift " : ""}${event.key}` as keyof typeof moves];
    if (!move) return;
    event.preventDefault();
    move();
  }

  return (
    <div class="tool-bar" role="toolbar" aria-label="Run controls" onKeyDown={onKeyDown}>
      <IconButton icon="first" label="Start of the run" keys="Home" onClick={moves.Home} />
      <IconButton icon="rewind" label="Previous block" keys="Shift ←" onClick={moves["Shift ArrowLeft"]} />
      <IconButton icon="previous" label="Previous line" keys="←" onClick={moves.ArrowLeft} />
      <IconButton icon="following" label="Next line" keys="→" onClick={moves.ArrowRight} />
      <IconButton icon="forward" label="Next block" keys="Shift →" onClick={moves["Shift ArrowRight"]} />
      <IconButton icon="last" label="End of the run" keys="End" onClick={moves.End} />
      <input
        type="range"
        aria-label="Lines run"
        max={total}
        value={at}
        onInput={(event) => go(event.currentTarget.valueAsNumber)}
      />
      <span class="hint ticks">
        {digits(at)} of {counted(total, "line")}
      </span>
    </div>
  );
}

function Place({ now: { next, stop, result } }: { now: Moment }): JSX.Element {
  const calls = next?.callers.map((caller) => `\`${caller}\``).join(" ← ");
  const deeper = next && next.depth > next.callers.length ? ` ← … (${digits(next.depth)} deep)` : "";
  const text = next
    ? `Next, in \`${next.block}\` of \`${next.function}\`${calls && ` ← ${calls}`}${deeper}:`
    : stop
      ? `The run stops${stop.place ? ` at line ${stop.place.line}` : ""}: ${stop.message}.`
      : `The run is over${result === undefined ? "" : ", and returns"}`;
  return (
    <p class="place" role="status">
      <Sentence text={text} /> <code>{next?.text ?? result}</code>
    </p>
  );
}

function Hottest({ now: { counts } }: { now: Moment }): JSX.Element {
  const hottest = counts.toSorted((a, b) => b.count - a.count).slice(0, 30);
  return (
    <Pairs
      title="Hottest blocks"
      rows={hottest.map((hot) => [`${hot.function}: ${hot.block}`, digits(hot.count)])}
    />
  );
}

function Pairs({ title, rows }: { title: string; rows: [string, string][] }): JSX.Element {
  return (
    <>
      <h3>{title}</h3>
      <table class="pairs" aria-label={title}>
        <tbody>
          {rows.map(([name, value], index) => (
            <tr key={index}>
              <th scope="row">{name}</th>
              <td>{value}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
