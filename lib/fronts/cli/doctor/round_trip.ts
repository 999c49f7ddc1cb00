import * as create from "../../../commands/new.ts";
import type { Operation } from "../../../commands/operation.ts";
import * as run from "../../../commands/run.ts";
import { resolveArgs } from "../../../commands/flags/record.ts";
import type { Given } from "../../../commands/flags/table.ts";
import { stty } from "../../../system/tty_modes.ts";
import type { TerminalState } from "../../../protocol/state.ts";
import type { Context } from "../../../client/reply/context.ts";
import type { Draft } from "../../../client/reply/reply.ts";
import { PairmuxError } from "../../../system/errors.ts";
import { readProc } from "../../../system/processes.ts";
import { randomId } from "../../../system/text.ts";
import { poll, within } from "../../../system/time.ts";
import type { Home } from "../../../client/connect/home.ts";
import { requireState, storedStates } from "../../../client/connect/stored_state.ts";
import { terminate } from "../../../client/lifecycle/terminate.ts";
import { findPane } from "../../../tmux/pane.ts";
import { findServer } from "../../../tmux/server.ts";
import { type Check, examine, type Finding, type Verdict } from "./finding.ts";
import { withScratchHome } from "./scratch_home.ts";

const NAME = "doctor";
const EXIT_CODE = 7;
const SERVER_EXIT_MS = 1000;

/** Opens a terminal as `new` would, runs a command, and sees what can be read of its shell. */
export async function checkRoundTrip(context: Context): Promise<Finding[]> {
  const evidence: Finding[] = [];
  const check: Check = ({ home }, signal) =>
    withScratchHome(home, async (home) => {
      try {
        const verdict = await roundTrip(home, signal);
        if (verdict.result === "ok") {
          evidence.push({
            name: "prompt evidence",
            ...await evidenceOf(requireState(home, NAME), signal),
          });
        }
        return verdict;
      } finally {
        await terminate(home, storedStates(home));
        await within(SERVER_EXIT_MS, (signal) => poll(() => !findServer(home), { signal }));
      }
    });
  return [await examine("round trip", check, context), ...evidence];
}

async function roundTrip(home: Home, signal: AbortSignal): Promise<Verdict> {
  const call = ({ record, operate }: Operation, given: Given): Promise<Draft> =>
    operate(resolveArgs(record, given, String), { home, signal, given });
  const rcFault = (detail: string): Verdict => ({
    result: "failed",
    detail,
    code: "E_BUSY",
    fix: "mend the shell's rc file, or pass --no-rc to new",
  });
  const startedAt = Date.now();
  let opened: Draft;
  try {
    opened = await call(create, { name: NAME, cwd: "/", timeout: "8s" });
  } catch (error) {
    if (error instanceof PairmuxError && error.code === "E_DEAD") return rcFault(error.message);
    throw error;
  }
  if (opened.prompt) return rcFault(`the shell's rc file asks: ${opened.prompt.text}`);
  if (opened.status !== "created") return rcFault("the shell did not reach its prompt in 8s");

  const openedAt = Date.now();
  const word = randomId(8);
  const command = `/bin/sh -c 'echo ${word}; exit ${EXIT_CODE}'`;
  const { status, exit_code, output = "" } = await call(run, {
    terminal: NAME,
    command,
    timeout: "5s",
  });
  if (exit_code !== EXIT_CODE || output !== word) {
    return rcFault(`${command} gave ${JSON.stringify({ status, exit_code, output })}`);
  }
  const detail = `opened in ${openedAt - startedAt} ms, ran in ${Date.now() - openedAt} ms`;
  return { result: "ok", detail };
}

async function evidenceOf(state: TerminalState, signal: AbortSignal): Promise<Verdict> {
  const { pid } = state.processes.shell ?? state.processes.pane;
  const pane = await findPane(state, { signal });
  const ignored = Deno.env.get("PAIRMUX_IGNORE_EVIDENCE")?.split(",") ?? [];
  const readable = (file: string): boolean =>
    !ignored.includes(file) && !ignored.includes("proc") &&
    readProc(`${pid}/${file}`) !== undefined;
  const sources = Object.entries({
    syscall: readable("syscall"),
    wchan: readable("wchan"),
    fdinfo: readable("fdinfo/0"),
    stty: await stty(pane?.tty ?? "", "-a") !== undefined,
  });
  const named = (wanted: boolean): string =>
    sources.filter(([, found]) => found === wanted).map(([name]) => name).join(", ");
  if (!named(false)) return { result: "ok", detail: named(true) };
  const fix = !readable("stat")
    ? "run on Linux with /proc mounted, and leave PAIRMUX_IGNORE_EVIDENCE unset"
    : named(false) === "stty"
    ? "install coreutils or busybox, for stty"
    : "allow tracing your own processes: kernel.yama.ptrace_scope=0, or CAP_SYS_PTRACE in a container";
  const detail = `${named(true) || "only wording"}; without ${
    named(false)
  }, fewer prompts are certain`;
  return { result: "warning", detail, fix };
}
