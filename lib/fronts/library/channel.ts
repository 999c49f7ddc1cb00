import * as signalOperation from "../../commands/signal.ts";
import type { HomeOptions } from "../../client/connect/home.ts";
import { call } from "./call.ts";
import type { Cancellable, Duration } from "./options.ts";
import { wait } from "./terminal.ts";

export type ChannelResult = "signalled" | "timeout" | "server-lost";

/** A tmux wait-for channel, shared with plain `tmux wait-for` in the terminals. */
export interface ChannelHandle {
  readonly name: string;
  /** Wakes every waiter. With none, the signal is remembered, once. */
  signal(options?: Cancellable): Promise<void>;
  /** Forgets a remembered signal. */
  drain(options?: Cancellable): Promise<void>;
  wait(options?: Cancellable & { timeout?: Duration }): Promise<ChannelResult>;
}

export function channel(name: string, home: HomeOptions = {}): ChannelHandle {
  const target = { ...home, channel: name };
  return {
    name,
    signal: async (options) => void await call(signalOperation, { ...options, ...target }),
    drain: async (options) =>
      void await call(signalOperation, { ...options, ...target, drain: true }),
    wait: async (options) => (await wait({ ...options, ...target })).status as ChannelResult,
  };
}
