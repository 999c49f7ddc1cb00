/** How the program in front takes its input, as far as there is evidence of it. */
import type { Modes } from "../../shape/modes.ts";
import { shellKind } from "../../shell/kinds.ts";
import { argumentsOf, readProc } from "../../system/processes.ts";
import type { TtyModes } from "../../system/tty_modes.ts";
import { isRelay } from "../questions/classify.ts";
import type { Foreground } from "../questions/foreground.ts";

/**
 * All but the last two take bytes as a stream, however they are cut up and whenever they come.
 * `keys` may take one read for one key, or a burst for a paste. So may what lies beyond a `relay`.
 */
export type Reader = "lines" | "shell" | "readline" | "repl" | "keys" | "relay";

const READLINE = /\/lib(readline|edit)[.-]/;
/** With no script to run, these read with line editors of their own. */
const INTERPRETER = /^(node(js)?|deno|python[\d.]*|sqlite3)$/;

export function takesStream(reader: Reader): boolean {
  return reader !== "keys" && reader !== "relay";
}

/** @param tty Asked only if need be, since it may cost a process. */
export async function readerOf(
  job: Foreground,
  { modes, tty }: { modes: Modes; tty: () => Promise<TtyModes | undefined> },
): Promise<Reader> {
  const relays = job.relays && !modes.alternateScreen || isRelay(job.program);
  const editor = relays || modes.alternateScreen || modes.cursorHidden ? undefined : editorOf(job);
  if (editor) return editor;
  if ((await tty())?.lineMode) return "lines";
  return relays || job.interest === "unknown" ? "relay" : "keys";
}

/** Each step of a REPL would otherwise read the same files. */
let known: { pid: number; program?: string; editor?: Reader } | undefined;

function editorOf({ pid, program }: Foreground): Reader | undefined {
  if (pid === undefined) return undefined;
  if (!known?.editor || known.pid !== pid || known.program !== program) {
    known = { pid, program, editor: shellKind(program!) ? "shell" : findEditor(pid) };
  }
  return known.editor;
}

function findEditor(pid: number): Reader | undefined {
  const [path = "", ...args] = argumentsOf(pid);
  const name = INTERPRETER.exec(path.slice(path.lastIndexOf("/") + 1))?.[0];
  // Node's map of its memory is long, and it never has readline.
  if (!name?.startsWith("node") && READLINE.test(readProc(`${pid}/maps`) ?? "")) return "readline";
  const hasScript = name !== "sqlite3" && args.some((arg) => !/^-(?![cemp])|^repl$/.test(arg));
  return name && !hasScript ? "repl" : undefined;
}
