/** tmux won't have a dot in a session's name, and no terminal's name has a comma. */
export function sessionName(terminal: string): string {
  return terminal.replaceAll(".", ",");
}

/** Without the `=`, tmux would take `web-1` for `web-10`. */
export function sessionTarget(terminal: string): string {
  return `=${sessionName(terminal)}`;
}

/** The terminal's own pane, even if someone has opened more windows or panes in its session. */
export function paneTarget(terminal: string): string {
  return `${sessionTarget(terminal)}:{start}.{top-left}`;
}

/** The command is abbreviated, because our server has its full name aliased to a refusal. */
export function killSession(terminal: string): string[] {
  return ["kill-sess", "-t", sessionTarget(terminal)];
}

/** Keeps text as text where tmux expands formats. */
export function escapeFormats(text: string): string {
  return text.replaceAll("#", "##");
}
