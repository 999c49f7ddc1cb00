import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { OPEN_FLAGS } from "./flags/table.ts";
import { prepareWait, WAIT_FLAGS } from "./flags/waiting.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { badArgs, PairmuxError } from "../system/errors.ts";
import { Link } from "../client/connect/link.ts";
import { hasRecorder, storedState } from "../client/connect/stored_state.ts";
import { awaitReply } from "../client/wait/await_reply.ts";
import { deliver, withDelivery } from "../client/wait/deliver.ts";
import { conditionsIn } from "../client/wait/conditions.ts";
import { TerminalWait } from "../client/wait/terminal_wait.ts";
import type { Wait } from "../client/wait/wait.ts";

export const record = {
  name: "run",
  summary: "Run a command, and block until it ends, asks for input or the deadline passes",
  details:
    "The command runs in the terminal's own shell, so cd, export and functions last. Quote " +
    "it as one word, or give - to read it from standard input. At the deadline it keeps running. " +
    "A condition is armed before the command is typed, and ends the call in its place. The reply " +
    "has the first 50 and last 200 lines, within 64 KiB. --create takes the flags of new.",
  operands: ["terminal", "command"],
  required: 2,
  flags: ["create", "replace", "nested", ...WAIT_FLAGS, ...OPEN_FLAGS],
  defaults: { timeout: "60s" },
  statuses: ["done", "running", "awaiting-input", "dead", "or a condition's"],
  examples: [
    "run build 'make test' --create",
    "run web 'npm run dev' --port 3000",
    "run web 'npm run dev' --replace --pattern 'ready in'",
    "run build 'git rev-parse HEAD' --raw --check",
  ],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate(args: Args, context: Context): Promise<Draft> {
  let link: Link | undefined;
  let delivered = false;
  try {
    const command = commandText(args);
    const wait = await prepareWait(
      conditionsIn(args).length > 0 ? args : { ...args, done: true },
      context,
    );
    const { nested } = args;
    link = await linkFor(args, wait);
    if (args.replace) {
      const { interrupt } = await import("../client/lifecycle/interrupt.ts");
      await interrupt(link, { nested, deadline: wait.deadline, signal: context.signal });
      if (link.dead) link = await linkFor(args, wait);
    }
    const target = link;
    return await wait.whileArmed(async () => {
      const readyBefore = await wait.external?.sampleBefore(context.signal);
      const id = await deliver(target, ["run", { command, nested, held: readyBefore }], wait);
      delivered = true;
      return awaitReply(wait, [TerminalWait.ofCommand(wait, { link: target, id })]);
    });
  } catch (error) {
    throw withDelivery(error, delivered, context.signal);
  } finally {
    await link?.close();
  }
}

function commandText(args: Args): string {
  const stray = OPEN_FLAGS.find((name) => args[name] !== undefined);
  if (stray && !args.create) {
    throw usageError(record, "flags that set up a terminal, such as --cwd, need --create");
  }
  if (args.command.trim() === "") throw usageError(record, "the command is empty");
  if (args.command.includes("\0")) {
    throw usageError(record, "a shell can't take a NUL in a command");
  }
  const text = args.command.replace(/^\uFEFF/, "");
  // Where any line ends in a bare LF, a CR is data, as in a heredoc that writes a Windows file.
  const isCrlfThroughout = !/(?<!\r)\n/.test(text);
  return isCrlfThroughout ? text.replaceAll("\r\n", "\n") : text;
}

async function linkFor(args: Args, { context, deadline }: Wait): Promise<Link> {
  const { home } = context;
  const name = args.terminal;
  if (!args.create) return new Link(home, name);
  const stored = storedState(home, name);
  let link = stored && new Link(home, name, stored);
  if (link && !link.dead && !hasRecorder(link.state)) await link.refresh(context);
  if (!link || link.dead) {
    try {
      return await (await import("./new.ts")).openReady(name, { setup: args, context, deadline });
    } catch (error) {
      if (!(error instanceof PairmuxError && error.code === "E_EXISTS")) throw error;
      link = new Link(home, name);
    }
  }
  const { openedIn } = link.state;
  if (
    args.cwd &&
    (await import("../client/lifecycle/open.ts")).workingDirectory(args.cwd) !== openedIn
  ) {
    await link.close();
    throw badArgs(
      `terminal "${name}" was opened in ${openedIn}, not ${args.cwd}; use another name, or cd`,
      {
        command: "ls",
      },
    );
  }
  return link;
}
