import { keyBytes } from "../../protocol/keys.ts";
import { sleep } from "../../system/time.ts";
import { notDelivered } from "../delivery/refusals.ts";
import type { PairmuxError } from "../../system/errors.ts";
import type { Follower } from "../follower.ts";
import type { Pane } from "../pane.ts";
import type { Camera } from "./camera.ts";
import type { Menu } from "./layout/menu.ts";
import { type Drawn, readScreen } from "./layout/read_screen.ts";
import { type Screen, textOf } from "./layout/rows.ts";
import { SteadyLabels } from "./steady_labels.ts";

export type Direction = 1 | -1;

export interface DriverParts {
  pane: Pane;
  follower: Pick<Follower, "shaper" | "transcript">;
  camera: Camera;
  /** Throws if no more keys may be pressed. */
  requireOpen(): Promise<void>;
  /** The command that asked has ended. */
  hasEnded(): boolean;
  /** Presses a key that may turn out to be the answer. */
  send(key: string): Promise<void>;
}

/** One look at the screen. */
export interface Sight extends Drawn {
  /** The letters and digits of each row that has some, which leaves out a pointer and a spinner. */
  rows: string[];
  /** How many lines the terminal has had printed, with those that may yet be redrawn. */
  lines: number;
}

const KEYS = { vertical: ["Up", "Down"], horizontal: ["Left", "Right"] };
const LOOK_MS = 3;
/** The quiet after which a frame is taken to be whole: on the way, and before an answer is given. */
const QUIET_MS = { step: 4, answer: 40 };
/** How long a key gets to show: where it must, where the list may simply end, and at the most. */
const PATIENCE_MS = { sure: 1500, atEdge: 200, whileBusy: 6000 };
/** A key also gets this many times as long as the slowest has taken. */
const SLOWNESS = 3;

export function menuChanged(): PairmuxError {
  return notDelivered("E_ENDED", "the menu changed while the choice was being made");
}

/** Presses one key at a time in a menu, and sees on the screen what each has done. */
export class MenuDriver {
  readonly #labels = new SteadyLabels();
  #slowestMs = 0;
  #lookedAt = Date.now();
  /** A key has had no effect, which may yet come. */
  #hasUnanswered = false;

  /** Each option's latest look: beside the selection, and then under it. */
  readonly #looks = new Map<string, (string | undefined)[]>();
  #marksAreTicks = false;
  #linesBeforeKey = 0;
  /** How many keys have had their effect. */
  steps = 0;
  readonly question: string | undefined;
  /** The latest look that showed the menu as it was expected. */
  sight: Sight;

  /** @param screen It must show a menu. */
  constructor(screen: Screen, readonly parts: DriverParts) {
    this.accept(this.sight = this.#sightOf(screen));
    this.question = this.sight.text;
  }

  get menu(): Menu {
    return this.sight.menu!;
  }

  get label(): string {
    return this.menu.labels[this.menu.selected]!;
  }

  get isTicked(): boolean {
    return !!this.menu.ticks?.[this.menu.selected];
  }

  /** How many lines the last key added. A menu that clears the screen prints each frame anew. */
  get linesPerKey(): number {
    return Math.max(0, this.sight.lines - this.#linesBeforeKey);
  }

  looksOf(label: string): (string | undefined)[] {
    return this.#looks.get(label) ?? [];
  }

  accept(sight: Sight): void {
    this.sight = sight;
    const { labels, looks, selected } = this.menu;
    labels.forEach((label, at) => {
      const [beside, under] = this.looksOf(label);
      this.#looks.set(label, at === selected ? [beside, looks?.[at]] : [looks?.[at], under]);
    });
  }

  /** From now on, an option without a tick counts as having an empty box. */
  takeMarksForTicks(): void {
    this.#marksAreTicks = true;
    this.menu.ticks ??= this.menu.marks;
  }

  /** Moves the selection by one option, and says whether it did. */
  move(direction: Direction): Promise<boolean> {
    const before = this.menu;
    return this.#press(KEYS[before.axis][direction > 0 ? 1 : 0]!, {
      isSure: before.labels[before.selected + direction] !== undefined,
      hasWorked: (after) => follows(before, after, direction),
    });
  }

