import { type CommandRecord, usageError } from "../flags/record.ts";
import { type Args, WAIT_FLAGS } from "../flags/table.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { callOn } from "../client/reply/status.ts";
import { cursorAt, formatCursor } from "../client/read/cursor.ts";
import { withLink } from "../client/connect/link.ts";
import { armed, awaitReply } from "../client/wait/await_reply.ts";
import { deliver, withVerdict } from "../client/wait/deliver.ts";
import { conditionsIn, planFor } from "../client/wait/plan.ts";
import { Scope } from "../client/wait/scope.ts";

export const record: CommandRecord = {
  name: "send",
  summary: "Type text and keys into whatever is running",
  details: "Text goes first, then keys, the mouse and Enter, never mixed with another send. With " +
    "a condition it also waits, counts only what follows the input, and returns all output " +
    "since: --text … --enter --done is one step of a REPL. Never send a secret: hand the prompt " +
    "to a person with wait --human.",
  operands: ["terminal"],
  required: 1,
  flags: ["text", "stdin", "paste", "key", "click", "scroll", "enter", ...WAIT_FLAGS],
  defaults: { timeout: "60s" },
  statuses: ["sent", "or a condition's"],
  examples: [
    "send py --text '6 * 7' --enter --done",
    "send web --key C-c --done",
    "send ed --key Escape --key : --key q --enter",
  ],
};

export async function operate(args: Args, context: Context): Promise<Draft> {
  const deadline = Date.now() + args.timeout!;
  const { text, paste, key: keys, click, scroll, enter } = args;
  let delivered = false;
  try {
    if ((text ?? keys ?? click ?? scroll ?? enter) === undefined) {
      throw usageError(
        record,
        "nothing to send: give --text, --stdin, --key, --click, --scroll or --enter",
      );
    }
    const waits = conditionsIn(args).length > 0;
    const waiting = { plan: await planFor(args), context, deadline };
    return await withLink(context.home, args.terminal!, (link) =>
      armed(waiting, async () => {
        await waiting.plan.outside?.sampleBefore(context.signal);
        const input = { text, paste, keys, click, scroll, enter, watched: args.pattern && true };
        const mark = await deliver(link, ["send", input], waits ? waiting : { context, deadline });
        delivered = true;
        const start = cursorAt(link.state, { ...mark, command: mark.command ?? 0 });
        if (waits) {
          const { command: watched, batch } = mark;
          const scope = new Scope(link, start, { origin: "send", watched, batch });
          return awaitReply([{ scope, doneId: watched }], waiting);
        }
        const cursor = formatCursor(start);
        const { name, mode } = link.state;
        return {
          status: "sent",
          terminal: name,
          mode,
          cursor,
          next: [callOn(name, "peek", { since: cursor })],
        };
      }));
  } catch (error) {
    throw withVerdict(error, delivered, context.signal);
  }
}
