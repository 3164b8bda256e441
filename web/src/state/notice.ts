// One message at a time, shown under the header until it is dismissed.

import { signal } from "@preact/signals";
import { Cancelled } from "../engine/thread";

export const notice = signal<string | undefined>();

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function reportFailure(error: unknown): void {
  if (!(error instanceof Cancelled)) notice.value = messageOf(error);
}
