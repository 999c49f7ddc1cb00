import type { Home } from "../connect/home.ts";
import type { Link } from "../connect/link.ts";

/** What a front gives an operation, besides its arguments. */
export interface Context {
  home: Home;
  /** Aborting it ends the call, and never the command that the call is about. */
  signal?: AbortSignal;
  /** The arguments as they were given, for hints that repeat them. */
  given: Record<string, unknown>;
  /** Output that no argument bounds is wanted whole. */
  complete?: boolean;
  /** The caller is a server, so a sandbox around it outlasts the call. */
  lasts?: boolean;
  /** Told of each terminal that the call waits on, to show progress. Output is then pushed. */
  onWaiting?(link: Link): void;
}
