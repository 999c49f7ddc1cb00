import type { ArgsOf, CommandRecord } from "../../commands/flags/record.ts";
import { lastExitCode, statusOf, type TerminalState } from "../../protocol/state.ts";
import { commandLine } from "../../commands/flags/command_line.ts";
import { statusLine } from "../../client/reply/prose.ts";
import { present } from "../../client/reply/reply.ts";
import { callOn } from "../../client/reply/status.ts";
import { badArgs, PairmuxError } from "../../system/errors.ts";
import type { Home } from "../../client/connect/home.ts";
import { join } from "../../client/lifecycle/join.ts";
import { withLink } from "../../client/connect/link.ts";
import { observeAll } from "../../client/connect/observe.ts";
import type { ProgramContext } from "./registry.ts";
import { print } from "./stdio.ts";
import { requireTty, untilSignalled } from "./tty.ts";

export const record = {
  name: "attach",
  summary: "Join a terminal in person",
  details: "Ctrl-Q leaves, and the terminal goes on. It works inside your own tmux too. The " +
    "terminal keeps its size, and a smaller window shows the part with the cursor. With no name " +
    "it is the only live terminal, or the only one that is awaiting input.",
  operands: ["terminal"],
  required: 0,
  flags: ["readOnly"],
  statuses: ["idle", "running", "awaiting-input", "dead"],
  examples: ["attach build", "attach", "attach web --read-only"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

const LISTED = 20;

export async function perform(
  { terminal, readOnly }: Args,
  { home, json }: ProgramContext,
): Promise<number> {
  const name = terminal ?? await obviousTerminal(home);
  const observe = (): Promise<TerminalState> => withLink(home, name, (link) => link.refresh());
  const state = await observe();
  if (state.phase !== "dead") requireTty("attach", callOn(name, "peek", { screen: true }));
  return await untilSignalled(async (signal) => {
    await join(home, { state, readOnly, signal });
    const left = await observe();
    const draft = { status: statusOf(left), terminal: name, exit_code: lastExitCode(left) };
    const reply = present(draft, commandLine);
    print((json ? JSON.stringify(reply) : statusLine(reply)) + "\n");
  });
}

async function obviousTerminal(home: Home): Promise<string> {
  const { inside } = home;
  const others = (await observeAll(home, { everywhere: true })).filter(({ name, phase }) =>
    phase !== "dead" && name !== inside
  );
  const here = home.terminalNames(false);
  const local = others.filter(({ name }) => here.includes(name));
  const live = local.length > 0 ? local : others.filter(({ name }) => home.names.isInReach(name));
  const asking = live.filter(({ prompt }) => prompt);
  const secret = asking.filter(({ prompt }) => prompt!.kind === "secret");
  const only = [live, asking, secret].find((states) => states.length === 1);
  if (only) return only[0]!.name;
  if (live.length === 0) {
    const message = `there is no ${inside ? "other " : ""}live terminal to attach to`;
    throw new PairmuxError("E_NO_TERMINAL", message, {
      command: "ls",
      args: { everywhere: others.length > 0 },
    });
  }
  const ranked = [...new Set([...asking, ...live])];
  const listed = ranked.slice(0, LISTED).map((state) => `${state.name} (${statusOf(state)})`);
  const more = ranked.length > LISTED ? ` and ${ranked.length - LISTED} more` : "";
  throw badArgs(
    `attach needs a terminal's name: ${listed.join(", ")}${more}`,
    callOn(ranked[0]!.name, "attach"),
  );
}
