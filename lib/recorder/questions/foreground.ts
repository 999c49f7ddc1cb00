import { shellKind } from "../../shell/kinds.ts";
import { descriptorsOf, targetOf } from "../../system/descriptors.ts";
import { tcpListeners } from "../../system/listeners.ts";
import {
  argumentsOf,
  childrenOf,
  hasProc,
  type ProcessInfo,
  processInfo,
  threadsOf,
} from "../../system/processes.ts";
import { outsidersOn } from "./outsiders.ts";
import { Pulse } from "./pulse.ts";
import { type ThreadWait, threadWait, waitByState } from "./thread_wait.ts";

/** What the terminal's foreground job is doing. */
export interface Job {
  /**
   * Its strongest interest in the tty. It `reads` if nothing else would wake the thread, and `polls`
   * if something might. It `selects` on descriptors that can't be seen. `none` is known; `unknown`
   * could not be read.
   */
  interest: "reads" | "polls" | "selects" | "unknown" | "none";
  /** That wait has a time limit, or may have one. */
  timed?: boolean;
  limitMs?: number;
  /** Whatever is printed to the tty wakes that thread too. */
  wakesOnOutput?: boolean;
  /** The tty is the only descriptor that it can be for. */
  alone?: boolean;
  /** Some thread is computing. */
  busy?: boolean;
  /** Another thread of the waiting process sleeps between rounds of work. */
  ticks?: boolean;
  /** The job has a listening socket or watches files, and some thread may be waiting on those. */
  serves?: boolean;
  /** The waiting process drives another terminal, whose programs can't be seen. */
  relays?: boolean;
  /** The waiting process has more than one thread. */
  threaded?: boolean;
  /** The waiting process has started work that is still going on, and that asks nothing. */
  supervises?: boolean;
  /** The waiting process is no part of the command, and has opened the tty by its name. */
  outsider?: boolean;
  /** The waiting process is an editor that draws into a pipe or a file. */
  drawsElsewhere?: boolean;
  /** The waiting process is a dialog that was told to ask for a password. */
  hidesInput?: boolean;
  program?: string;
}

export interface Foreground extends Job {
  /** The waiting process, and its thread as `PID/task/TID`. */
  pid?: number;
  task?: string;
  /** The tty that the job is on. */
  tty: string;
  /** Taken before the rest. */
  pulse: Pulse;
}

interface Thread extends ThreadWait {
  process: ProcessInfo;
  task: string;
}

const MOST_THREADS = 512;
const INTERESTS = ["reads", "polls", "selects", "unknown"] as const;

/** These run a command on a tty of their own making, and pass ours through to it. */
const WRAPPERS = new Set(["script", "sudo", "su", "doas", "runuser", "asciinema"]);

const DIALOGS = new Set(["whiptail", "dialog"]);
const EDITOR = /^(editor|n?vim?([.-]\w+)?|view|nano|pico|emacs.*|micro|hx|joe|mcedit)$/;

export function isEditor(program = ""): boolean {
  return EDITOR.test(program);
}

export interface Look {
  tty: string;
  /** Sources to do without: `syscall`, `wchan`, or `proc` for all of /proc. */
  ignored: string[];
  /** Something is drawn that may be a prompt, so a reader is worth looking for outside the job. */
  isDrawn?: boolean;
}

export function inspectForeground(pane: number, { tty, ignored, isDrawn }: Look): Foreground {
  const root = ignored.includes("proc") ? undefined : processInfo(pane);
  // Innermost first, and without our own wrapper, which only ever waits for its child.
  const family = root ? descendantsOf(root).reverse() : [];
  // gVisor doesn't say which group has the tty, but a process that is alone must have it.
  const group = root?.foreground === 0 && family.length === 1 ? family[0]!.group : root?.foreground;
  const members = withDetached(membersOf(family, group), { family, tty });
  const outer = inspectJob(members, { tty, ignored });
  if (outer.busy) return outer;
  if (outer.interest !== "reads" && outer.interest !== "polls" && isDrawn) {
    const outside = inspectOutside(members, { tty, ignored });
    if (outside) return outside;
  }
  const editor = members.find(({ pid, name }) => isEditor(name) && drawsElsewhere(pid, tty));
  if (editor && (editor.pid === outer.pid || !outer.pid && isAboutToListen(editor))) {
    return { ...outer, program: editor.name, drawsElsewhere: true };
  }

  const inner = family.flatMap(({ pid, parent, session, foreground }) => {
    // sudo's leader of the inner session keeps our tty as its standard input.
    const innerTty = parent === outer.pid && session === pid &&
      targetsOf(pid).find((target) => /^\/dev\/pts\/\d/.test(target) && target !== tty);
    return innerTty ? [inspectJob(membersOf(family, foreground), { tty: innerTty, ignored })] : [];
  });
  if (WRAPPERS.has(outer.program ?? "")) {
    return inner[0] && inner[0].interest !== "unknown" ? inner[0] : outer;
  }
  const innerWork = inner.length > 0 &&
    inner.every((job) => job.busy || job.interest === "none" || job.serves);
  // An editor takes commands whatever it has started.
  outer.supervises = (outer.supervises || innerWork) && !isEditor(outer.program);
  // Those jobs can change while this one is still, so this look must not be used again.
  if (inner.length > 0) outer.pulse = new Pulse([]);
  return outer;
}

function membersOf(family: ProcessInfo[], group: number | undefined): ProcessInfo[] {
  return family.filter((process) => process.group === group && !/[ZT]/.test(process.state));
}

