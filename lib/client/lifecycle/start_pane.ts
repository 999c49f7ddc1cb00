import type { RecorderSpec } from "../../protocol/messages.ts";
import { OWN_PANE } from "../../tmux/pane.ts";
import { runStarting, shellWords } from "../../tmux/server.ts";

/**
 * Starts a terminal's own tmux server, with its pane and the pipe to its recorder. All three are
 * thus the caller's descendants, and have its limits, niceness, groups and namespaces.
 */
export async function startPane(
  { spec, variables, signal }: {
    spec: RecorderSpec;
    variables: Record<string, string>;
    signal: AbortSignal;
  },
): Promise<void> {
  const { name, runDir, size } = spec;
  const pane = ["-t", OWN_PANE];
  const dimensions = ["-x", `${size.columns}`, "-y", `${size.rows}`];
  const script = shellWords([`${runDir}/supervise`]).replaceAll("%", "%%");
  // tmux won't have a dot in a session's name.
  const session = name.replaceAll(".", ",");
  // tmux runs the whole list before it reads the pane, so no output can get ahead of the pipe.
  const commands = [
    ["new-session", "-d", "-s", session, ...dimensions, "/bin/sh", `${runDir}/launch`],
    ["pipe-pane", "-IO", ...pane, `exec /bin/sh ${script} #{pane_pid} #{pane_tty}`],
    // This also fixes the size, so that a person's window doesn't change it.
    ["resize-window", ...pane, ...dimensions],
    ["set", ...pane, "@pairmux-name", name],
  ];
  await runStarting(spec, {
    configuration: `${runDir}/tmux.conf`,
    commands,
    variables,
    program: spec.tmux[0],
    signal,
  });
}
