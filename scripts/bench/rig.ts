/** What every benchmark shares: a private installation, its terminals, and the clocks. */
import { dirname } from "@std/path/dirname";
import { fromFileUrl } from "@std/path/from-file-url";
import { Home } from "../../lib/client/connect/home.ts";
import { find, type Terminal } from "../../lib/mod.ts";
import { quote } from "../../lib/shell/quote.ts";
import { writeAll } from "../../lib/system/files.ts";
import { decode, encode } from "../../lib/system/text.ts";

/** One measurement beside its baseline, taken in the same run. */
export interface Row {
  work: string;
  ours: number;
  unit: "ms" | "MB" | "%" | "calls" | "tokens";
  baseline?: { name: string; value: number };
  /** The most that the ratio may be, or with no baseline, the value. */
  atMost?: number;
}

export type Benchmark = (rig: Rig) => AsyncIterable<Row>;

export const ROOT = dirname(dirname(dirname(fromFileUrl(import.meta.url))));

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function check(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`the work was not done: ${what}`);
}

export async function elapsed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Each piece of work's median time. They take turns, so that noise falls on all alike. */
export async function medians(rounds: number, works: (() => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) times[index]!.push(await elapsed(work));
  }
  return times.map(median);
}

export class Rig {
  readonly dir = Deno.makeTempDirSync({ dir: "/tmp", prefix: "pmb" });
  readonly bin = `${this.dir}/prefix/bin/pairmux`;
  /** The floor for any call of the CLI. */
  readonly emptyDeno = `${quote(Deno.execPath())} run --no-config ${this.dir}/empty.js`;
  /** A tmux server with nothing of ours in it. */
  readonly bareTmux = `tmux -u -f /dev/null -S ${this.dir}/bare`;
  readonly #realHome = Deno.env.get("HOME");

  async install(): Promise<void> {
    await this.sh(`${quote(ROOT)}/scripts/install --prefix prefix >&2; : >empty.js; mkdir home`);
    const { denoDir } = JSON.parse(await this.sh(`${quote(Deno.execPath())} info --json`));
    const variables = {
      DENO_DIR: denoDir,
      DENO_NO_UPDATE_CHECK: "1",
      HOME: `${this.dir}/home`,
      SHELL: "/bin/bash",
      PAIRMUX_STATE_DIR: `${this.dir}/state`,
      PATH: `${dirname(this.bin)}:${Deno.env.get("PATH")}`,
    };
    for (const [name, value] of Object.entries(variables)) Deno.env.set(name, value);
  }

  /** Runs a line of bash that must succeed, and returns what it printed. */
  async sh(script: string, { realHome = false }: { realHome?: boolean } = {}): Promise<string> {
    const { success, stdout, stderr } = await new Deno.Command("bash", {
      args: ["-ec", script],
      cwd: this.dir,
      env: realHome && this.#realHome ? { HOME: this.#realHome } : {},
    }).output();
    check(success, `${script.slice(0, 300)}\n${decode(stderr)}`);
    return decode(stdout);
  }

  /** The folder of a terminal of the rig's own project. */
  folderOf(name: string): string {
    return new Home({ project: this.dir }).terminalFolder(name);
  }

  /** Opens a terminal with the installed program, and returns a library handle on it. */
  async open(name: string, flags = ""): Promise<Terminal> {
    await this.sh(`pairmux new ${name} --no-rc ${flags}`);
    return await find(name, { project: this.dir });
  }

  /**
   * Each command line's median time, as a shell sees it, after a round to warm up. They take turns.
   * Output goes into a pipe, since grep stops early when it sees /dev/null.
   */
  async time(rounds: number, lines: string[], between = ":"): Promise<number[]> {
    const turns = lines.map((line) =>
      `s=$EPOCHREALTIME; ${line}; e=$EPOCHREALTIME; echo "$s $e" >&3; ${between}`
    );
    const script = `for ((round = 0; round <= ${rounds}; round++)); do\n${turns.join("\n")}\ndone`;
    const output = await this.sh(`set -o pipefail; { (set -e; ${script}) | cat >/dev/null; } 3>&1`);
    const times = output.trim().split("\n").slice(lines.length).map((line) => {
      const [start, end] = line.replaceAll(",", ".").split(" ").map(Number);
      return 1000 * (end! - start!);
    });
    return lines.map((_, index) => median(times.filter((_, at) => at % lines.length === index)));
  }

  /** Writes a file of about this many bytes, and returns how many lines it has. */
  writeLines(name: string, bytes: number, line: (index: number) => string): number {
    using file = Deno.openSync(`${this.dir}/${name}`, {
      write: true,
      create: true,
      truncate: true,
    });
    let count = 0;
    for (let written = 0; written < bytes;) {
      let text = "";
      while (text.length < 65_536) text += line(count++) + "\n";
      const batch = encode(text);
      writeAll(file, batch);
      written += batch.length;
    }
    return count;
  }

  /** Ends every terminal and forgets it. */
  async reset(): Promise<void> {
    await this.sh(
      `for set in state/*/; do [ ! -d "$set" ] || pairmux --socket "$(basename "$set")" kill --all --everywhere; done
      ${this.bareTmux} -N kill-server 2>/dev/null || :; rm -rf state`,
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.reset().finally(() => Deno.removeSync(this.dir, { recursive: true }));
  }
}
