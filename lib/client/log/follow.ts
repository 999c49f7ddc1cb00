import type { Draft } from "../reply/reply.ts";
import { Pacer } from "../../system/time.ts";
import type { Link } from "../connect/link.ts";
import { joinedBlocks } from "../read/long_lines.ts";
import { lostIn } from "../read/lost.ts";
import type { Span, View } from "../read/view.ts";
import type { Grep } from "./grep.ts";

export interface Following {
  link: Link;
  view: View;
  from: Span["from"];
  /** Stop after this line, or when this command ends. */
  lastLine: number;
  command?: number;
  grep?: Grep;
  signal?: AbortSignal;
}

/** Yields settled lines as they come, until the selection or the terminal ends. Closes the link. */
export async function* follow(draft: Draft, following: Following): AsyncGenerator<Uint8Array> {
  const { link, view, lastLine, grep, signal } = following;
  let { from } = following;
  const reported = new Set<string>();
  try {
    while (true) {
      const { state } = link;
      view.update(state);
      const command = following.command === undefined ? undefined : view.command(following.command);
      const end = command?.end ?? view.settled;
      const to = end.lines > lastLine ? view.locate({ lines: lastLine }) : end;
      if (to.offset > from.offset) {
        const lost = lostIn(view, { from, to }).filter((span) =>
          !reported.has(JSON.stringify(span))
        );
        for (const span of lost) reported.add(JSON.stringify(span));
        (draft.lost ??= []).push(...lost);
        if (grep) yield* grep.search({ from, to });
        const pacer = new Pacer(signal);
        const goesOn = to.lines < lastLine && state.phase !== "dead";
        const stretch = { from: from.offset, to: to.offset, goesOn };
        for (const bytes of grep ? [] : joinedBlocks(view, stretch)) {
          yield bytes;
          if (pacer.isDue) await pacer.pause();
        }
        from = to;
      }
      draft.exit_code = command ? command.exitCode : state.exitCode;
      if (command?.end || to.lines >= lastLine || grep?.output.stoppedAt !== undefined) return;
      if (state.phase === "dead") return void (draft.status = "dead");
      await link.changes.until(() => link.state !== state, Infinity, signal);
    }
  } finally {
    view.close();
    await link.close();
  }
}
