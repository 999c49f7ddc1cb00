import { keyBytes } from "../../protocol/keys.ts";
import { sleep } from "../../system/time.ts";
import { notDelivered } from "../delivery/refusals.ts";
import type { PairmuxError } from "../../system/errors.ts";
import type { Follower } from "../follower.ts";
import type { Pane } from "../pane.ts";
import type { Camera } from "./camera.ts";
import type { Menu } from "./layout/menu.ts";
import { type Drawn, readScreen } from "./layout/read_screen.ts";
import { SteadyLabels } from "./steady_labels.ts";

export type Direction = 1 | -1;

export interface DriverParts {
  pane: Pane;
  follower: Pick<Follower, "shaper">;
  camera: Camera;
  /** Throws if no more keys may be pressed. */
  requireOpen(): Promise<void>;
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

  constructor(
    public menu: Menu,
    readonly question: string | undefined,
    readonly parts: DriverParts,
  ) {}

  get label(): string {
    return this.menu.labels[this.menu.selected]!;
  }

  get isTicked(): boolean {
    return !!this.menu.ticks?.[this.menu.selected];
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
      else if (!this.#isUnchanged(await this.#look())) throw menuChanged();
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
    await pane.type(keyBytes(key, follower.shaper.modes.applicationCursor));
    let drawn: Drawn | undefined;
    while (true) {
      await sleep(LOOK_MS);
      const [now, isNew] = [Date.now(), pane.lastOutput >= this.#lookedAt];
      if (isNew && now - pane.lastOutput >= QUIET_MS.step) {
        await requireOpen();
        drawn = await this.#look();
        if (drawn.menu && drawn.text === this.question && hasWorked(drawn.menu)) {
          this.menu = drawn.menu;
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

  async #look(): Promise<Drawn> {
    this.#lookedAt = Date.now();
    const { text, menu } = readScreen(await this.parts.camera.screen());
    return {
      text,
      menu: menu && { ...menu, labels: this.#labels.of(menu.labels, this.menu.labels) },
    };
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
