import type { TerminalState } from "../../../protocol/state.ts";
import { commandLine } from "../../../commands/flags/command_line.ts";
import {
  DENIES_SOCKETS,
  shortLife,
  socketsAreDenied,
} from "../../../client/connect/confinement.ts";
import { askThePerson, currentSandbox } from "../../../system/sandbox.ts";
import { chooseShell } from "../../../shell/choose.ts";
import { variable } from "../../../system/environment.ts";
import { messageOf } from "../../../system/errors.ts";
import { findProgram, writePrivate } from "../../../system/files.ts";
import { KIB } from "../../../system/limits.ts";
import { isAlive, isInOurNamespace, processInfo } from "../../../system/processes.ts";
import { within } from "../../../system/time.ts";
import { DEFAULT_SOCKET, type Home } from "../../../client/connect/home.ts";
import { ask, Link } from "../../../client/connect/link.ts";
import { type Skipped, storedStates } from "../../../client/connect/stored_state.ts";
import { findTmux, requireTmuxVersion, runTmux } from "../../../tmux/client.ts";
import { findServer, serverIsUp, type ServerPlace, tmuxCommand } from "../../../tmux/server.ts";
import type { Check, Verdict } from "./finding.ts";
import { withScratchHome } from "./scratch_home.ts";

const SERVER_PATIENCE_MS = 3000;
/** About what opening a terminal takes. */
const NEEDED_ROOM = 64 * KIB;

const LOOK_FROM_OUTSIDE = "leave it running, and run doctor where the terminal was opened";

function killLine({ socket }: Home, terminals: string): string {
  const call = { command: "kill", args: { terminals } };
  return commandLine(call, socket === DEFAULT_SOCKET ? undefined : socket);
}

export const checkSandbox: Check = async (context) => {
  const sandbox = currentSandbox();
  const name = sandbox?.name ?? "a sandbox";
  const fix = askThePerson(sandbox);
  if (await socketsAreDenied()) {
    return { result: "failed", detail: `${name} ${DENIES_SOCKETS}`, code: "E_SANDBOX", fix };
  }
  const detail = shortLife(context);
  if (!detail) {
    return {
      result: "ok",
      detail: sandbox?.takesAllAlong ? `${name}, which lasts` : "none in the way",
    };
  }
  return sandbox?.isPerCall
    ? { result: "failed", detail, code: "E_SANDBOX", fix }
    : { result: "warning", detail, fix };
};

export const checkTmux: Check = async (_context, signal) => {
  const program = findTmux();
  return { result: "ok", detail: `${await requireTmuxVersion(program, signal)} at ${program}` };
};

export const checkShell: Check = () => {
  const [preferred, path] = [Deno.env.get("SHELL"), variable("PATH")];
  const { kind, command } = chooseShell(undefined, { preferred, path });
  const detail = `${command.join(" ")}, by ${kind === "sh" ? "sentinel" : "hooks"}`;
  if (!preferred || findProgram(preferred, path) === command[0]) return { result: "ok", detail };
  return {
    result: "warning",
    detail: `${detail}, as SHELL (${preferred}) is not a shell that pairmux can drive`,
    fix: "set SHELL to bash, zsh, fish or a POSIX sh, or pass --shell to new",
  };
};

export const checkStateDir: Check = ({ home }) =>
  withScratchHome(home, ({ folder, stateDir }) => {
    writePrivate(`${folder}/room`, "\n".repeat(NEEDED_ROOM));
    return { result: "ok", detail: stateDir };
  });

/** The channel server, and each live terminal's own. */
export const checkServer: Check = async ({ home }, signal) => {
  const live = storedStates(home).filter(({ phase }) => phase !== "dead");
  const verdicts = await Promise.all([
    ...live.map((state) => examineServer(state, { role: state.name, signal })),
    examineServer(home, { role: "channels", signal }),
  ]);
  const running = verdicts.flatMap((verdict) => verdict ?? []);
  const versions = [...new Set(running.map(({ detail }) => detail))].join(", ");
  return running.find(({ result }) => result === "failed") ?? {
    result: "ok",
    detail: versions ? `${running.length} running, and all answer (${versions})` : "none running",
  };
};

async function examineServer(
  place: ServerPlace,
  { role, signal }: { role: string; signal: AbortSignal },
): Promise<Verdict | undefined> {
  const failed = (fault: string, fix: string): Verdict => (
    { result: "failed", detail: `${role}: ${fault}`, code: "E_TMUX", fix }
  );
  // Commands go through the recorder, so a fault here is no reason to end a terminal.
  const fix =
    "run doctor where the terminals were opened; leave them running if their recorders answer";
  try {
    const version = await within(SERVER_PATIENCE_MS, async (signal) => {
      if (!await serverIsUp(place, signal)) return "";
      return await runTmux(tmuxCommand(place), [["display", "-p", "tmux #{version}"]], signal);
    }, signal);
    if (version === "") return undefined;
    if (version) return { result: "ok", detail: version.trim() };
  } catch (error) {
    return failed(messageOf(error), fix);
  }
  const server = findServer(place);
  return server?.state === "T"
    ? failed("it is stopped", `kill -CONT ${server.pid}`)
    : failed("it does not answer", fix);
}

export const checkRecorders: Check = async ({ home }, signal) => {
  const unreadable: Skipped[] = [];
  const troubles: { detail: string; fix: string }[] = [];
  let answered = 0;
  const hear = async (state: TerminalState): Promise<void> => {
    let link: Link | undefined;
    try {
      link = new Link(home, state.name, state);
      await ask(link, ["state", {}], signal);
      answered++;
    } catch (error) {
      if (link?.dead) return;
      const fix = link ? recorderFix(link) : "use the newer pairmux that opened it";
      troubles.push({ detail: `${state.name}: ${messageOf(error)}`, fix });
    } finally {
      await link?.close();
    }
  };
  const states = storedStates(home, { skipped: unreadable });
  await Promise.all(states.filter(({ phase }) => phase !== "dead").map(hear));
  if (troubles.length > 0) {
    const all = (key: "detail" | "fix"): string => troubles.map((one) => one[key]).join("; ");
    return { result: "failed", detail: all("detail"), code: "E_STATE", fix: all("fix") };
  }
  const detail = [
    answered === 0 ? "no live terminals" : `${answered} live, and all answer`,
    ...unreadable.map(({ name, reason }) => `${name}: ${reason}`),
  ].join("; ");
  return { result: unreadable.length > 0 ? "warning" : "ok", detail };
};

/** Only a recorder that can be seen and reached, and yet says nothing, is known to be at fault. */
function recorderFix({ home, name, state, trouble }: Link): string {
  const { recorder } = state.processes;
  if (isAlive(recorder) && processInfo(recorder.pid)?.state === "T") {
    return `kill -CONT ${recorder.pid}`;
  }
  return trouble || !isInOurNamespace(recorder) ? LOOK_FROM_OUTSIDE : killLine(home, name);
}
