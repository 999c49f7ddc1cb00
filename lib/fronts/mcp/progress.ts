import * as peek from "../../commands/peek.ts";
import { escapeControls } from "../../system/text.ts";
import { after } from "../../system/time.ts";
import type { Home } from "../../client/connect/home.ts";

/** `progress` is the seconds elapsed, and `message` the terminal's latest line. */
export type ReportProgress = (report: { progress: number; message?: string }) => void;

const EVERY_MS = 1000;
const LINE_BYTES = 200;

/**
 * Reports each second until the returned function is called. It peeks, because a subscription to
 * output would cost every call something, and most end before the first report.
 */
export function startProgress(
  report: ReportProgress,
  { home, terminal }: { home: Home; terminal?: string },
): () => void {
  const started = Date.now();
  let ended = false;
  const tick = async (): Promise<void> => {
    const seen = terminal === undefined ? undefined : await peek
      // Raw, or this look would use up what the reply is to tell in `elsewhere`.
      .operate({ terminal, tail: 1, maxBytes: LINE_BYTES }, { home, given: { raw: true } })
      .catch(() => undefined);
    if (ended) return;
    const progress = Math.round((Date.now() - started) / 100) / 10;
    report({ progress, message: seen?.output ? escapeControls(seen.output) : undefined });
    cancel = after(EVERY_MS, tick);
  };
  let cancel = after(EVERY_MS, tick);
  return () => {
    ended = true;
    cancel();
  };
}
