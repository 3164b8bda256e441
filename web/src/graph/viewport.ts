// Pans and zooms one graph, follows the scene, and fetches the part of the picture around what is visible.

import { batch, signal } from "@preact/signals";
import type { Extent, Picture, Rect } from "../engine/types";
import { coalesce } from "../lib/coalesce";
import { bookmark } from "../state/lesson";
import { printing } from "../state/modes";
import { reportFailure } from "../state/notice";
import { type Scene, scene } from "../state/scene";
import {
  type Camera,
  type Detail,
  detailAt,
  encloses,
  following,
  hasRoomToGrow,
  legible,
  overlaps,
  overview,
  type Size,
  tracking,
  visible,
  whole,
  zoomed,
} from "./camera";
import { listenForGestures } from "./gestures";
import { LINE_HEIGHT, lineTop } from "./metrics";
import type { GraphSource } from "./source";

const SLIGHT_RESIZE = 120;
/** A graph that would fit a sheet of paper is fetched whole, so that it prints whole. */
const SMALL_AREA = 1_200_000;
const ANYWHERE = { x: -1e8, y: -1e8, width: 2e8, height: 2e8 };

export interface Drawn {
  scene: Scene;
  extent: Extent;
  picture: Picture;
  window: Rect;
  detail: Detail;
}

export class Viewport {
  readonly drawn = signal<Drawn | undefined>();
  readonly camera = signal<Camera>({ x: 0, y: 0, k: 1 });
  /** The camera is following a step within one graph, rather than a hand, so it may glide. */
  readonly gliding = signal(false);

  readonly #source: GraphSource;
  readonly #refresh = coalesce(() => this.#draw(), reportFailure);
  #pane: Size = { width: 0, height: 0 };
  #resized = false;
  /** The user chose the scale, so it is kept for as long as the graph is the same one. */
  #steered = false;

  constructor(source: GraphSource) {
    this.#source = source;
  }

