/** As a `ref`, scrolls an element into view when it appears. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