  /** Ticks or clears the selected box, and says whether it did. */
  toggle(): Promise<boolean> {
    const { menu: before, label, isTicked } = this;
    return this.#press(before.tickKey!, {
      isSure: true,
      // Some go on to the next option as well.
      hasWorked: (after) =>
        (hasSameLabels(before, after) || follows(before, after, 1) || follows(before, after, -1)) &&
        after.ticks?.[after.labels.indexOf(label)] === !isTicked,
    });
  }

  /**
   * Presses a key that may do anything or nothing.
   * @returns What the screen then shows, unless the program has ended or has stopped listening.
   */
  async pressAndWatch(key: string): Promise<Sight | undefined> {
    const { pane, hasEnded, send } = this.parts;
    const wasListening = pane.foreground().interest !== "none";
    await send(key);
    const start = Date.now();
    await pane.barrier.pass();
    while (!hasEnded()) {
      await sleep(LOOK_MS);
      const waited = Date.now() - start;
      if (waited < this.#patience(false)) continue;
      const { busy, interest } = pane.foreground();
      const listens = !wasListening || interest !== "none";
      const isQuiet = Date.now() - pane.lastOutput >= QUIET_MS.answer;
      const isOverdue = waited > (busy ? PATIENCE_MS.whileBusy : this.#patience(true));
      if (isOverdue && !listens) break;
      if (!isQuiet && !isOverdue) continue;
      if (isOverdue || listens && !busy) return await this.#look();
      if (this.#lines - this.sight.lines > this.linesPerKey && !listens && !busy) break;
    }
    return undefined;
  }

  /** Returns once the program has stopped drawing, with the menu as it was last seen. */
  async requireStill(): Promise<void> {
    const { pane } = this.parts;
    const until = Date.now() + PATIENCE_MS.whileBusy;
    const quietMs = this.#hasUnanswered ? this.#patience(false) : QUIET_MS.answer;
    await pane.barrier.pass();
    while (true) {
      await this.parts.requireOpen();
      if (Date.now() > until) throw menuChanged();
      if (Date.now() - pane.lastOutput < quietMs) await sleep(LOOK_MS);
      else if (pane.lastOutput < this.#lookedAt) return;
      else {
        const sight = await this.#look();
        if (!this.#isUnchanged(sight)) throw menuChanged();
        this.accept(sight);
      }
    }
  }

  async #press(
    key: string,
    { isSure, hasWorked }: { isSure: boolean; hasWorked: (after: Menu) => boolean },
  ): Promise<boolean> {
    const { pane, follower, requireOpen } = this.parts;
    await requireOpen();
    const start = Date.now();
    const patience = this.#patience(isSure);
    const lines = this.#lines;
    await pane.type(keyBytes(key, follower.shaper.modes.applicationCursor));
    let drawn: Sight | undefined;
    while (true) {
      await sleep(LOOK_MS);
      const [now, isNew] = [Date.now(), pane.lastOutput >= this.#lookedAt];
      if (isNew && now - pane.lastOutput >= QUIET_MS.step) {
        await requireOpen();
        drawn = await this.#look();
        if (drawn.menu && drawn.text === this.question && hasWorked(drawn.menu)) {
          this.accept(drawn);
          this.#linesBeforeKey = lines;
          this.steps++;
          this.#slowestMs = Math.max(this.#slowestMs, now - start);
          return true;
        }
      } else if (now - start > patience) {
        // On a loaded machine the program may have yet to get its turn.
        const mayAnswer = isNew || pane.foreground().busy;
        if (mayAnswer && now - start < PATIENCE_MS.whileBusy) continue;
        if (isNew || drawn && !this.#isUnchanged(drawn)) throw menuChanged();
        this.#hasUnanswered = true;
        return false;
      }
    }
  }

  #patience(isSure: boolean): number {
    return Math.max(PATIENCE_MS[isSure ? "sure" : "atEdge"], SLOWNESS * this.#slowestMs);
  }

  async #look(): Promise<Sight> {
    this.#lookedAt = Date.now();
    const sight = this.#sightOf(await this.parts.camera.screen());
    const { menu } = sight;
    if (menu) menu.labels = this.#labels.of(menu.labels, this.menu.labels);
    if (menu && this.#marksAreTicks) menu.ticks ??= menu.marks;
    return sight;
  }

  #sightOf(screen: Screen): Sight {
    const rows = screen.rows.map(({ cells }) => textOf(cells).replace(/[^\p{L}\p{N}]/gu, ""));
    return { ...readScreen(screen), rows: rows.filter(Boolean), lines: this.#lines };
  }

  get #lines(): number {
    const { transcript, shaper } = this.parts.follower;
    return transcript.journal.end.lines + shaper.pending.split("\n").filter(Boolean).length;
  }

  #isUnchanged({ text, menu }: Drawn): boolean {
    return !!menu && text === this.question && hasSameLabels(this.menu, menu) &&
      menu.selected === this.menu.selected && menu.ticks?.join() === this.menu.ticks?.join();
  }
}

function hasSameLabels(before: Menu, after: Menu): boolean {
  return before.labels.length === after.labels.length && isScrolledBy(0, before, after);
}

/** Whether the options that both show are the same, if the list has moved up by so many rows. */
function isScrolledBy(rows: number, before: Menu, after: Menu): boolean {
  return after.labels.every((label, at) => label === (before.labels[at + rows] ?? label));
}

/** Whether one press of an arrow key explains the difference. */
function follows(before: Menu, after: Menu, direction: Direction): boolean {
  const count = before.labels.length;
  if (hasSameLabels(before, after)) {
    const distance = (after.selected - before.selected) * direction;
    // Further back it has wrapped around. One step back is the late effect of an earlier key.
    return distance > 0 || distance < (count > 2 ? -1 : 0);
  }
  // A disabled option is too faint to count as one, except while it is selected.
  const shared = (menu: Menu, other: Menu): Menu => ({
    ...menu,
    labels: menu.labels.filter((label, at) => at !== menu.selected || other.labels.includes(label)),
  });
  const hasMoved = before.labels[before.selected] !== after.labels[after.selected];
  if (hasMoved && hasSameLabels(shared(before, after), shared(after, before))) return true;
  for (let rows = 1 - after.labels.length; rows < count; rows++) {
    if (rows !== 0 && isScrolledBy(rows, before, after)) return true;
  }
  const turnsPage = !after.labels.some((label) => before.labels.includes(label));
  return turnsPage && before.labels[before.selected + direction] === undefined;
}
