import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { OPEN_FLAGS } from "./flags/table.ts";
import { prepareWait, WAIT_FLAGS } from "./flags/waiting.ts";
import { linkOrOpen } from "./link_or_open.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft, Reopened } from "../client/reply/reply.ts";
import { shownBy } from "../client/reply/shown.ts";
import { Link } from "../client/connect/link.ts";
import { deliver, loadReplying, withDelivery } from "../client/wait/deliver.ts";
import { conditionsIn } from "../client/wait/conditions.ts";
import { afterDoing } from "../system/errors.ts";

export const record = {
  name: "run",
  summary: "Run a command, and block until it ends, asks for input or the deadline passes",
  details:
    "The command runs in the terminal's own shell, so cd, export and functions last. Quote it" +
    " as one word, or give - to read it from standard input. At the deadline it keeps " +
    "running. With a condition such as --port, the call waits for that instead of the " +
    "command's end. The reply has the first 50 and last 200 lines, within 16 KiB. --create " +
    "takes the flags of new. A live terminal must already have those settings, and a dead one" +
    " is opened as it was.",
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
  let reopened: Reopened | undefined;
  let replaced: Draft["replaced"];
  let warning: string | undefined;
  let delivered = false;
  try {
    const command = commandText(args);
    const wait = await prepareWait(
      conditionsIn(args).length > 0 ? args : { ...args, done: true },
      context,
    );
    const { nested } = args;
    const connect = async (): Promise<Link> => {
      if (!args.create) return new Link(context.home, args.terminal);
      const found = await linkOrOpen(args.terminal, {
        setup: args,
        context,
        deadline: wait.deadline,
      });
      reopened = found.reopened ?? reopened;
      warning ??= found.warning;
      return found.link;
    };
    link = await connect();
    if (args.replace) {
      const { interrupt } = await import("../client/lifecycle/interrupt.ts");
      const { running } = await link.refresh({ signal: context.signal, subscribe: "state" });
      // Ending it would bring the command back to this machine.
      if (!nested && running.some(({ isShell }) => isShell)) {
        throw (await loadReplying()).inNestedShell(link, { command, replace: true });
      }
      const stopped = await interrupt(link, {
        nested,
        deadline: wait.deadline,
        signal: context.signal,
      });
      replaced = stopped && { cmd: stopped.id, text: stopped.text };
      // The reply tells of that end, so later input is not refused as meant for that command.
      if (stopped) link.tell("report", { shown: shownBy({ status: "idle" }, link.state) });
      if (link.dead) link = await connect();
    }
    const target = link;
    return await wait.whileArmed(async () => {
      const readyBefore = await wait.external?.sampleBefore(context.signal);
      const id = await deliver(target, ["run", { command, nested, held: readyBefore }], wait);
      delivered = true;
      const { awaitReply, TerminalWait } = await loadReplying();
      const draft = await awaitReply(wait, [TerminalWait.ofCommand(wait, { link: target, id })]);
      return Object.assign(draft, { reopened, replaced, warning: draft.warning ?? warning });
    });
  } catch (error) {
    if (context.signal?.aborted) throw error;
    throw afterDoing(withDelivery(error, delivered), { reopened, replaced });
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
