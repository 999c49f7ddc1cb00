import { findProgram } from "./files.ts";
import { runProgram } from "./subprocess.ts";
import { poll, within } from "./time.ts";

export interface TtyModes {
  /** The tty gathers whole lines before the program sees them. */
  lineMode: boolean;
  echo: boolean;
  /** Ctrl-C raises a signal. */
  signals: boolean;
}

/** A busy machine can take over a second, and without the modes a secret is known only by its words. */
const STTY_PATIENCE_MS = 3000;

/** Runs `stty` on a tty. Gives `undefined` if that can't be done. */
export async function stty(tty: string, ...args: string[]): Promise<string | undefined> {
  const program = findProgram("stty", `/usr/bin:/bin:${Deno.env.get("PATH")}`);
  if (!program) return undefined;
  const command = [program, Deno.build.os === "linux" ? "-F" : "-f", tty, ...args];
  const result = await within(
    STTY_PATIENCE_MS,
    (signal) => runProgram(command, { signal, env: {} }),
  )
    .catch(() => undefined);
  return result?.success ? result.stdout : undefined;
}

/** Waits a while for the tty to have a size. tmux holds back one that closely follows another. */
export async function untilSize(
  tty: string,
  { columns, rows }: { columns: number; rows: number },
): Promise<void> {
  const wanted = `${rows} ${columns}`;
  const hasSize = async (): Promise<boolean> =>
    (await stty(tty, "size") ?? wanted).trim() === wanted;
  await within(1000, (signal) => poll(hasSize, { signal, min: 20 }));
}

export async function ttyModes(tty: string): Promise<TtyModes | undefined> {
  const settings = await stty(tty, "-a");
  const flags = settings?.split(/\s+/);
  return flags && {
    lineMode: flags.includes("icanon"),
    echo: flags.includes("echo"),
    signals: flags.includes("isig") && settings!.includes("intr = ^C"),
  };
}
