import { type Cell, parseCapture } from "../../tmux/capture.ts";
import type { Follower } from "../follower.ts";
import type { Redactor } from "../output/redactor.ts";
import { askTmux } from "../screens.ts";
import type { Store } from "../store.ts";
import { FRAME, parseRow, type Row, type Screen, textOf } from "./layout/rows.ts";

/** A numbered list may be longer than the screen. */
const HISTORY_ROWS = 300;
/** So much of a caption is compared, as a longer one may wrap. */
const CAPTION_CHARACTERS = 40;

/** Takes the pane's screen from tmux, with the values to redact masked. */
export class Camera {
  constructor(
    readonly store: Store,
    readonly parts: { follower: Pick<Follower, "shaper">; redactor: Redactor },
  ) {}

  async screen(): Promise<Screen> {
    const { modes } = this.parts.follower.shaper;
    const { size } = this.store.state;
    const isFull = modes.alternateScreen;
    // A program that paints every cell makes rows wrap that don't belong together.
    const joins = !isFull && !modes.applicationCursor;
    const [place = "", ...lines] = (await this.#ask([
      ["display", "-p", "#{cursor_x} #{cursor_y} #{cursor_flag}"],
      ["capture-pane", "-p", "-e", joins ? "-J" : "-N"],
    ])).split("\n");
    const drawn = parseCapture(lines.join("\n"), { ...size, columns: Infinity });
    const rows = (joins ? joinedAtEdge(drawn, size.columns) : drawn).map(parseRow);
    const [column = 0, y = 0, shows] = place.split(" ").map(Number);
    let [row, above] = [0, 0];
    for (const { cells } of rows) {
      const height = Math.max(1, Math.ceil(widthOf(cells) / size.columns));
      if (above + height > y) break;
      [row, above] = [row + 1, above + height];
    }
    const cursor = shows ? { column: column + (y - above) * size.columns, row } : undefined;
    return { rows: isFull ? rows : this.#withoutEarlier(rows), cursor, isFull };
  }

  /** The lines above the last one that has text, the nearest first. */
  async linesAbove(): Promise<string[]> {
    const text = await this.#ask([["capture-pane", "-p", "-J", "-S", `-${HISTORY_ROWS}`]]);
    return text.trimEnd().split("\n").reverse().slice(1);
  }

  /** Empties the rows down to the command's caption, since what came before it asks nothing. */
  #withoutEarlier(rows: Row[]): Row[] {
    const start = (text: string): string => text.slice(0, CAPTION_CHARACTERS).trimEnd();
    const [command] = this.store.state.running;
    const caption = command && start(`$ ${command.text}`);
    const last = rows.findLastIndex(({ cells }) => start(textOf(cells)) === caption);
    return rows.map((row, at) => at > last ? row : parseRow([]));
  }

  async #ask(commands: string[][]): Promise<string> {
    const { store, parts: { redactor } } = this;
    const masked = redactor.maskLines(await askTmux(store, ...commands));
    return store.resume.secretSentTo === undefined ? masked : redactor.maskPieces(masked);
  }
}

function widthOf(cells: Cell[]): number {
  const last = cells.at(-1);
  return last ? last.column + last.width : 0;
}

/** Some programs break a long row at the screen's edge themselves, so tmux can't join it. */
function joinedAtEdge(rows: Cell[][], columns: number): Cell[][] {
  const joined: Cell[][] = [];
  for (const row of rows) {
    const before = joined.at(-1) ?? [];
    const width = widthOf(before);
    const end = textOf(before.slice(-3));
    const isCut = width % columns === 0 && /[\p{L}\p{N}]/u.test(end) && !FRAME.test(end);
    // A row that only just fits is followed by another option, which is indented or marked.
    const goesOn = isCut && /^ ?[\p{L}\p{N}]/u.test(textOf(row.slice(0, 2)));
    if (goesOn) before.push(...row.map((cell) => ({ ...cell, column: cell.column + width })));
    else joined.push(row);
  }
  return joined;
}
