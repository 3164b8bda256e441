// The timeline and its controls.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { lazy } from "../lib/lazy";
import { counted } from "../lib/numbers";
import { IconButton } from "../shell/Icon";
import { Switch } from "../shell/Switch";
import { hueOf } from "../state/catalog";
import { inquiry } from "../state/inquiry";
import { bookmark } from "../state/lesson";
import { scene } from "../state/scene";
import {
  back,
  goTo,
  next,
  nextPass,
  playing,
  previousPass,
  rank,
  stepCount,
  toEnd,
  togglePlaying,
  toStart,
} from "../state/stepping";
import { changeShow, show } from "../state/workspace";
import { Verdict } from "./Run";

/** Past this, steps are too narrow to draw one by one. */
const MOST_TICKS = 100;

const Chart = lazy(async () => (await import("../ask/Chart")).Chart);

const timeline = computed(() => scene.value?.timeline);

export function Transport(): JSX.Element {
  return (
    <section class="transport" aria-label="Timeline">
      <div class="controls">
        <IconButton icon="first" label="To the input" keys="Home" onClick={toStart} />
        {bookmark.value ? (
          <IconButton icon="previous" label="One step back" keys="←" onClick={back} />
        ) : (
          <IconButton icon="rewind" label="Previous pass" keys="Shift ←" onClick={previousPass} />
        )}
        <IconButton
          icon={playing.value ? "pause" : "play"}
          label={playing.value ? "Pause" : "Play"}
          keys="Space"
          onClick={togglePlaying}
        />
        {bookmark.value ? (
          <IconButton icon="following" label="One step forward" keys="→" onClick={next} />
        ) : (
          <IconButton icon="forward" label="Next pass" keys="Shift →" onClick={nextPass} />
        )}
        <IconButton icon="last" label="To the end" keys="End" onClick={toEnd} />
      </div>
      <div class="timeline" style={{ "--cells": stepCount.value + 1 }}>
        {inquiry.value.chart && <Chart />}
        <Segments />
        <Playhead />
      </div>
      <div class="filters">
        <Switch label="Analysis" on={show.value.analyses} onChange={(analyses) => changeShow({ analyses })} />
        <Switch label="Remarks" on={show.value.remarks} onChange={(remarks) => changeShow({ remarks })} />
      </div>
      <Verdict />
    </section>
  );
}

function Segments(): JSX.Element {
  return (
    <div class={stepCount.value <= MOST_TICKS ? "segments ticked" : "segments"} aria-hidden="true">
      {timeline.value?.segments.map(({ pass, first, count }) => (
        <div key={first} class="segment" style={{ ...hueOf(pass), "--first": first, "--count": count }}>
          <span>{pass}</span>
        </div>
      ))}
    </div>
  );
}

function Playhead(): JSX.Element {
  return (
    <>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={`${rank.value} of ${counted(stepCount.value, "step")}`}
        min={0}
        max={stepCount.value}
        value={rank.value}
        onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
      />
      <div class="playhead" style={{ "--rank": rank.value }} />
    </>
  );
}
