/** What tmux still knows of a nested shell after a recorder has been killed. */
import { type Mark, parseMark } from "../shell/marks.ts";
import { parseCapture } from "../tmux/capture.ts";
import { askTmux } from "./screens.ts";
import type { Store } from "./store.ts";

export interface FarShell {
  /** The last mark of any nested shell, which nested.sh copies to the pane's path. */
  mark?: Mark & { kind: "far-start" | "far-end" };
  /** The text to the left of the cursor, unless a program has the whole screen. */
  beforeCursor: string;
}

export async function lookAtFarShell(store: Store): Promise<FarShell> {
  const { spec, state } = store;
  const answer = await askTmux(
    store,
    ["display", "-p", "#{cursor_x} #{cursor_y} #{alternate_on} #{pane_path}"],
    ["capture-pane", "-p", "-N"],
  ).catch(() => "");
  const [head = "", ...rows] = answer.split("\n");
  const [x, y, isFull, path = ""] = head.split(" ");
  const mark = parseMark(path.replace(/^7771;/, ""), spec.nonce);
  const row = isFull === "0" ? rows[Number(y)] ?? "" : "";
  const cells = parseCapture(row + " ".repeat(row ? state.size.columns : 0), {
    columns: Number(x),
    rows: 1,
  });
  return {
    mark: mark?.kind === "far-start" || mark?.kind === "far-end" ? mark : undefined,
    beforeCursor: cells.flat().map(({ text }) => text).join(""),
  };
}
