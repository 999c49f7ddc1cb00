import { Channel } from "../client/channel/channel.ts";
import type { ArgsOf, CommandRecord } from "./flags/record.ts";
import type { Context } from "../client/reply/context.ts";
import type { Draft } from "../client/reply/reply.ts";

export const record = {
  name: "signal",
  summary: "Signal a channel",
  details: "It wakes every pairmux wait --channel and every plain tmux wait-for in a terminal. " +
    "With no waiter it is remembered, once. Channel names keep their case, as in tmux.",
  operands: ["channel"],
  required: 1,
  flags: ["drain"],
  meanings: { channel: "The channel" },
  statuses: ["signalled", "drained"],
  examples: ["signal built", "signal built --drain"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export async function operate(args: Args, context: Context): Promise<Draft> {
  const channel = new Channel(context.home, args.channel);
  const signal = context.signal ?? new AbortController().signal;
  await (args.drain ? channel.drain(signal) : channel.signal(signal));
  return { status: args.drain ? "drained" : "signalled" };
}
