// Everything that can be saved as a file.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import type { Rejection } from "../engine/types";
import { download } from "../lib/download";
import { Dialog } from "../shell/Dialog";
import { Sentence } from "../shell/Sentence";
import { workspaceFile } from "../state/documents";
import { bookmark, lessonText } from "../state/lesson";
import { messageOf } from "../state/notice";
import { type Scene, scene } from "../state/scene";
import { exportables } from "./exportable";
import { graphDot, graphImage, lessonStart, traceJson } from "./files";
import { pngOf } from "./image";

type Format = [label: string, extension: string, contents: () => Promise<Blob | string>];

interface Row {
  title: string;
  /** Of the file. */
  name: string;
  formats: Format[];
}

export function Export({ onClose }: { onClose: () => void }): JSX.Element {
  const status = useSignal<ComponentChildren>("");
  const shown = scene.value;

  async function save(stem: string, [, extension, contents]: Format): Promise<void> {
    const name = `${stem
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, "-")
      .slice(0, 80)}.${extension}`;
    status.value = <span class="working">Working…</span>;
    try {
      download(name, await contents());
      status.value = `Saved ${name}.`;
    } catch (error) {
      const problems = (error as Partial<Rejection>).problems?.map(({ message }) => message);
      status.value = (
        <span class="error">
          <Sentence text={problems?.join("; ") ?? messageOf(error)} />
        </span>
      );
    }
  }

  const list = (rows: Row[]) => (
    <ul class="exports">
      {rows.map(({ title, name, formats }) => (
        <li key={title}>
          <span>{title}</span>
          {formats.map((format) => (
            <button
              type="button"
              key={format[0]}
              class="outlined"
              aria-label={`${title} as ${format[0]}`}
              onClick={() => save(name, format)}
            >
              {format[0]}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );

  return (
    <Dialog title="Export" onClose={onClose}>
      {shown && (
        <>
          <h3>This step</h3>
          {list([programRow(shown), ...tableRows(shown), ...graphRows(shown)])}
          <p class="hint">Each graph that is open is listed here, and is saved whole.</p>
        </>
      )}
      <h3>All the steps</h3>
      {list(wholeRows(shown))}
      <p class="hint" role="status">
        {status.value}
      </p>
    </Dialog>
  );
}

function programRow({ trace: { session }, at, frame }: Scene): Row {
  return {
    title: "Program",
    name: `step ${frame.rank}`,
    formats: [
      ["IR", "pw", () => session.ask((engine) => engine.text(at.step, at.phi))],
      ["Bril", "bril", () => session.ask((engine) => engine.bril(at.step, false))],
      ["Bril JSON", "json", () => session.ask((engine) => engine.bril(at.step, true))],
    ],
  };
}

function tableRows({ trace: { session }, at, frame }: Scene): Row[] {
  const row = (title: string, finished: boolean): Row => ({
    title,
    name: `${frame.told?.pass} tables`,
    formats: [
      ["Markdown", "md", () => session.ask((engine) => engine.tables(at.step, finished, "markdown"))],
      ["LaTeX", "tex", () => session.ask((engine) => engine.tables(at.step, finished, "latex"))],
    ],
  });
  return frame.facts ? [row("Tables so far", false), row("Finished tables", true)] : [];
}

function graphRows(shown: Scene): Row[] {
  const onScreen = [...document.querySelectorAll(".app :is(.canvas, .heap)")];
  return onScreen.flatMap((element) => {
    const graph = exportables.get(element);
    if (!graph) return [];
    const title = element.parentElement?.closest("[aria-label]")?.ariaLabel ?? "Graph";
    const formats: Format[] = [
      ["SVG", "svg", async () => (await graphImage(graph, shown)).svg],
      ["PNG", "png", async () => pngOf(await graphImage(graph, shown))],
      ["DOT", "dot", () => graphDot(graph, shown)],
    ];
    return { title, name: `step ${shown.frame.rank} ${title}`, formats };
  });
}

function wholeRows(shown: Scene | undefined): Row[] {
  const reading = bookmark.value?.lesson;
  const row = (title: string, name: string, format: Format) => ({ title, name, formats: [format] });
  return [
    shown && row("Trace", "trace", ["JSON", "json", () => traceJson(shown)]),
    row("Workspace, to open here again", "workspace", ["File", "passwalk", workspaceFile]),
    reading
      ? row("This lesson, to copy and change", "lesson", ["Markdown", "md", () => lessonText(reading)])
      : shown && row("A new lesson that starts here", "lesson", ["Markdown", "md", () => lessonStart(shown)]),
  ].filter((made) => made !== undefined);
}
