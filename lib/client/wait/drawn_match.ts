import type { Pattern } from "../../pattern/pattern.ts";
import type { FullScreen } from "../../protocol/messages.ts";
import { Pacer } from "../../system/time.ts";
import type { Check } from "./check.ts";
import type { TerminalWait } from "./terminal_wait.ts";

/** Each look costs a tmux client, so a display that keeps redrawing is sampled. */
const LOOK_EVERY_MS = 50;
/** Panes side by side scroll apart, so a row is as many lines as it has panes. */
const BORDER = /[│┃║]/;

interface Hit {
  pattern: string;
  row: number;
  text: string;
}

/**
 * `--pattern` on a full screen, which no journal has. A line counts unless it has been there since
 * the last input or the last match.
 */
export function drawnCheck(terminal: TerminalWait, patterns: Pattern[]): Check {
  const wantsOld = /^\s*(cmd|start)\s*$/i.test(`${terminal.wait.context.given.since}`);
  let lookedAt = 0;
  let old: string[] | undefined;
  return async (state, signal) => {
    if (!state.fullScreen || state.lastActivity < lookedAt) return undefined;
    // No look is skipped at a prompt, since a later check would then end the wait.
    if (!state.prompt && !terminal.reached(lookedAt + LOOK_EVERY_MS)) return undefined;
    lookedAt = Date.now();
    const screen = await terminal.link.request("fullScreen", {}, { signal }).catch(() =>
      signal.throwIfAborted()
    );
    // Once the program has left, the screen has the command's own text.
    if (!screen || !terminal.link.state.fullScreen) return undefined;
    const search = { patterns, typed: screen.old?.typed ?? [], pacer: new Pacer(signal) };
    old ??= wantsOld ? [] : (await hitsIn(screen.old?.text ?? "", search)).map(({ text }) => text);
    const hits = await hitsIn(screen.text, search);
    for (const { pattern, row, text } of hits) {
      const at = old.indexOf(text);
      if (at < 0) return { status: "pattern-found", matched: { pattern, row, text }, text };
      old.splice(at, 1);
    }
    // A line that goes and comes back is new.
    old = hits.map(({ text }) => text);
    return undefined;
  };
}

async function hitsIn(
  screen: FullScreen["text"],
  { patterns, typed, pacer }: { patterns: Pattern[]; typed: string[]; pacer: Pacer },
): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const [at, row] of screen.split("\n").entries()) {
    const panes = BORDER.test(row) ? row.split(BORDER).map((pane) => pane.trim()) : [];
    search: for (const text of [...panes, row].filter(Boolean)) {
      const echoEnds = typed.filter((line) => text.includes(line))
        .map((line) => text.indexOf(line) + line.length);
      for (const pattern of patterns) {
        if (!await pattern.test(text, { after: Math.max(-1, ...echoEnds), pacer })) continue;
        hits.push({ pattern: pattern.source, row: at + 1, text });
        break search;
      }
    }
  }
  return hits;
}
