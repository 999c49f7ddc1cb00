/** How a command's record becomes a type of options. */
import type { Kind } from "../../commands/flags/kinds.ts";
import type { CommandRecord } from "../../commands/flags/record.ts";
import type { FlagName, FLAGS } from "../../commands/flags/table.ts";

/** Milliseconds (`Infinity` for no deadline), or text such as `"1m30s"`. */
export type Duration = number | string;

/** Bytes, or text such as `"64M"`. */
export type ByteSize = number | string;

/** What a program passes for each kind of flag. Every other kind is a string. */
interface Inputs {
  switch: boolean;
  count: number;
  positive: number;
  steps: number;
  commandId: number | "last";
  duration: Duration;
  deadline: Duration;
  quiet: Duration;
  bytes: ByteSize;
  cap: ByteSize;
  cell: [column: number, row: number];
  address: number | string;
}

type InputOf<K extends Kind> = K extends keyof Inputs ? Inputs[K] : string;

/** These flags as options. One that repeats takes a value or a list. */
export type Options<Names extends FlagName> = {
  [Name in Names]?: (typeof FLAGS)[Name] extends { repeats: true }
    ? InputOf<(typeof FLAGS)[Name]["kind"]> | InputOf<(typeof FLAGS)[Name]["kind"]>[]
    : InputOf<(typeof FLAGS)[Name]["kind"]>;
};

/** These are about a process's streams and exit code. */
type CliOnly = "raw" | "check" | "stdin" | "cast";

/** A record's flags as options, less those that the library offers in another way. */
export type OptionsOf<R extends CommandRecord, Except extends FlagName = never> = Options<
  Exclude<R["flags"][number], CliOnly | Except>
>;