  /** Returns what detaches it again. */
  attach(element: HTMLElement): () => void {
    listenForGestures(element, this.camera, (camera) => {
      this.#steered = true;
      this.gliding.value = false;
      this.#moveTo(camera);
    });
    const observer = new ResizeObserver(() => {
      if (printing.value) return;
      const [before, width, height] = [this.#pane, element.clientWidth, element.clientHeight];
      this.#pane = { width, height };
      // A bar that opens under the pane must not rescale the block that was just clicked.
      const slight = scene.value && this.#isAboutShape(scene.value) ? 0 : SLIGHT_RESIZE;
      this.#resized ||= width !== before.width || Math.abs(height - before.height) > slight;
      this.#refresh();
    });
    observer.observe(element);
    const unsubscribe = scene.subscribe(this.#refresh);
    return () => {
      observer.disconnect();
      unsubscribe();
    };
  }

  zoomBy(factor: number): void {
    this.#steered = true;
    this.#moveTo(zoomed(this.camera.value, this.#pane, factor));
  }

  fit(): void {
    this.#steered = true;
    if (this.#extent) this.#moveTo(whole(this.#extent, this.#pane, naturalScale()));
  }

  reveal(rect: Rect): void {
    if (this.#extent) this.#moveTo(following(this.camera.value, this.#extent, this.#pane, rect));
  }

  /** The step's change, if the selected block holds the view away from it. */
  missedChange(): Rect | undefined {
    const { focus, selected } = this.#extent ?? {};
    const held = selected && this.drawn.value?.scene.at.selection;
    return held && focus && !overlaps(visible(this.camera.value, this.#pane), focus) ? focus : undefined;
  }

  get #extent(): Extent | undefined {
    return this.drawn.value?.extent;
  }

  #moveTo(camera: Camera): void {
    this.camera.value = camera;
    this.#refresh();
  }

  async #draw(): Promise<void> {
    const now = scene.value;
    const before = this.drawn.value;
    if (!now || this.#pane.width === 0) return;
    if (before?.scene === now && !this.#resized) {
      if (!this.#covers(before)) this.drawn.value = await this.#fetch(now, before.extent, this.camera.value);
      return;
    }

    const extent = await now.trace.session.ask((session) => this.#source.extent(session, now));
    const sameGraph = before !== undefined && isSameGraph(this.#source, before.scene, now);
    const sameStep = sameGraph && before.scene.trace === now.trace && before.scene.at.step === now.at.step;
    const glide = sameGraph && !this.#resized;
    this.#resized = false;
    this.#steered &&= sameGraph;

    const natural = naturalScale();
    const aboutShape = this.#isAboutShape(now);
    const keepScale =
      this.#steered ||
      (glide && !aboutShape && !hasRoomToGrow(this.camera.value, extent, this.#pane, natural));
    const fresh = now.at.veiled || aboutShape ? overview : legible;
    const from = keepScale ? this.camera.value : fresh(extent, this.#pane, natural, this.#namesOnly(now));
    const held = glide && !sameStep ? this.#holdingSelected(before, now, extent) : undefined;
    const focus = sameStep ? (extent.selected ?? (keepScale ? undefined : extent.focus)) : extent.focus;
    let camera = held ?? (sameStep && !focus ? from : following(from, extent, this.#pane, focus));
    let drawn = await this.#fetch(now, extent, camera);
    if (!held && focus && focus === extent.focus && focus.height * camera.k > this.#pane.height) {
      camera = following(from, extent, this.#pane, markedLine(drawn.picture, focus));
      drawn = await this.#fetch(now, extent, camera);
    }
    batch(() => {
      this.drawn.value = drawn;
      this.gliding.value = glide;
      this.#moveTo(camera);
    });
  }

  /** The camera that leaves the selected block where it is, if the user can see it. */
  #holdingSelected(before: Drawn, now: Scene, { selected }: Extent): Camera | undefined {
    const [camera, was] = [this.camera.value, before.extent.selected];
    const kept = now.at.selection && now.at.selection === before.scene.at.selection;
    if (!kept || !was || !selected || !overlaps(visible(camera, this.#pane), was)) return undefined;
    return tracking(camera, was, selected);
  }

  async #fetch(shown: Scene, extent: Extent, camera: Camera): Promise<Drawn> {
    const window = extent.width * extent.height < SMALL_AREA ? ANYWHERE : visible(camera, this.#pane, 1);
    const picture = await shown.trace.session.ask((session) =>
      this.#source.picture(session, shown.at, window),
    );
    return { scene: shown, extent, picture, window, detail: detailAt(camera, this.#namesOnly(shown)) };
  }

  #namesOnly({ at }: Scene): boolean {
    return at.compact && this.#source.runs === true;
  }

  /** A lesson that shows names only is about the graph's shape, so all of it stays in sight. */
  #isAboutShape(shown: Scene): boolean {
    return this.#namesOnly(shown) && bookmark.value !== undefined;
  }

  /** A thinned picture is fetched again on zooming in, for the detail that it left out. */
  #covers({ scene, window, picture, detail }: Drawn): boolean {
    if (detail !== detailAt(this.camera.value, this.#namesOnly(scene))) return false;
    const needed = visible(this.camera.value, this.#pane, 0.25);
    return encloses(window, needed) && !(picture.thinned && window.width > 2.5 * needed.width);
  }
}

function isSameGraph({ subject }: GraphSource, a: Scene, b: Scene): boolean {
  return a.program === b.program && subject(a) === subject(b);
}

/** The changed line of a block that is too tall to show whole. */
function markedLine({ nodes }: Picture, block: Rect): Rect {
  const lines = nodes.find(({ rect }) => encloses(block, rect))?.lines ?? [];
  const changed = lines.findIndex(({ mark }) => mark && mark !== "cited");
  const index = changed < 0 ? lines.findIndex(({ mark }) => mark) : changed;
  return { ...block, y: block.y + lineTop(index - 1), height: 4 * LINE_HEIGHT };
}

function naturalScale(): number {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 14;
}
