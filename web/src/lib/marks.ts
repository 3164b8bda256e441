// Every mark has a sign or a shape as well as its colour.

import type { Mark, Relation, Tone } from "../engine/types";

export const SIGNS: Record<Mark, string> = {
  added: "+",
  removed: "−",
  changed: "~",
  cited: "›",
  obstacle: "!",
};

export const TONES: Record<Tone, string> = { faint: "faint", path: "on the path", avoided: "avoided" };

export const RELATIONS: Record<keyof Relation, string> = {
  selected: "selected",
  dominator: "dominates it",
  dominated: "dominated by it",
  frontier: "its frontier",
};

export function relationsOf(relation: Relation): (keyof Relation)[] {
  return (Object.keys(RELATIONS) as (keyof Relation)[]).filter((name) => relation[name]);
}
