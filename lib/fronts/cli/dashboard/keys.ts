export type Action = "up" | "down" | "first" | "last" | "waiting" | "attach" | "quit";

/** By a key's character, and then by an escape sequence less its `ESC [` or `ESC O`. */
const CHARACTERS: Record<string, Action> = {
  k: "up",
  j: "down",
  g: "first",
  G: "last",
  "\t": "waiting",
  "\r": "attach",
  "\n": "attach",
  q: "quit",
  "\x03": "quit",
};
const SEQUENCES: Record<string, Action> = {
  A: "up",
  B: "down",
  H: "first",
  "1~": "first",
  F: "last",
  "4~": "last",
};

// deno-lint-ignore no-control-regex
const KEY = /\x1b[[O]([0-?]*[@-~])|(\x1b(?:[[O][0-?]{0,32})?$)|[^]/g;

/** What typed text asks for. `rest` is the start of a key, to put before the next text. */
export function parseKeys(typed: string): { actions: Action[]; rest: string } {
  const keys = [...typed.matchAll(KEY)];
  const actions = keys.flatMap(([key, sequence]) =>
    (sequence ? SEQUENCES[sequence] : CHARACTERS[key]) ?? []
  );
  return { actions, rest: keys.at(-1)?.[2] ?? "" };
}
