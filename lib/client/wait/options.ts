import type { PatternOptions } from "./users_pattern.ts";
import type { OutputLimits } from "../reply/output.ts";

/** What to wait for. Each has a row in the table of conditions. */
export interface ConditionOptions {
  done?: boolean;
  /** Milliseconds of quiet. */
  idle?: number;
  settled?: boolean;
  pattern?: string[];
  screenText?: string;
  screenGone?: string;
  port?: { host: string; port: number };
  http?: URL;
  file?: string;
  probe?: string;
  channel?: string;
  note?: boolean;
  human?: boolean;
}

export interface WaitOptions extends ConditionOptions, PatternOptions, OutputLimits {
  /** Milliseconds, or `Infinity`. */
  timeout: number;
  /** Milliseconds between looks at a port, URL, file or probe. */
  interval?: number;
  /** Milliseconds of quiet, for `settled`. */
  quiet?: number;
  notify?: boolean;
  /** Wait for every terminal, not the first. */
  all?: boolean;
}
