import { assert, assertEquals } from "@std/assert";
import { dirname } from "@std/path/dirname";
import { fromFileUrl } from "@std/path/from-file-url";
import { bareName, keyIn } from "../../lib/client/connect/terminal_key.ts";
import { retryUntil } from "../../lib/mod.ts";
import { allProcesses, hasProc, processInfo } from "../../lib/system/processes.ts";
import { listFolder } from "../../lib/system/files.ts";

export const ROOT = dirname(dirname(dirname(fromFileUrl(import.meta.url))));

/** The installed program under `scripts/test`, and else the checkout's. */
export const BIN = Deno.env.get("PAIRMUX_TEST_BIN") ?? `${ROOT}/scripts/pairmux`;

const DENO_DIR = Deno.env.get("DENO_DIR") ??
  JSON.parse(
    text(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout),
  ).denoDir;

/** Set for a whole run, to test on another process table than the best one. */
const IGNORED = Deno.env.get("PAIRMUX_IGNORE_EVIDENCE");
const TABLE = Deno.env.get("PAIRMUX_PROCESS_TABLE");

/** Options for a test of something that only Linux's /proc can tell. */
export const NEEDS_PROC = { ignore: !hasProc() };

/** No call in a test may take this long. It is a guard against hangs, not a measure of speed. */
const HANG_MS = 60_000;

function text(bytes) {
  return new TextDecoder().decode(bytes);
}

/** Waits until `condition` returns something other than false, null or undefined. */
export function eventually(condition) {
  return retryUntil(condition, { timeout: 30_000, interval: 20 });
}

/** Asserts that `actual` has these fields. `undefined` asserts that one is absent. */
export function assertFields(actual, expected) {
  const picked = Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]]));
  assertEquals(picked, expected, `in ${JSON.stringify(actual).slice(0, 2000)}`);
}

/** A private HOME, state dir and working directory. Disposing of it kills its terminals. */
export class Sandbox {
  /** Always the same length, since where a line wraps after a prompt depends on it. */
  dir = `${Deno.realPathSync("/tmp")}/pmx${crypto.randomUUID().replaceAll("-", "").slice(-16)}`;
  home = `${this.dir}/home`;
  state = `${this.dir}/state`;
  work = `${this.dir}/work`;
  bin = BIN;
  /** The whole environment of each call. */
  env = {
    PATH: Deno.env.get("PATH"),
    HOME: this.home,
    SHELL: which("bash"),
    LANG: "C.UTF-8",
    PAIRMUX_STATE_DIR: this.state,
    // On macOS the rc files that tests write would otherwise give way to login files.
    ...Deno.build.os === "darwin" && { PAIRMUX_LOGIN: "0" },
    DENO_DIR,
    ...IGNORED && { PAIRMUX_IGNORE_EVIDENCE: IGNORED },
    ...TABLE && { PAIRMUX_PROCESS_TABLE: TABLE },
    ...Deno.env.has("PAIRMUX_TMUX") && { PAIRMUX_TMUX: Deno.env.get("PAIRMUX_TMUX") },
  };
  #children = new Set();

  constructor() {
    Deno.mkdirSync(this.dir, { mode: 0o700 });
    for (const folder of [this.home, this.work]) Deno.mkdirSync(folder);
  }

  /** Writes a file, relative to the working directory or as `~/name`, and returns its path. */
  write(path, content, mode = 0o644) {
    const full = path.startsWith("~/") ? this.home + path.slice(1) : `${this.work}/${path}`;
    Deno.mkdirSync(dirname(full), { recursive: true });
    Deno.writeTextFileSync(full, content, { mode });
    return full;
  }

  /** Starts any program in the sandbox. An `env` value of `undefined` unsets that variable. */
  spawn([program, ...args], { env, ...options } = {}) {
    const variables = Object.entries({ ...this.env, ...env }).filter(([, value]) =>
      value !== undefined
    );
    const child = new Deno.Command(program, {
      args: args.map(String),
      cwd: this.work,
      env: Object.fromEntries(variables),
      clearEnv: true,
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      ...options,
    }).spawn();
    this.#children.add(child);
    child.status.then(() => this.#children.delete(child));
    return child;
  }

  /** Runs any program to its end. `input` is its standard input. */
  async exec(command, { input, ...options } = {}) {
    const child = this.spawn(command, {
      stdin: input === undefined ? "null" : "piped",
      ...options,
    });
    const guard = setTimeout(() => child.kill("SIGKILL"), HANG_MS);
    const fed = input === undefined ||
      new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, signal, stdout, stderr } = await child.output();
    await fed;
    clearTimeout(guard);
    assert(signal !== "SIGKILL", `hung: ${command.join(" ").slice(0, 300)}`);
    return { code, stdout: text(stdout), stderr: text(stderr) };
  }

  /** Runs pairmux. A last argument that is an object holds `exec`'s options. */
  cli(...args) {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return this.exec([this.bin, ...args], options);
  }

