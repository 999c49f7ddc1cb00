/**
 * The hooks report in band, as `ESC ] 7771 ; NONCE ; KIND ; FIELDS BEL`. The nonce is the
 * terminal's own, so nothing that is merely printed, or comes from another shell, counts.
 */
import { type DialectName, DIALECTS } from "./dialects.ts";

export type Mark =
  | { kind: "exit"; code?: number }
  | { kind: "hello"; dialect: DialectName; pid: number }
  /** The command file with this serial begins. */
  | { kind: "start"; serial: number }
  /** The shell accepted a line. bash can say which only if it kept it in its history. */
  | { kind: "typed"; text?: string }
  /** With `hooks`, the user's prompt hooks are still to run, and `hooks-done` follows them. */
  | { kind: "end"; code: number; hooks?: boolean }
  /** The same from a prompt setting of zsh's, which a theme can hand on to the next shell. */
  | { kind: "line-end"; code: number }
  | { kind: "hooks-done" }
  /** The first and the continuation prompt begin, and run until `ready`. */
  | { kind: "prompt"; code?: number }
  | { kind: "more" }
  | { kind: "ready" }
  /** Text for a person's eyes only, until `shown`. */
  | { kind: "aside" | "shown" }
  /** The same for the real command, which is drawn over the line that we typed. */
  | { kind: "caption" }
  /** The next newline is the prompt's own, and the rest of it comes in another write. */
  | { kind: "break" }
  /** So many characters before this, and the newline after it, are a hook's own text. */
  | { kind: "unprint"; length: number }
  /** The pid in `$!`, and what `jobs -l` prints. */
  | { kind: "jobs"; latest: number; listing: string }
  /** The shell is discarding input, up to `END_OF_INPUT`. */
  | { kind: "drain" }
  | { kind: "far-start"; serial: number; level: string }
  /** Only its copy in the pane's path has the `serial` of the command. */
  | { kind: "far-end"; level: string; code: number; serial?: number }
  /** The recorder's own, to learn when it has read all that came before. */
  | { kind: "sync"; serial: number };

/** What drain.sh reads up to. */
export const END_OF_INPUT = "\n : pairmux-end-of-input\n";

function whole(field: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(field ?? "") ? Number(field) : undefined;
}

/** A mark can't hold a newline, so the hooks spell it `%;%`. */
function linesIn(fields: string[]): string {
  return fields.join(";").replaceAll("%;%", "\n");
}

export function markText(nonce: string, body: string): string {
  return `\x1b]7771;${nonce};${body}\x07`;
}

/** Gives `undefined` for anything that is not a well-formed mark of this terminal's. */
export function parseMark(payload: string, nonce: string): Mark | undefined {
  const [claimed, kind, ...fields] = payload.split(";");
  if (claimed !== nonce) return undefined;
  const [first = "", second = ""] = fields;
  const number = whole(kind === "hello" || kind === "far-end" ? second : first);
  switch (kind) {
    case "hooks-done":
    case "more":
    case "ready":
    case "aside":
    case "shown":
    case "caption":
    case "break":
    case "drain":
      return { kind };
    case "exit":
    case "prompt":
      return { kind, code: number };
    case "typed":
      return { kind, text: linesIn(fields) || undefined };
  }
  if (number === undefined) return undefined;
  switch (kind) {
    case "hello":
      if (!Object.hasOwn(DIALECTS, first)) return undefined;
      return { kind, dialect: first as DialectName, pid: number };
    case "start":
    case "sync":
      return { kind, serial: number };
    case "end":
      return { kind, code: number, hooks: second === "hooks" || undefined };
    case "line-end":
      return { kind, code: number };
    case "unprint":
      return { kind, length: number };
    case "jobs":
      return { kind, latest: number, listing: linesIn(fields.slice(1)) };
    case "far-start":
      return { kind, serial: number, level: second };
    case "far-end":
      return { kind, level: first, code: number, serial: whole(fields[2]) };
  }
  return undefined;
}
