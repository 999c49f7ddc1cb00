/**
 * The hooks report in band, as `ESC ] 7771 ; NONCE ; KIND ; FIELDS BEL`. The nonce is the
 * terminal's own, so nothing that is merely printed, or comes from another shell, counts.
 */
export type ShellMark =
  /** The pane's wrapper has read its script. */
  | { kind: "launched" }
  | { kind: "exit"; code?: number }
  | { kind: "hello"; shell: string; pid: number }
  /** The command file with this serial begins. */
  | { kind: "start"; serial: number }
  /** The shell accepted a line. bash can say which only if it kept it in its history. */
  | { kind: "typed"; text?: string }
  | { kind: "end"; code: number }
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
  /** The shell is discarding input, up to the fence. */
  | { kind: "drain" }
  | { kind: "far-start"; serial: number; level: string }
  | { kind: "far-end"; level: string; code: number }
  /** The recorder's own, to learn when it has read all that came before. */
  | { kind: "sync"; serial: number };

function whole(field: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(field ?? "") ? Number(field) : undefined;
}

export function markText(nonce: string, body: string): string {
  return `\x1b]7771;${nonce};${body}\x07`;
}

/** Gives `undefined` for anything that is not a well-formed mark of this terminal's. */
export function parseMark(payload: string, nonce: string): ShellMark | undefined {
  const [claimed, kind, ...fields] = payload.split(";");
  if (claimed !== nonce) return undefined;
  const [first = "", second = ""] = fields;
  const number = whole(kind === "hello" || kind === "far-end" ? second : first);
  switch (kind) {
    case "launched":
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
      // A mark can't hold a newline, so the hooks spell it `%;%`.
      return { kind, text: fields.join(";").replaceAll("%;%", "\n") || undefined };
  }
  if (number === undefined) return undefined;
  switch (kind) {
    case "hello":
      return { kind, shell: first, pid: number };
    case "start":
    case "sync":
      return { kind, serial: number };
    case "end":
      return { kind, code: number };
    case "far-start":
      return { kind, serial: number, level: second };
    case "far-end":
      return { kind, level: first, code: number };
  }
  return undefined;
}
