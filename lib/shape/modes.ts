/** What a program has asked of the terminal, as far as input and prompts depend on it. */
export class Modes {
  alternateScreen = false;
  cursorHidden = false;
  applicationCursor = false;
  bracketedPaste = false;
  /** The cursor has been hidden since pastes were asked for, as by an editor that draws its rows. */
  hidesCursorToDraw = false;
  /** Mode 1000, 1002 or 1003. As in tmux, resetting any of them turns the mouse off. */
  mouse = false;
  /** Mode 1006. */
  sgrMouse = false;
}

/** Whether a mode number switches to the alternate screen. */
export function isScreenMode(mode: number): boolean {
  return mode === 47 || mode === 1047 || mode === 1049;
}

/** Applies DECSET (`on`) or DECRST for one mode number. */
export function setPrivateMode(modes: Modes, mode: number, on: boolean): void {
  if (mode === 1) modes.applicationCursor = on;
  else if (mode === 25) modes.cursorHidden = !on;
  else if (isScreenMode(mode)) modes.alternateScreen = on;
  else if (mode === 1000 || mode === 1002 || mode === 1003) modes.mouse = on;
  else if (mode === 1006) modes.sgrMouse = on;
  else if (mode === 2004) modes.bracketedPaste = on;
  if (mode === 2004) modes.hidesCursorToDraw = false;
  else if (mode === 25 && !on && modes.bracketedPaste) modes.hidesCursorToDraw = true;
}
