// Browser storage, which may be refused, full or hold anything. The version in the keys shuts out other formats.

const PREFIX = "passwalk.1.";

type Area = "localStorage" | "sessionStorage";

export function read<T>(area: Area, name: string): T | undefined {
  try {
    return JSON.parse(window[area].getItem(PREFIX + name) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Removes the entry if the value is absent. Says whether it worked. */
export function write(area: Area, name: string, value: unknown): boolean {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + name);
    else window[area].setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function storedNames(area: Area): string[] {
  try {
    return Object.keys(window[area]).flatMap((key) =>
      key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
    );
  } catch {
    return [];
  }
}