/** `su -c` and `setsid` take a command out of the session, and leave it the tty as its input. */
function withDetached(
  members: ProcessInfo[],
  { family, tty }: { family: ProcessInfo[]; tty: string },
): ProcessInfo[] {
  const detached = family.filter((process) =>
    process.foreground < 0 && !/[ZT]/.test(process.state) && targetOf(process.pid, 0) === tty &&
    members.some(({ pid }) => isBelow(process, pid, family))
  );
  return [...detached, ...members];
}

/** A job can have another process ask for it only if it talks to one. */
function inspectOutside(members: ProcessInfo[], look: Look): Foreground | undefined {
  const client = members.find(({ pid }) => targetsOf(pid).some((to) => to.startsWith("socket:")));
  const outsiders = client ? outsidersOn(look.tty, client) : [];
  const job = inspectJob(outsiders, look);
  if (!job.busy && (job.interest === "none" || job.interest === "unknown")) return undefined;
  // An editor's server or a multiplexer's takes the tty in this way too, and asks for no secret.
  return Object.assign(job, { outsider: !isEditor(job.program) && !job.relays });
}

function drawsElsewhere(pid: number, tty: string): boolean {
  return targetOf(pid, 0) === tty && ![tty, "/dev/tty", ""].includes(targetOf(pid, 1));
}

/** vim warns that its output is no terminal, and sleeps for 2 s. An option may give it a script. */
function isAboutToListen({ pid }: ProcessInfo): boolean {
  return !argumentsOf(pid).some((word) => /^[-+]/.test(word));
}

function inspectJob(members: ProcessInfo[], { tty, ignored }: Look): Foreground {
  // `ps` shows no threads, so there a process stands for its one thread.
  const found = members.flatMap((process) =>
    hasProc()
      ? threadsOf(process.pid).map((id) => ({ process, id, task: `${process.pid}/task/${id}` }))
      : { process, id: "", task: `${process.pid}` }
  ).slice(0, MOST_THREADS);
  const pulse = new Pulse(found.map(({ task }) => task));
  if (found.length === 0) return { interest: "unknown", tty, pulse };

  const threads: Thread[] = found.map(({ process, id, task }) => (
    {
      process,
      task,
      ...id ? threadWait(id, { pid: process.pid, tty, ignored }) : waitByState(process),
    }
  ));
  const busy = threads.some(({ on }) => on === "cpu");
  const interest = INTERESTS.find((one) => threads.some((thread) => interestOf(thread) === one));
  if (!interest) return { interest: "none", busy, tty, pulse };

  const waiter = threads.find((thread) => interestOf(thread) === interest)!;
  const { process: { pid, name }, task, on, timed, limitMs, wakesOnOutput } = waiter;
  const siblings = threads.filter((thread) => thread.process.pid === pid && thread !== waiter);
  const mayServe = on !== "tty" || timed || siblings.length > 0 ||
    threads.some(({ on }) => on === "io" || on === "descriptors" || on === "unknown");
  const open = members.map((member) => member.pid === pid || mayServe ? targetsOf(member.pid) : []);
  let serves: boolean | undefined;
  return {
    interest,
    timed,
    limitMs,
    wakesOnOutput,
    alone: on === "tty" || on === "tty-or-time",
    busy,
    ticks: siblings.some(({ on }) => on === "time"),
    // The kernel takes milliseconds to list sockets, and most decisions don't come to that.
    get serves(): boolean {
      return serves ??= mayServe && hasService(open.flat());
    },
    relays: open[members.indexOf(waiter.process)]!.some((target) => target.endsWith("/ptmx")),
    supervises: threads.some((one) => isBelow(one.process, pid, members) && works(one, threads)),
    hidesInput: DIALOGS.has(name) && argumentsOf(pid).some((word) => /^--password/.test(word)),
    threaded: siblings.length > 0,
    program: name,
    pid,
    task,
    tty,
    pulse,
  };
}

/** A runtime such as Go's has a thread that sleeps even while its program waits for input. */
function works({ on, process }: Thread, threads: Thread[]): boolean {
  return on === "cpu" ||
    on === "time" && threads.filter((one) => one.process === process).length === 1;
}

function isBelow({ parent }: ProcessInfo, ancestor: number, members: ProcessInfo[]): boolean {
  const above = members.find(({ pid }) => pid === parent);
  return parent === ancestor || !!above && isBelow(above, ancestor, members);
}

function interestOf({ on, timed, process }: Thread): Job["interest"] {
  // A shell waits like this only in `read` or in its line editor.
  if (on === "tty" || on === "tty-or-time" && shellKind(process.name)) {
    return timed && !shellKind(process.name) ? "polls" : "reads";
  }
  if (on === "tty-or-io") return "polls";
  if (on === "tty-or-time" || on === "descriptors") return "selects";
  return on === "unknown" ? "unknown" : "none";
}

function descendantsOf(root: ProcessInfo): ProcessInfo[] {
  const family = [root];
  for (const { pid } of family) {
    if (family.length > MOST_THREADS) break;
    family.push(...childrenOf(pid).flatMap((child) => processInfo(child) ?? []));
  }
  return family.slice(1);
}

function targetsOf(pid: number): string[] {
  return descriptorsOf(pid).map((fd) => targetOf(pid, fd));
}

function hasService(open: string[]): boolean {
  if (open.includes("anon_inode:inotify")) return true;
  return open.some((target) => target.startsWith("socket:")) &&
    tcpListeners().some(({ inode }) => open.includes(`socket:[${inode}]`));
}
