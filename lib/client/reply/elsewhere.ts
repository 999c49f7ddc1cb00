/** Tells, once, of trouble in the project's other terminals. */
import { alertFile, troubleIn } from "../../protocol/alerts.ts";
import { lastExitCode } from "../../protocol/state.ts";
import { attempt, listFolder } from "../../system/files.ts";
import { clip } from "../../system/text.ts";
import { basename, dirname } from "../../vendor/path.js";
import type { Home } from "../connect/home.ts";
import { Link } from "../connect/link.ts";
import type { Context } from "./context.ts";
import type { Draft, Elsewhere } from "./reply.ts";
import { callOn } from "./status.ts";

/** More than this wait for the next reply. */
const MOST_TOLD = 5;
const PATIENCE_MS = 200;
const LAST_LINE_BYTES = 200;
const STATUSES = { failed: "done", died: "dead", asks: "awaiting-input" } as const;

/**
 * Adds `elsewhere` to a reply about some terminals.
 *
 * @param options `isLook`: the reply reports nothing, so those terminals' own alerts stay.
 */
export async function withElsewhere(
  draft: Draft,
  { links, context, isLook }: { links: Link[]; context: Context; isLook?: boolean },
): Promise<Draft> {
  const own = links.map(({ folder }) => alertFile(folder));
  const raised = [...new Set(own.map(dirname))].flatMap((folder) =>
    (attempt(() => listFolder(folder)) ?? []).sort().map((key) => `${folder}/${key}`)
  );
  if (raised.length === 0) return draft;
  if (!isLook) raised.filter((alert) => own.includes(alert)).forEach(take);
  // A terminal that needs an address is another project's, and `--raw` has nowhere to tell.
  const ours = own.find((_, at) => !links[at]!.name.includes("@"));
  if (!ours || context.given.raw) return draft;
  const others = raised.filter((alert) => dirname(alert) === dirname(ours) && !own.includes(alert));
  if (others.length === 0) return draft;
  const found = await Promise.all(
    others.slice(0, MOST_TOLD).filter(take)
      .map((alert) => describe(context.home, basename(alert)).catch(() => undefined)),
  );
  const elsewhere = found.filter((one) => one !== undefined);
  const hints = elsewhere.map(({ terminal }) => callOn(terminal, "wait", { done: true }));
  return Object.assign(draft, { elsewhere, next: [...draft.next ?? [], ...hints] });
}

/** Of several callers, only one succeeds. */
function take(alert: string): boolean {
  return attempt(() => {
    Deno.removeSync(alert);
    return true;
  }) ?? false;
}

async function describe(home: Home, key: string): Promise<Elsewhere | undefined> {
  const link = new Link(home, home.names.nameOf(key));
  const state = await link.refresh({ patienceMs: PATIENCE_MS }).finally(() => link.close());
  const trouble = troubleIn(state);
  if (!trouble) return undefined;
  const { lastLines } = await import("../read/last_lines.ts");
  const [line] = lastLines(link, 1, trouble === "failed" ? state.last : undefined);
  return {
    terminal: link.name,
    status: STATUSES[trouble],
    exit_code: trouble === "failed" ? state.last?.exitCode : lastExitCode(state),
    last_line: line && clip(line, LAST_LINE_BYTES),
  };
}
