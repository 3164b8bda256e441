export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** Groups digits. Counts that may pass 2^53 arrive as text. */
export function digits(count: number | string): string {
  return BigInt(count).toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;
}