  /** Runs `pairmux --json`, and returns its one reply. */
  async json(...args) {
    const { stdout, stderr } = await this.cli("--json", ...args);
    assertEquals(stderr, "");
    assert(/^[^\n]+\n$/.test(stdout), `not one line: ${stdout.slice(0, 500)}`);
    return JSON.parse(stdout);
  }

  /** Opens a terminal, which must come up ready. */
  async open(name = "t", ...flags) {
    const reply = await this.json("new", "--name", name, ...flags);
    assertFields(reply, { status: "created" });
    return reply;
  }

  /** Runs a command in the terminal `t`. */
  run(command, ...flags) {
    return this.json("run", "t", command, ...flags);
  }

  /** Runs a command that reads the tty with no prompt, until it waits. Only /proc shows that it asks. */
  async runReader(command, ...flags) {
    const reply = await this.run(command, ...flags, ...hasProc() ? [] : ["--timeout=1ms"]);
    if (hasProc()) return assertFields(reply, { status: "awaiting-input" });
    await eventually(() => {
      const { foreground } = processInfo(this.stateOf().processes.pane.pid);
      const job = allProcesses().filter(({ group }) => group === foreground);
      return job.length > 0 && job.every(({ state }) => state === "S");
    });
  }

  /** Runs a line of bash in which `pairmux` is the program, as when following a hint. */
  shell(line, options = {}) {
    const PATH = `${dirname(this.bin)}:${this.env.PATH}`;
    return this.exec(["bash", "-c", line], { ...options, env: { PATH, ...options.env } });
  }

  /** Waits until `peek` gives this status, and returns that reply. */
  untilStatus(status, name = "t") {
    return eventually(async () => {
      const reply = await this.json("peek", name);
      assertFields(reply, { status });
      return reply;
    });
  }

  /** The folder of the one terminal of this name, or else the one that it would get. */
  folderOf(name = "t") {
    const terminals = `${this.state}/default/terminals`;
    const keys = listFolder(terminals).filter((key) => key === name || bareName(key) === name);
    assert(keys.length < 2, `several terminals are called ${name}`);
    return `${terminals}/${keys[0] ?? keyIn(this.work, name)}`;
  }

  /** A terminal's state file, for tests that need its pids or paths. */
  stateOf(name = "t") {
    const file = Deno.readTextFileSync(`${this.folderOf(name)}/state.json`);
    return JSON.parse(file);
  }

  /** Runs tmux on a terminal's own server: that of a target such as `=web:`, and else `t`'s. */
  tmux(...args) {
    const name = args.map((arg) => /^=([\w-]+):/.exec(arg)?.[1]).find(Boolean);
    return this.#tmuxAt(this.stateOf(name).runDir, args);
  }

  /** Runs tmux on the server that holds channels, as plain `tmux` does in a terminal. */
  channelsTmux(...args) {
    return this.#tmuxAt(`${this.state}/default/run`, args);
  }

  #tmuxAt(runDir, args) {
    return this.exec([this.env.PAIRMUX_TMUX ?? "tmux", "-N", "-S", `${runDir}/tmux`, ...args]);
  }

  async [Symbol.asyncDispose]() {
    for (const child of [...this.#children]) {
      try {
        child.kill("SIGKILL");
      } catch {
        // It has just ended.
      }
      await child.status;
    }
    for (const { name } of exists(this.state) ? Deno.readDirSync(this.state) : []) {
      await this.cli("--socket", name, "kill", "--all", "--daemons", "--everywhere");
    }
    await eventually(() => (Deno.removeSync(this.dir, { recursive: true }), true));
  }
}

/** Whether this user can't see what a process waits for, as under Ubuntu's Yama setting. */
export function hidesSystemCalls(uid = Deno.uid()) {
  const yama = "/proc/sys/kernel/yama/ptrace_scope";
  const scope = exists(yama) ? Number(Deno.readTextFileSync(yama)) : 0;
  return /syscall/.test(IGNORED ?? "") || scope > (uid === 0 ? 2 : 0);
}

export function exists(path) {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

export function which(program) {
  return Deno.env.get("PATH").split(":").map((folder) => `${folder}/${program}`).find(exists);
}

/**
 * Declares a test that gets a sandbox. One whose `needs` (program names) are missing is skipped,
 * loudly.
 */
export function test(name, body, { needs = [], ...options } = {}) {
  const missing = needs.filter((program) => !which(program));
  if (missing.length > 0) {
    Deno.stderr.writeSync(
      new TextEncoder().encode(`SKIPPED, no ${missing.join(" or ")}: ${name}\n`),
    );
  }
  Deno.test({ name, ...options, ignore: missing.length > 0 || options.ignore }, async (steps) => {
    await using box = new Sandbox();
    await body(box, steps);
  });
}

/** A loopback port that nothing is listening on. */
export function freePort() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  return listener.addr.port;
}
