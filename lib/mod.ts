/**
 * pairmux as a library: the operations of the command line, with no process to start for each.
 *
 * ```ts
 * import { open } from "./mod.ts";
 *
 * await using terminal = await open();
 * const { exit_code, output } = await terminal.run("echo hello");
 * ```
 *
 * Every call takes an `AbortSignal`. Aborting ends the call, rejects with the signal's reason, and
 * leaves the command running. Errors are `PairmuxError`s; a failed command or a timeout is a reply.
 *
 * @module
 */
export { channel, type ChannelHandle, type ChannelResult } from "./fronts/library/channel.ts";
export type * from "./fronts/library/options.ts";
export { type RetryOptions, retryUntil, TimeoutError } from "./fronts/library/retry.ts";
export { find, list, type LogLines, open, Terminal, wait } from "./fronts/library/terminal.ts";
export { waitFor, type WaitForOptions } from "./fronts/library/wait_for.ts";
export type { Prompt, Status } from "./protocol/state.ts";
export type {
  CommandSummary,
  Match,
  Reopened,
  Reply,
  ReplyStatus,
  TerminalSummary,
} from "./client/reply/reply.ts";
export { type ErrorCode, type InputDelivery, PairmuxError } from "./system/errors.ts";
export type { HomeOptions } from "./client/connect/home.ts";
export type { Lost } from "./client/read/lost.ts";
