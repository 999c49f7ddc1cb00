/** What a full-screen program shows, as a part of a reply. */
import type { FullScreen } from "../../protocol/messages.ts";
import { DEFAULT_INLINE_BYTES } from "../../system/limits.ts";
import { byteLength, clip } from "../../system/text.ts";
import { type Link, PATIENCE_MS } from "../connect/link.ts";
import type { Draft } from "./reply.ts";
import { callOn } from "./status.ts";

/** A run of fewer rows costs less than the words that would stand for it. */
const SHORTEST_RUN = 6;
/** Nothing, vim's tilde, or the sides of an empty box. */
const FILLER = /^[\s~|\u2500-\u259f]*$/;

interface Row {
  text: string;
  /** The last of the screen's rows that it stands for, counted from 1. */
  last: number;
}

/** Adds the screen to a reply, whose output gives way to it if both don't fit. */
export async function withScreen(
  draft: Draft,
  link: Link,
  { maxBytes = DEFAULT_INLINE_BYTES, signal }: { maxBytes?: number; signal?: AbortSignal },
): Promise<Draft> {
  const screen = await link.request("fullScreen", {}, {
    signal,
    patienceMs: PATIENCE_MS,
  }).catch(() => signal?.throwIfAborted());
  // The program may have ended meanwhile, and left the shell's screen.
  if (!screen || !link.state.fullScreen) return draft;
  if (draft.matched?.row) link.tell("report", { screen: screen.text });
  // What top draws is on the main screen, and so is its output too.
  const squeezed = (text = ""): string => text.replace(/\s/g, "");
  if (
    draft.status === "awaiting-input" && !draft.truncated &&
    squeezed(draft.output) === squeezed(screen.text)
  ) {
    draft = { ...draft, output: undefined, recut: undefined };
  }

  const cut = async (budget: number): Promise<Partial<Draft>> => {
    const printed = byteLength((draft.output ?? "") + (draft.before ?? ""));
    const { text, isWhole } = trimmed(screen, Math.max(budget - printed, Math.ceil(budget * 0.75)));
    const left = budget - byteLength(text);
    const { truncated, ...rest } = { ...draft, ...printed > left && await draft.recut?.(left) };
    const all = callOn(link.name, "peek", { screen: true, maxBytes: byteLength(screen.text) + 4 });
    return {
      ...rest,
      screen: text,
      screen_cursor: screen.cursor,
      truncated: truncated ?? (isWhole ? undefined : { get_full: all }),
      // A look would only repeat the screen.
      next: draft.next?.filter((hint) => typeof hint === "string" || hint.command !== "peek")
        .concat(truncated && !isWhole ? [all] : []),
    };
  };
  const shown = { ...draft, ...await cut(maxBytes) };
  // Its hints are left alone from here on, since others are added to them.
  shown.recut = async (less) => {
    const { output, before, cause, screen, truncated } = await cut(less);
    return { output, before, cause, screen, truncated };
  };
  return shown;
}

/** The rows around the cursor that fit, with each long run of empty rows as one line. */
function trimmed(
  { text, cursor }: FullScreen,
  maxBytes: number,
): { text: string; isWhole: boolean } {
  const rows = withoutRuns(text.split("\n"));
  const middle = rows.findIndex(({ last }) => last >= cursor.row);
  const centre = middle < 0 ? rows.length - 1 : middle;
  let [from, to] = [0, rows.length];
  const joined = (): string =>
    [
      ...from > 0 ? [`[rows 1-${rows[from - 1]!.last} left out]`] : [],
      ...rows.slice(from, to).map((row) => row.text),
    ].join("\n");
  while (to - from > 1 && byteLength(joined()) > maxBytes) {
    if (centre - from > to - 1 - centre) from++;
    else to--;
  }
  const fits = byteLength(joined()) <= maxBytes;
  return {
    text: fits ? joined() : clip(rows[from]!.text, maxBytes),
    isWhole: fits && to - from === rows.length,
  };
}

function withoutRuns(texts: string[]): Row[] {
  const rows: Row[] = [];
  for (let at = 0; at < texts.length;) {
    const text = texts[at]!;
    let end = at + 1;
    while (texts[end] === text) end++;
    const isRun = end - at >= SHORTEST_RUN && FILLER.test(text);
    rows.push(
      isRun ? { text: `[rows ${at + 1}-${end} empty]`, last: end } : { text, last: at + 1 },
    );
    at = rows.at(-1)!.last;
  }
  return rows;
}
