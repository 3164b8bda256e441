import { signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { reportFailure } from "../state/notice";

/** A component whose code is fetched when it is first drawn. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): (props: Props) => JSX.Element | null {
  const loaded = signal<{ Component: ComponentType<Props> } | undefined>();
  return (props) => {
    useLayoutEffect(() => {
      if (!loaded.value) load().then((Component) => (loaded.value = { Component }), reportFailure);
    }, []);
    return loaded.value ? <loaded.value.Component {...props} /> : null;
  };
}
