import { effect, signal } from "@preact/signals";
import { read, write } from "./storage";

/** Absent until the user picks one; the system's choice holds until then. */
const theme = signal(read<"light" | "dark">("localStorage", "theme"));

effect(() => {
  document.documentElement.style.colorScheme = theme.value ?? "";
});

export function toggleTheme(): void {
  const dark = theme.value ? theme.value === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.value = dark ? "light" : "dark";
  write("localStorage", "theme", theme.value);
}
