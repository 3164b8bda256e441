/** How a text begins, past blanks and a Markdown fence. That tells a lesson or a workspace from a program. */
export function opening(text: string): string {
  return text.slice(0, 200).replace(/^\s*(`{3,}( ?[\w+-]*\s*\n)?)?\s*/, "");
}
