import type { OutputLimits } from "../reply/output.ts";
import type { Draft } from "../reply/reply.ts";
import { callOn } from "../reply/status.ts";
import { lostIn } from "../read/lost.ts";
import type { View } from "../read/view.ts";
import { type PatternOptions, usersPattern } from "../wait/users_pattern.ts";
import { Grep } from "./grep.ts";
import type { Selection } from "./page.ts";

export interface GrepOptions extends PatternOptions, OutputLimits {
  grep: string;
  /** Lines to show around each match. */
  context?: number;
  max?: number;
  signal?: AbortSignal;
}

export async function grepFor(view: View, options: GrepOptions): Promise<Grep> {
  return new Grep(view, {
    pattern: await usersPattern(options.grep, options),
    context: options.context ?? 0,
    max: Math.min(options.max ?? Infinity, options.head ?? Infinity),
    maxBytes: options.maxBytes ?? Infinity,
    signal: options.signal,
  });
}

/** Fills in a draft for `log --grep`. Whether a bound cut it is known once its body is read. */
export async function search(
  draft: Draft,
  { grep, selection, tail }: { grep: Grep; selection: Selection; tail?: number },
): Promise<Draft> {
  const { view, output } = grep;
  const { whole, again, command } = selection;
  const span = { ...selection.span };
  draft.lost = lostIn(view, span, command);
  const start = tail === undefined ? undefined : await grep.startOfLast(tail, span);
  if (start !== undefined) {
    span.from = view.locate({ offset: start });
    draft.truncated = { get_full: whole };
    draft.next = [again({ last: span.from.lines })];
  }
  draft.body = (async function* (): AsyncGenerator<Uint8Array> {
    try {
      yield* grep.search(span);
    } finally {
      view.close();
    }
    const line = output.stoppedAt;
    if (line === undefined) return;
    draft.truncated = { get_full: whole };
    // A line that no page can hold is skipped here, and can be read by its number.
    const stuck = output.cutShort || line === span.from.lines + 1;
    draft.next = [
      ...line + Number(stuck) <= span.to.lines ? [again({ first: line + Number(stuck) })] : [],
      ...stuck ? [callOn(view.state.name, "log", { range: `${line}:${line}` })] : [],
    ];
  })();
  return draft;
}
