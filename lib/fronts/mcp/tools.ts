/** Which commands are tools, and what MCP adds to their records. */
import type { ToolAnnotations } from "@modelcontextprotocol/server";
import * as kill from "../../commands/kill.ts";
import * as log from "../../commands/log.ts";
import * as ls from "../../commands/ls.ts";
import * as open from "../../commands/new.ts";
import * as note from "../../commands/note.ts";
import type { Operation } from "../../commands/operation.ts";
import * as peek from "../../commands/peek.ts";
import * as prune from "../../commands/prune.ts";
import * as resize from "../../commands/resize.ts";
import * as run from "../../commands/run.ts";
import * as send from "../../commands/send.ts";
import * as signal from "../../commands/signal.ts";
import * as wait from "../../commands/wait.ts";
import { parseDuration } from "../../commands/flags/quantities.ts";
import type { FlagName } from "../../commands/flags/table.ts";

export interface Tool extends Operation {
  annotations: ToolAnnotations;
  /** Said after the record's summary. */
  advice?: string;
  /** The arguments that get a description. The list's budget allows few, and each only once. */
  explained?: FlagName[];
  /** Arguments that it takes, but that only another tool's schema spends bytes on. */
  unlisted?: FlagName[];
}

/** Common clients give up on a call after 60 seconds. */
const LONGEST_DEFAULT = "50s";

/** These are about a process's streams and exit code, have no bound, or would make `peek` write. */
const CLI_ONLY: FlagName[] = ["raw", "check", "stdin", "follow", "cast", "svg"];

/** What a wait of its own may need, but the wait of a `run` or `send` seldom does. */
const RARE_WITH_INPUT: FlagName[] = ["interval", "notify", "quiet", "channel", "note", "human"];

// `readOnlyHint` is false unless given.
const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { destructiveHint: false, openWorldHint: false };
const REMOVES = { destructiveHint: true, openWorldHint: false };
const EXECUTES = { destructiveHint: true };

function tool({ record, operate }: Operation, more: Omit<Tool, keyof Operation>): [string, Tool] {
  const flags = record.flags.filter((name) => !CLI_ONLY.includes(name));
  const defaults = { ...record.defaults };
  if (defaults.timeout && parseDuration(defaults.timeout) > parseDuration(LONGEST_DEFAULT)) {
    defaults.timeout = LONGEST_DEFAULT;
  }
  return [toolName(record.name), { record: { ...record, flags, defaults }, operate, ...more }];
}

export function toolName(command: string): string {
  return `pairmux_${command}`;
}

export const TOOLS: ReadonlyMap<string, Tool> = new Map([
  tool(open, { annotations: EXECUTES, explained: ["program"] }),
  tool(run, {
    annotations: EXECUTES,
    advice: "cd and export last. Takes wait's conditions, such as port for a server.",
    explained: ["create", "replace", "nested", "timeout"],
    unlisted: [...RARE_WITH_INPUT, "maxJournal", "record", "redact", "noRc"],
  }),
  // A probe is any command, and a wait uses up the notes and signals that it reports.
  tool(wait, {
    annotations: EXECUTES,
    advice: "Use it in place of sleeping.",
    explained: ["since", "done", "pattern", "probe", "human"],
  }),
  tool(peek, { annotations: READS }),
  tool(send, {
    annotations: EXECUTES,
    advice: "Takes wait's conditions. Never send a secret.",
    explained: ["key", "input", "choose"],
    unlisted: [...RARE_WITH_INPUT, "port", "file", "probe", "http"],
  }),
  tool(log, {
    annotations: READS,
    advice: "next has the following page.",
    explained: ["cmd", "range", "grep"],
  }),
  tool(ls, { annotations: READS }),
  tool(kill, { annotations: REMOVES }),
  tool(resize, { annotations: ADDS, explained: ["size"] }),
  tool(note, { annotations: ADDS }),
  // Draining forgets a signal.
  tool(signal, { annotations: REMOVES }),
  tool(prune, { annotations: REMOVES }),
]);
