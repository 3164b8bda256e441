import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { tools } from "../engine/thread";
import { digits } from "../lib/numbers";
import { reportFailure } from "../state/notice";
import { snapshot } from "../state/snapshot";
import { Dialog } from "./Dialog";

/** Chat and mail tools are known to cut links that are longer. */
const SAFE_LENGTH = 2000;

export function Share({ onClose }: { onClose: () => void }): JSX.Element {
  const link = useSignal("");
  const status = useSignal("");

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link.value);
      status.value = "Copied to the clipboard.";
    } catch {
      status.value = "Select the link and copy it.";
    }
  }

  useEffect(() => {
    const workspace = snapshot();
    tools
      .ask((engine) => engine.encodeLink(workspace))
      .then((fragment) => (link.value = new URL(`#${fragment}`, location.href).href))
      .then(copy, reportFailure);
  }, []);

  return (
    <Dialog title="Share this step" onClose={onClose}>
      <p>The link holds the program, the passes and the step. Nothing is uploaded.</p>
      <div class="share">
        <input
          aria-label="Link"
          readOnly
          value={link.value}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="button" class="primary" onClick={copy}>
          Copy
        </button>
      </div>
      <p class="hint" role="status">
        {status.value}
        {link.value.length > SAFE_LENGTH &&
          ` It has ${digits(link.value.length)} characters; some chat tools cut links this long.`}
      </p>
    </Dialog>
  );
}
