import { type Foreground, inspectForeground } from "./questions/foreground.ts";
import { writeAll } from "../system/files.ts";
import { KIB } from "../system/limits.ts";
import {
  allProcesses,
  argumentsOf,
  childrenOf,
  hasProc,
  type ProcessInfo,
  processInfo,
  processTable,
  readProcLink,
} from "../system/processes.ts";
import { readProcFile } from "../system/proc_table.ts";
import { targetOf } from "../system/descriptors.ts";
import type { Store } from "./store.ts";
import { Barrier } from "./barrier.ts";
import type { JobProbe } from "./shell_state/jobs.ts";
import type { Probe } from "./shell_state/shell.ts";
import type { IoCounts } from "./shell_state/state.ts";
import { encode } from "../system/text.ts";
import { within } from "../system/time.ts";
import { runOnPane } from "../tmux/pane.ts";

const TMUX_PATIENCE_MS = 500;

/** Tells a process from whatever it execs. */
export function imageOf(pid: number): string {
  if (!hasProc()) return argumentsOf(pid).join(" ");
  return `${processInfo(pid)?.stackStart}:${argumentsOf(pid).length}`;
}

/** The pane as the recorder can reach it: its input, its tty and its processes. */
export class Pane implements Probe, JobProbe {
  readonly barrier = new Barrier((text) => this.print(text));
  /** When it last printed. */
  lastOutput = 0;
  /** How often it has been typed at. Long input counts for several, as tmux may pass it on so. */
  writes = 0;
  /** The pid that was given out last as the shell came to its prompt. */
  pidAtPrompt: number | undefined;
  /** Resolves once the latest `findCwd` has its answer. */
  cwdFound: Promise<unknown> | undefined;

  constructor(
    readonly tty: string,
    readonly terminal: Pick<Store, "spec" | "state" | "resume">,
  ) {}

  /** Resolves once tmux has the input, which is not yet when the program has. */
  async type(input: string | Uint8Array): Promise<void> {
    const bytes = typeof input === "string" ? encode(input) : input;
    this.writes += Math.ceil(bytes.length / KIB);
    if (bytes.length <= KIB) return writeAll(Deno.stdout, bytes);
    for (let done = 0; done < bytes.length;) done += await Deno.stdout.write(bytes.subarray(done));
  }

  /** Prints to the pane. It comes back through the pipe behind all that was printed before. */
  async print(text: string): Promise<void> {
    const tty = await Deno.open(this.tty, { write: true });
    await tty.write(encode(text)).finally(() => tty.close());
  }

  foreground(isDrawn?: boolean): Foreground {
    const { spec, state } = this.terminal;
    return inspectForeground(state.processes.pane.pid, {
      tty: this.tty,
      ignored: spec.ignoredEvidence,
      isDrawn,
    });
  }

  get shellPid(): number | undefined {
    const { pane, shell } = this.terminal.state.processes;
    return shell?.pid ?? childrenOf(pane.pid)[0];
  }

  get wasReplaced(): boolean {
    return imageOf(this.shellPid ?? 0) !== this.terminal.resume.image;
  }

  get jobInForeground(): boolean {
    return this.foregroundJob() !== undefined;
  }

  foregroundJob(): number | undefined {
    const { foreground = 0, group } = processInfo(this.shellPid ?? 0) ?? {};
    return foreground > 0 && foreground !== group ? foreground : undefined;
  }

  get hasJobs(): boolean {
    return childrenOf(this.shellPid ?? 0, { ofMainThread: true }).some((pid) =>
      this.#canPrint(processInfo(pid))
    );
  }

  get othersHaveTty(): boolean {
    const ours = [this.shellPid, this.terminal.state.processes.pane.pid];
    return allProcesses().some((process) => !ours.includes(process.pid) && this.#canPrint(process));
  }

  #canPrint(process: ProcessInfo | undefined): boolean {
    if (!process || /[TZ]/.test(process.state)) return false;
    const isInSession = process.session === this.terminal.state.processes.pane.pid;
    // What has the foreground is a command, though no mark may have said so.
    if (isInSession && process.group === this.foregroundJob()) return false;
    // So is a child that came after the prompt, which may have yet to be given the foreground, and
    // whatever a prompt hook has started in the shell's own group.
    const { pidAtPrompt = Infinity } = this;
    const isNew = process.pid > pidAtPrompt && process.pid <= this.newestPid()!;
    if (isNew && [process.parent, process.group].includes(this.shellPid!)) return false;
    // Another user's descriptors can't be read.
    const ours = isInSession ? [this.tty, "/dev/tty", ""] : [this.tty];
    return [1, 2].some((fd) => ours.includes(targetOf(process.pid, fd)));
  }

  childAt(pid: number): "foreground" | "background" | undefined {
    const child = processInfo(pid);
    if (!child || child.parent !== this.shellPid) return undefined;
    return child.group === child.foreground ? "foreground" : "background";
  }

  isAlive(pid: number): boolean {
    return /[^Z]/.test(processInfo(pid)?.state ?? "");
  }

  get shellHasExited(): boolean {
    return !this.isAlive(this.shellPid ?? 0);
  }

  newestPid(): number | undefined {
    return processTable().newestPid();
  }

  /** The shell itself is waiting for the tty, as far as can be told. */
  get shellReads(): boolean {
    const { interest, pid } = this.foreground();
    return interest !== "none" && !this.jobInForeground &&
      (pid ?? this.shellPid) === this.shellPid;
  }

  /** The main thread's alone, as fish's others read and write at any time. */
  get shellIo(): IoCounts {
    const pid = this.shellPid;
    const counts = hasProc() && readProcFile(`${pid}/task/${pid}/io`) || "";
    const [, reads, writes] = /^syscr: (\d+)\nsyscw: (\d+)/m.exec(counts)?.map(Number) ?? [];
    return { reads, writes };
  }

  /** The shell is at work, is queued for the processor or is stopped. */
  get shellAwaitsTurn(): boolean {
    return /[RDT]/.test(processInfo(this.shellPid ?? 0)?.state ?? "");
  }

  /** What has the foreground is known to want input. */
  get jobIsListening(): boolean {
    return !["none", "unknown"].includes(this.foreground().interest);
  }

  get shellIsBusybox(): boolean {
    const pid = this.shellPid ?? 0;
    return /busybox[^/]*$/.test(readProcLink(`${pid}/exe`) ?? argumentsOf(pid)[0] ?? "");
  }

  /** Gives the shell's directory: at once from /proc, and else as soon as tmux has said. */
  findCwd(take: (cwd: string, isLate: boolean) => void): void {
    const cwd = readProcLink(`${this.shellPid}/cwd`);
    if (cwd !== undefined) return take(cwd, false);
    if (hasProc()) return;
    const ask = (signal: AbortSignal): Promise<string> =>
      runOnPane(this.terminal.spec, [["display", "-p", "#{pane_current_path}"]], signal);
    this.cwdFound = within(TMUX_PATIENCE_MS, ask)
      .then((line) => line?.startsWith("/") && take(line.slice(0, -1), true), () => {});
  }
}
