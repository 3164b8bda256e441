// A file dropped, or a text pasted, anywhere on the page.

import { signal } from "@preact/signals";
import { openFile, openText } from "../state/documents";
import { reportFailure } from "../state/notice";
import { isForField } from "./keys";

export const draggingFile = signal(false);

export function listenForImports(): void {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    draggingFile.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) draggingFile.value = false;
  });
  addEventListener("drop", (event) => {
    draggingFile.value = false;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file).catch(reportFailure);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (text && !event.defaultPrevented && !isForField(event)) openText(text).catch(reportFailure);
  });
}
