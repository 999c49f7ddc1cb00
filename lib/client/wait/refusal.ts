import type { Prompt } from "../../protocol/state.ts";
import { PairmuxError } from "../../system/errors.ts";
import { byteLength } from "../../system/text.ts";
import { deadError, type Link } from "../connect/link.ts";
import { withView } from "../read/view.ts";
import { boundsFor, outputOf, PROGRESS_LINES } from "../reply/output.ts";
import { callOn, choiceHint, PLACEHOLDER } from "../reply/status.ts";

/** A longer command is left for the reader to put in a hint, as it would cost more than it saves. */
const HINTED_COMMAND_BYTES = 300;

/**
 * Adds to a recorder's refusal of `run` or `send` what its caller needs next.
 * @param command The command, if it was meant for the terminal's own shell.
 */
export function explainRefusal(
  error: unknown,
  { link, command }: { link: Link; command?: string },
): unknown {
  if (!(error instanceof PairmuxError) || error === link.barrier) return error;
  const { name, state } = link;
  if (error.code === "E_DEAD") return error.with({ hint: deadError(link.state).hint });
  const asked: Prompt | undefined = error.result?.prompt;
  if (asked) {
    const hint = asked.options ? choiceHint(name) : callOn(name, "peek", { screen: true });
    return error.with({ hint });
  }
  if (error.code === "E_ENDED") return withResult(error, link);
  if (error.code !== "E_BUSY" || state.running.length === 0) {
    return error.with({ hint: callOn(name, "peek") });
  }
  // A shell doesn't end by itself, so it is no use to wait for one.
  const { isShell } = state.running.at(-1)!;
  if (command !== undefined && isShell && (state.prompt?.kind ?? "line") === "line") {
    return inNestedShell(link, { command });
  }
  return error.with({
    hint: state.prompt || isShell ? callOn(name, "peek") : callOn(name, "wait", { done: true }),
  });
}

/** The refusal of a command for the terminal's own shell, while a nested one is in front. */
export function inNestedShell(
  { name, state }: Link,
  { command, replace }: { command: string; replace?: boolean },
): PairmuxError {
  const { id, text } = state.running.findLast(({ isShell }) => isShell) ?? state.running[0]!;
  const shown = byteLength(command) > HINTED_COMMAND_BYTES ? PLACEHOLDER : command;
  return new PairmuxError(
    "E_BUSY",
    `terminal "${name}" is in the nested shell of command ${id} (${text}); run the command ` +
      "there with --nested, or leave that shell first with a --nested exit",
    callOn(name, "run", { command: shown, nested: true, replace }),
    "not-delivered",
  );
}

function withResult(error: PairmuxError, link: Link): PairmuxError {
  const id = error.result?.cmd;
  return withView(link, (view) => {
    const command = id === undefined ? undefined : view.command(id);
    if (!command) return error.with({ hint: callOn(link.name, "peek") });
    const bounds = boundsFor({}, PROGRESS_LINES);
    const { output } = outputOf(view, view.outputOf(command), { bounds, command });
    return error.with({
      reason: `${error.reason} with exit code ${command.exitCode ?? "unknown"}`,
      hint: callOn(link.name, "log", { cmd: id }),
      result: { cmd: id, exit_code: command.exitCode, output },
    });
  });
}
