/** Every condition but `--done` and `--idle`. */
import type { Args } from "../../flags/table.ts";
import type { Pattern } from "../../pattern/pattern.ts";
import type { Match } from "../reply/reply.ts";
import { earlierMatch, patternCheck } from "./line_match.ts";
import { Outside } from "./outside.ts";
import { usersPattern } from "./patterns.ts";
import { humanCheck, noteCheck } from "./person.ts";
import type { Check, Scope } from "./scope.ts";
import { screenCheck } from "./screen_match.ts";
import { watchedCheck } from "./watched.ts";

export interface Conditions {
  outside?: Outside;
  /** The checks that come before a command's end. */
  leading(scope: Scope): Check[];
  watched(scope: Scope): Check;
  earlierMatch(scope: Scope, signal?: AbortSignal): Promise<Match | undefined> | undefined;
}

export async function compileConditions(
  args: Args,
  { needsOutput, hasOutside }: { needsOutput: boolean; hasOutside: boolean },
): Promise<Conditions> {
  const compile = (source: string): Promise<Pattern> => usersPattern(source, args);
  const patterns = await Promise.all(args.pattern?.map(compile) ?? []);
  const text = args.screenText === undefined ? undefined : await compile(args.screenText);
  const gone = args.screenGone === undefined ? undefined : await compile(args.screenGone);
  const onScreen = Boolean(text ?? gone);
  return {
    outside: hasOutside ? new Outside(args) : undefined,
    leading: (scope) => [
      ...patterns.length > 0 ? [patternCheck(scope, patterns)] : [],
      ...onScreen ? [screenCheck(scope, { text, gone })] : [],
      ...args.note ? [noteCheck(scope)] : [],
      ...args.human ? [noteCheck(scope, "human-done"), humanCheck(scope)] : [],
    ],
    watched: (scope) =>
      watchedCheck(scope, {
        needsOutput,
        toleratesPrompt: (kind) =>
          args.human || onScreen && (kind === "fullscreen" || kind === "pager"),
      }),
    earlierMatch: (scope, signal) =>
      patterns.length > 0 ? earlierMatch(scope, { patterns, signal }) : undefined,
  };
}
