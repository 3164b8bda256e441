import { signal } from "@preact/signals";
import { tools } from "../engine/thread";
import type { Catalog, PassInfo } from "../engine/types";
import { hue } from "../lib/hues";

export const catalog = signal<Catalog | undefined>();

export async function loadCatalog(): Promise<void> {
  catalog.value = await tools.ask((engine) => engine.catalog());
}

export function passInfo(name: string): PassInfo | undefined {
  return catalog.value?.passes.find((pass) => pass.name === name);
}

/** A pass keeps one hue everywhere. */
export function hueOf(name: string): { "--hue": number } {
  const index = catalog.value?.passes.findIndex((pass) => pass.name === name) ?? 0;
  return hue(index, 120);
}
