/** Puts the caller's tty on a terminal's tmux session. */
import { passableEnvironment } from "../system/environment.ts";
import { badArgs, PairmuxError } from "../system/errors.ts";
import { attempt } from "../system/files.ts";
import { decode } from "../system/text.ts";
import { within } from "../system/time.ts";
import { runTmux } from "./client.ts";
import { findPane, type FoundPane, hasClients, type Opening } from "./pane.ts";

export interface AttachOptions {
  readOnly?: boolean;
  /** Aborting it detaches. */
  signal: AbortSignal;
}

/** What nearly every terminal understands, for one that tmux has no description of. */
const COMMON_TERM = "xterm-256color";
const OTHERS_PATIENCE_MS = 1000;

/** Resolves when the person has left, or the terminal has ended. */
export async function attachClient(pane: FoundPane, options: AttachOptions): Promise<void> {
  const { TMUX: _theirOwn, ...env } = passableEnvironment();
  let complaint = await runClient(pane, { ...options, env });
  if (/terminal|terminfo/.test(complaint)) {
    complaint = await runClient(pane, { ...options, env: { ...env, TERM: COMMON_TERM } });
  }
  if (complaint) throw new PairmuxError("E_TMUX", `tmux: ${complaint}`, { command: "doctor" });
}

/** Returns why it could not attach, if it couldn't. */
async function runClient(
  { tmux: [program, ...flags], target }: FoundPane,
  { readOnly, signal, env }: AttachOptions & { env: Record<string, string> },
): Promise<string> {
  const client = new Deno.Command(program!, {
    args: [...flags, "attach", ...readOnly ? ["-r"] : [], "-t", target],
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
  { pane, inside, live }: { pane: FoundPane; inside?: Opening; live: Opening[] },
): Promise<void> {
  const watched = live.filter((other) => other === inside || hasClients(other));
  const screens = await Promise.all(watched.map((other) => screenOf(other, pane.tmux[0]!)));
  const ours = [pane, ...screens].map((screen) => screen?.tty).find(isOurTty);
  const showingUs = new Set([ours, screens[watched.indexOf(inside!)]?.tty]);
  for (const tty of showingUs) {
    const screen = screens.find((screen) => screen && screen.tty === tty);
    for (const viewer of screen?.viewers ?? []) showingUs.add(viewer);
  }
  if (showingUs.has(pane.tty)) {
    throw badArgs(`cannot attach terminal "${name}" to itself: it is showing this screen already`, {
      command: "ls",
    });
  }
}

function isOurTty(path: string | undefined): boolean {
  const [ours, other] = ["/dev/stdin", path].map((one) => attempt(() => Deno.statSync(one!)));
  // Containers number their ttys afresh, so the file system must be the same too.
  return Boolean(other && ours?.rdev === other.rdev && ours.dev === other.dev);
}

/** A terminal's tty, and the ttys that are attached to it. */
function screenOf(
  opening: Opening,
  program: string,
): Promise<{ tty: string; viewers: string[] } | undefined> {
  return within(OTHERS_PATIENCE_MS, async (signal) => {
    const pane = await findPane(opening, { signal, program });
    if (!pane) return undefined;
    const list = ["list-clients", "-t", pane.target, "-F", "#{client_tty}"];
    return { tty: pane.tty, viewers: (await runTmux(pane.tmux, [list], signal)).split("\n") };
  }).catch(() => undefined);
}
