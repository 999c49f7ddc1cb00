import { shortLifeWarning } from "../client/connect/confinement.ts";
import type { ArgsOf, CommandRecord } from "./flags/record.ts";
import { OPEN_FLAGS } from "./flags/table.ts";
import type { TerminalState } from "../protocol/state.ts";
import { shownBy } from "../client/reply/shown.ts";
import type { Context } from "../client/reply/context.ts";
import { boundsFor, outputOf, PROGRESS_LINES } from "../client/reply/output.ts";
import type { Draft } from "../client/reply/reply.ts";
import { callOn, promptParts, runHint } from "../client/reply/status.ts";
import { PairmuxError } from "../system/errors.ts";
import { attempt } from "../system/files.ts";
import { within } from "../system/time.ts";
import { cursorAt, formatCursor } from "../client/read/cursor.ts";
import type { Claim } from "../client/connect/names.ts";
import { claimName } from "../client/connect/not_found.ts";
import type { Link } from "../client/connect/link.ts";
import { storedState } from "../client/connect/stored_state.ts";
import { type OpenOptions, openTerminal, workingDirectory } from "../client/lifecycle/open.ts";
import { withView } from "../client/read/view.ts";

export const record = {
  name: "new",
  summary: "Open a terminal",
  details: "It gets the caller's directory and environment, the user's rc files, and pagers set " +
    "to cat. The call returns once the shell is ready, or an rc file asks a question. A dead " +
    "terminal's name can be reused: its journal, line numbers, command ids and masking carry on.",
  operands: ["name"],
  required: 0,
  flags: ["name", ...OPEN_FLAGS, "program", "timeout"],
  defaults: { timeout: "30s" },
  statuses: ["created", "awaiting-input", "timeout"],
  examples: ["new --name build", "new --name py --cmd python3", "new --name ci --no-rc --env CI=1"],
} satisfies CommandRecord;

type Args = ArgsOf<typeof record>;

export interface Opening {
  setup: OpenOptions;
  context: Context;
  deadline: number;
}

/** Starting tmux and a recorder is not given up sooner, as that would leave them half made. */
const SHORTEST_START_MS = 2000;

export async function operate(args: Args, context: Context): Promise<Draft> {
  // An address may be another project's, whose commands must not start to run in this folder.
  const earlier = args.name?.includes("@") ? storedState(context.home, args.name) : undefined;
  const setup = { ...args, cwd: args.cwd ?? (earlier?.openedIn || undefined) };
  const opening = { setup, context, deadline: Date.now() + args.timeout };
  const cwd = args.cwd && workingDirectory(args.cwd);
  const link = args.name
    ? await openReady(claimName(context.home, args.name, cwd), opening)
    : await openUnnamed(opening, cwd);
  try {
    const { state } = link;
    const draft = { terminal: state.name, mode: state.mode, warning: shortLifeWarning(context) };
    if (state.phase !== "starting") {
      const next = state.program ? callOn(state.name, "wait", { done: true }) : runHint(state.name);
      return { status: "created", ...draft, next: [next] };
    }
    const { prompt, question } = state;
    if (prompt) link.tell("report", { prompt: question?.id, shown: shownBy({ prompt }, state) });
    return {
      status: state.prompt ? "awaiting-input" : "timeout",
      ...draft,
      ...withView(
        link,
        (view) => outputOf(view, view.all, { bounds: boundsFor({}, PROGRESS_LINES) }),
      ),
      cursor: formatCursor(cursorAt(state)),
      next: [callOn(state.name, "wait")],
      ...promptParts(context.home, state),
    };
  } finally {
    await link.close();
  }
}

/** Opens a terminal, and waits until it is ready, asks a question or has taken too long. */
export async function openReady(
  claim: Claim,
  { setup, context, deadline }: Opening,
): Promise<Link> {
  const link = await within(
    Math.max(SHORTEST_START_MS, deadline - Date.now()),
    (signal) => openTerminal(context.home, { ...setup, ...claim, signal }),
    context.signal,
  );
  if (!link) {
    throw new PairmuxError(
      "E_TMUX",
      "the terminal did not start in time; is the tmux server stopped?",
      {
        command: "doctor",
      },
    );
  }
  const settled = ({ phase, prompt }: TerminalState): boolean => phase !== "starting" || !!prompt;
  try {
    await link.refresh({ signal: context.signal, subscribe: "state" });
    await link.changes.until(() => settled(link.state), deadline - Date.now(), context.signal);
    if (link.dead && !link.state.program) throw diedStarting(link);
    return link;
  } catch (error) {
    await link.close();
    throw error;
  }
}

/** Opens under the first default name that this project has never used. */
async function openUnnamed(opening: Opening, cwd: string | undefined): Promise<Link> {
  const { home } = opening.context;
  for (let number = 1;; number++) {
    const claim = home.names.claim(`t${number}`, cwd);
    if (!claim || attempt(() => Deno.statSync(home.terminalFolder(claim.name)))) continue;
    try {
      return await openReady(claim, opening);
    } catch (error) {
      if (!(error instanceof PairmuxError && error.code === "E_EXISTS")) throw error;
    }
  }
}

function diedStarting(link: Link): PairmuxError {
  const bounds = { head: 0, tail: 3, maxBytes: 500 };
  const { output } = withView(link, (view) => outputOf(view, view.all, { bounds }));
  return new PairmuxError(
    "E_DEAD",
    `the shell exited as it started (code ${link.state.exitCode ?? "unknown"})${
      output ? `: ${output}` : ""
    }`,
    { command: "new", args: { name: link.name, noRc: true } },
  );
}
