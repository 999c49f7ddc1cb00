/** Puts the caller's tty on a terminal's tmux session. */
import { targetOf } from "../system/descriptors.ts";
import { passableEnvironment } from "../system/environment.ts";
import { badArgs, PairmuxError } from "../system/errors.ts";
import { attempt } from "../system/files.ts";
import { decode } from "../system/text.ts";
import { runTmux } from "./client.ts";
import { sessionName, sessionTarget } from "./names.ts";

export interface AttachOptions {
  /** The command line that reaches the server. */
  tmux: string[];
  readOnly?: boolean;
  /** Aborting it detaches. */
  signal: AbortSignal;
}

/** What nearly every terminal understands, for one that tmux has no description of. */
const COMMON_TERM = "xterm-256color";

/** Resolves when the person has left, or the terminal has ended. */
export async function attachClient(name: string, options: AttachOptions): Promise<void> {
  const { TMUX: _theirOwn, ...env } = passableEnvironment();
  let complaint = await runClient(name, { ...options, env });
  if (/terminal|terminfo/.test(complaint)) {
    complaint = await runClient(name, { ...options, env: { ...env, TERM: COMMON_TERM } });
  }
  if (complaint) throw new PairmuxError("E_TMUX", `tmux: ${complaint}`, { command: "doctor" });
}

/** Returns why it could not attach, if it couldn't. */
async function runClient(
  name: string,
  { tmux: [program, ...flags], readOnly, signal, env }: AttachOptions & {
    env: Record<string, string>;
  },
): Promise<string> {
  const client = new Deno.Command(program!, {
    args: [...flags, "attach", ...readOnly ? ["-r"] : [], "-t", sessionTarget(name)],
    env,
    clearEnv: true,
    // tmux draws on its input's tty. Its output is only a parting line about its session.
    stdin: "inherit",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const detach = (): void => attempt(() => client.kill("SIGTERM"));
  signal.addEventListener("abort", detach);
  const { stderr } = await client.output();
  signal.removeEventListener("abort", detach);
  return decode(stderr).trim();
}

/**
 * Refuses to show a terminal on its own screen, also by way of others that are attached in turn:
 * it would redraw itself for ever. `inside` is the terminal that the caller is known to run in.
 */
export async function refuseMirror(
  name: string,
  { tmux, inside, signal }: { tmux: string[]; inside?: string; signal: AbortSignal },
): Promise<void> {
  const listing = await runTmux(tmux, [
    ["list-panes", "-a", "-F", "pane #{pane_tty} #{session_name}"],
    ["list-clients", "-F", "client #{client_tty} #{session_name}"],
  ], signal);
  const rows = listing.split("\n").map((row) => row.split(" "));
  const sessionOn = (tty?: string): string | undefined =>
    rows.find((row) => row[0] === "pane" && row[1] === tty)?.[2];
  const showingUs = new Set([sessionOn(targetOf(Deno.pid, 0)), inside && sessionName(inside)]);
  for (const shown of showingUs) {
    for (const [kind, tty, session] of rows) {
      if (kind === "client" && session === shown) showingUs.add(sessionOn(tty));
    }
  }
  if (showingUs.has(sessionName(name))) {
    throw badArgs(`cannot attach terminal "${name}" to itself: it is showing this screen already`, {
      command: "ls",
    });
  }
}
