import type { OutputLimits } from "../reply/output.ts";
import type { CommandSummary, Draft } from "../reply/reply.ts";
import { byteLength, clip } from "../../system/text.ts";
import type { View } from "../read/view.ts";
import type { Selection } from "./page.ts";

/** `log --cmds`: the commands whose headers are in the selection. */
export function commandList(
  view: View,
  { span, whole, again, command: only }: Selection,
  options: OutputLimits & { max?: number },
): Pick<Draft, "commands" | "truncated" | "next"> {
  const { tail, maxBytes = Infinity } = options;
  const most = Math.min(options.head ?? Infinity, options.max ?? Infinity);
  let from = only?.header ?? span.from.offset;
  if (tail !== undefined && !only) {
    const [beyond] = view.journal.commands(span.to.offset);
    const last = (beyond?.id ?? Infinity) - 1;
    const firstId = (view.command(last)?.id ?? 0) - tail + 1;
    from = Math.max(from, tail === 0 ? Infinity : view.command(firstId)?.header ?? 0);
  }
  const commands: CommandSummary[] = [];
  let bytes = 0;
  for (const command of view.journal.commands(from)) {
    if (command.header >= span.to.offset && command.id !== only?.id) break;
    const summary: CommandSummary = {
      id: command.id,
      text: clip(command.text, Math.max(4, maxBytes / 2)),
      cwd: command.cwd,
      started_at: new Date(command.startedAt).toISOString(),
      duration_ms: command.durationMs,
      exit_code: command.exitCode,
      first_line: command.start.lines,
      last_line: (command.end ?? view.end).lines,
    };
    if (maxBytes < Infinity) bytes += byteLength(JSON.stringify(summary)) + 1;
    if (commands.length >= most || bytes > maxBytes && commands.length > 0) {
      return {
        commands,
        truncated: { get_full: whole },
        next: [again({ first: summary.first_line })],
      };
    }
    commands.push(summary);
  }
  return { commands };
}
