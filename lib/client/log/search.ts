import type { Args } from "../../flags/table.ts";
import type { Draft } from "../reply/reply.ts";
import { callOn } from "../reply/status.ts";
import { lostIn } from "../read/lost.ts";
import type { View } from "../read/view.ts";
import { usersPattern } from "../wait/patterns.ts";
import { Grep } from "./grep.ts";
import type { Selection } from "./page.ts";

export async function grepFor(view: View, args: Args, signal?: AbortSignal): Promise<Grep> {
  return new Grep(view, {
    pattern: await usersPattern(args.grep!, args),
    context: args.context ?? 0,
    max: Math.min(args.max ?? Infinity, args.head ?? Infinity),
    maxBytes: args.maxBytes ?? Infinity,
    signal,
  });
}

/** Fills in a draft for `log --grep`. Whether a bound cut it is known once its body is read. */
export async function search(
  draft: Draft,
  { grep, selection, args }: { grep: Grep; selection: Selection; args: Args },
): Promise<Draft> {
  const { view, output } = grep;
  const { whole, again, command } = selection;
  const span = { ...selection.span };
  draft.lost = lostIn(view, span, command);
  const start = args.tail === undefined ? undefined : await grep.startOfLast(args.tail, span);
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
