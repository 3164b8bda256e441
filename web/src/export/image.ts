// A drawing of the page's own as a file that needs nothing else: its styles and its font go into it.

import fontAddress from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?url";
import { render, type VNode } from "preact";
import type { Size } from "../graph/camera";

const INHERITED = [
  ...["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap"],
  ...["font-family", "font-size", "font-weight", "font-style", "text-anchor"],
];
const OWN = { opacity: "1", transform: "none", "clip-path": "none" };
const PAGE_ONLY = /^(class|style|role|tabindex|aria-.*|data-.*)$/;
const PNG_SCALE = 2;
/** Every browser can make a canvas of this side, and of this area. */
const LONGEST_SIDE = 16_384;
const MOST_PIXELS = 1 << 24;

export interface Image extends Size {
  svg: string;
}

/** Always in the light theme, as for paper. `drawing` holds an `svg` that has a `viewBox`. */
export async function imageOf(drawing: VNode): Promise<Image> {
  const stage = document.body.appendChild(
    Object.assign(document.createElement("div"), { className: "offstage" }),
  );
  render(drawing, stage);
  const shown = stage.querySelector("svg") as SVGSVGElement;
  const { x, y, width, height } = shown.viewBox.baseVal;
  const svg = styledCopy(shown);
  render(null, stage);
  stage.remove();

  const part = (tag: string) => document.createElementNS(svg.namespaceURI, tag);
  const [style, paper] = [part("style"), part("rect")];
  style.textContent = `@font-face{font-family:"JetBrains Mono";font-weight:100 800;src:url(${await font()})}
    text{white-space:pre;font-variant-ligatures:none}`;
  setAttributes(paper, { x, y, width, height, fill: "#fff" });
  setAttributes(svg, { width, height });
  svg.prepend(style, paper);
  return { svg: new XMLSerializer().serializeToString(svg), width, height };
}

export async function pngOf({ svg, width, height }: Image): Promise<Blob> {
  const image = document.createElement("img");
  image.src = await dataAddress(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const scale = Math.min(
    PNG_SCALE,
    LONGEST_SIDE / Math.max(width, height),
    Math.sqrt(MOST_PIXELS / (width * height)),
  );
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function styledCopy(original: SVGSVGElement): SVGSVGElement {
  const copy = original.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll<SVGElement>("*")];
  const plainColour = colourConverter();
  [original, ...original.querySelectorAll("*")].forEach((element, index) => {
    const target = copies[index] as SVGElement;
    const [own, above] = [getComputedStyle(element), getComputedStyle(element.parentElement as Element)];
    for (const name of target.getAttributeNames()) if (PAGE_ONLY.test(name)) target.removeAttribute(name);
    for (const name of INHERITED) {
      const value = own.getPropertyValue(name);
      if (index === 0 || value !== above.getPropertyValue(name))
        target.setAttribute(name, plainColour(value));
    }
    for (const [name, usual] of Object.entries(OWN)) {
      if (own.getPropertyValue(name) !== usual) target.setAttribute(name, own.getPropertyValue(name));
    }
  });
  return copy;
}

/** Drawing programs know only `rgb`, and the page mixes its colours in newer notations. */
function colourConverter(): (value: string) => string {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  return (value) => {
    if (!pen || !/^(color|oklch|oklab)\(/.test(value)) return value;
    pen.fillStyle = value;
    pen.clearRect(0, 0, 1, 1);
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
    return `rgba(${red}, ${green}, ${blue}, ${(alpha / 255).toFixed(2)})`;
  };
}

function setAttributes(element: Element, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}

async function font(): Promise<string> {
  return dataAddress(await (await fetch(fontAddress)).blob());
}

function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
