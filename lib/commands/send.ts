import { type ArgsOf, type CommandRecord, usageError } from "./flags/record.ts";
import { prepareWait, WAIT_FLAGS } from "./flags/waiting.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";
import { withElsewhere } from "../client/reply/elsewhere.ts";
import { callOn } from "../client/reply/status.ts";
import { cursorAt, formatCursor } from "../client/read/cursor.ts";
import { readTo } from "../client/read/unread.ts";
import { withLink } from "../client/connect/link.ts";
import { deliver, loadReplying, withDelivery } from "../client/wait/deliver.ts";
import type { InputStep } from "../protocol/messages.ts";
import { MAX_INPUT_BYTES } from "../system/limits.ts";
import { byteLength } from "../system/text.ts";

export const record = {
  name: "send",
  summary: "Type text and keys into whatever is running",
  details: "Text, keys, the mouse and --enter may repeat, and go in the order given, never mixed " +
    "with another send. With a condition it also waits, counts only what follows the input, and returns all output " +
    "since: --text … --enter --done is one step of a REPL. --choose answers a menu, a toggle or a " +
    "yes-or-no question by a label, in any case, or by a part that only one label has; if it can't " +
    "be sure, it confirms nothing. Never send a secret: hand the prompt " +
    "to a person with wait --human.",
  operands: ["terminal"],
  required: 1,
  flags: ["text", "stdin", "paste", "key", "click", "scroll", "enter", "choose", ...WAIT_FLAGS],
  takesSteps: true,
  defaults: { timeout: "60s" },
  statuses: ["sent", "or a condition's"],
  examples: [
    "send py --text '6 * 7' --enter --done",
    "send app --choose react --done",
    "send web --key C-c --done",
    "send ed --text ihello --key Escape --text :wq --enter --done",
  ],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate(args: Args, context: Context): Promise<Draft> {
  const { text, paste, key: keys, click, scroll, enter, choose: labels } = args;
  let delivered = false;
  try {
    const steps = stepsOf(args);
    const types = (steps ?? text ?? keys ?? click ?? scroll ?? enter) !== undefined;
    if (labels && (types || paste)) {
      throw usageError(record, "--choose is a whole answer, with its Enter: give no other input");
    }
    if (!labels && !types) {
      throw usageError(
        record,
        "nothing to send: give --text, --stdin, --key, --click, --scroll, --enter or --choose",
      );
    }
    const wait = await prepareWait(args, context);
    return await withLink(context.home, args.terminal, (link) =>
      wait.whileArmed(async () => {
        await wait.external?.sampleBefore(context.signal);
        const watchesText = args.pattern ? true : args.settled;
        const input = { steps, text, paste, keys, click, scroll, enter, watched: watchesText };
        const position = labels
          ? await deliver(link, ["choose", { labels, watched: watchesText }], wait)
          : await deliver(link, [steps ? "sendSteps" : "send", input], wait);
        delivered = true;
        const { command: watched, batch } = position;
        const start = cursorAt(link.state, { ...position, command: watched ?? 0 });
        if (wait.conditions.length > 0) {
          const { awaitReply, TerminalWait } = await loadReplying();
          const terminal = new TerminalWait(wait, { link, origin: "send", start, watched, batch });
          const draft = await awaitReply(wait, [terminal]);
          return Object.assign(draft, { warning: position.shortfall ?? draft.warning });
        }
        link.tell("report", { text: readTo(start) });
        const cursor = formatCursor(start);
        const { name, mode } = link.state;
        const draft: Draft = {
          status: "sent",
          terminal: name,
          mode,
          cursor,
          warning: position.shortfall,
          next: [callOn(name, "peek", { since: cursor })],
        };
        return withElsewhere(draft, { links: [link], context, isLook: true });
      }));
  } catch (error) {
    throw withDelivery(error, delivered, context.signal);
  }
}

function stepsOf({ input, text, key, click, scroll }: Args): InputStep[] | undefined {
  if (!input) return undefined;
  if ((text ?? key ?? click ?? scroll) !== undefined) {
    throw usageError(record, "with input, give text, keys and the mouse as its steps");
  }
  if (input.reduce((bytes, { text = "" }) => bytes + byteLength(text), 0) > MAX_INPUT_BYTES) {
    throw usageError(record, "the texts are over the limit of 16 MiB in all");
  }
  return input.map(({ key, ...step }) => ({ ...step, keys: key }));
}
