import { type Foreground, inspectForeground } from "./questions/foreground.ts";
import type { RecorderSpec } from "../protocol/messages.ts";
import type { TerminalState } from "../protocol/state.ts";
import { attempt, writeAll } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import { childrenOf, processInfo } from "../system/processes.ts";
import { encode } from "../system/text.ts";

/** The pane as the recorder can reach it: its input, its tty and its processes. */
export class Pane {
  constructor(
    readonly tty: string,
    readonly terminal: { spec: RecorderSpec; state: TerminalState },
  ) {}

  /** Resolves once tmux has the input, which is not yet when the program has. */
  async type(input: string | Uint8Array): Promise<void> {
    const bytes = typeof input === "string" ? encode(input) : input;
    if (bytes.length <= KIB) return writeAll(Deno.stdout, bytes);
    for (let done = 0; done < bytes.length;) done += await Deno.stdout.write(bytes.subarray(done));
  }

  /** Prints to the pane. It comes back through the pipe behind all that was printed before. */
  async print(text: string): Promise<void> {
    const tty = await Deno.open(this.tty, { write: true });
    await tty.write(encode(text)).finally(() => tty.close());
  }

  foreground(): Foreground {
    const { spec, state } = this.terminal;
    return inspectForeground(state.processes.pane.pid, this.tty, spec.ignoredEvidence);
  }

  get shellPid(): number | undefined {
    const { pane, shell } = this.terminal.state.processes;
    return shell?.pid ?? childrenOf(pane.pid)[0];
  }

  /** A job that the shell started has the foreground. */
  get hasForegroundJob(): boolean {
    const shell = processInfo(this.shellPid ?? 0);
    return shell !== undefined && shell.foreground > 0 && shell.foreground !== shell.group;
  }

  /** The shell has a child that could be printing: it is not stopped, and holds the tty. */
  get shellHasChildren(): boolean {
    return childrenOf(this.shellPid ?? 0).some((pid) =>
      /[^TZ]/.test(processInfo(pid)?.state ?? "") && [1, 2].some((fd) => {
        const target = attempt(() => Deno.readLinkSync(`/proc/${pid}/fd/${fd}`));
        return target === undefined || target === this.tty || target === "/dev/tty";
      })
    );
  }

  /** The shell itself is waiting for the tty, as far as can be told. */
  get shellIsReading(): boolean {
    const { interest, pid } = this.foreground();
    return interest !== "none" && !this.hasForegroundJob &&
      (pid ?? this.shellPid) === this.shellPid;
  }

  /** What has the foreground is known to want input. */
  get jobIsListening(): boolean {
    return !["none", "unknown"].includes(this.foreground().interest);
  }

  get shellIsBusybox(): boolean {
    return /busybox[^/]*$/.test(
      attempt(() => Deno.readLinkSync(`/proc/${this.shellPid}/exe`)) ?? "",
    );
  }

  get cwd(): string | undefined {
    return attempt(() => Deno.readLinkSync(`/proc/${this.shellPid}/cwd`));
  }
}
