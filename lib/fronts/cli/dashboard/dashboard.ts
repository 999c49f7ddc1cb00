import { messageOf } from "../../../system/errors.ts";
import { decode } from "../../../system/text.ts";
import { abortable, Changes, Deadline, sleep } from "../../../system/time.ts";
import type { Fleet } from "../../../client/connect/fleet.ts";
import { join } from "../../../client/lifecycle/join.ts";
import { cardsOf } from "./cards.ts";
import { Display, screenSize } from "./display.ts";
import { type Action, parseKeys } from "./keys.ts";
import { type Card, render } from "./render.ts";

/** However fast terminals print, frames are this far apart. A key is answered at once. */
const FRAME_MS = 100;
/** How often ages are looked at, while any is in seconds and once none is. */
const TICK_MS = { young: 1000, old: 15_000 };
const MINUTE_MS = 60_000;

/** Shows a fleet on the person's screen, and follows their keys. */
export class Dashboard {
  readonly #display = new Display();
  readonly #outdated = new Changes();
  #cards: Card[] = [];
  /** By name, so that the selection stays on its terminal when the order changes. */
  #selected: string | undefined;
  #top = 0;
  #message: string | undefined;

  constructor(readonly fleet: Fleet, readonly options: { styled: boolean; readOnly?: boolean }) {}

  /** Runs until the person quits or the signal aborts. The screen is restored however it ends. */
  async run(parent: AbortSignal): Promise<void> {
    const session = new Deadline(Infinity, parent);
    const onResize = (): void => {
      this.#display.forget();
      this.#outdated.notify();
    };
    const unlisten = this.fleet.changes.listen(() => this.#outdated.notify());
    Deno.addSignalListener("SIGWINCH", onResize);
    try {
      this.#display.take();
      const loops = [this.#keepDrawn(session.signal), this.#followKeys(session.signal)];
      // An attached client must have left before the screen is handed back.
      await Promise.race(loops).finally(() => (session.end(), Promise.allSettled(loops)));
    } finally {
      this.#display.release();
      Deno.removeSignalListener("SIGWINCH", onResize);
      unlisten();
    }
  }

  get #index(): number {
    return Math.max(0, this.#cards.findIndex(({ name }) => name === this.#selected));
  }

  async #keepDrawn(signal: AbortSignal): Promise<void> {
    while (true) {
      this.#draw();
      const young = this.#cards.some(({ since }) => Date.now() - since < MINUTE_MS);
      await Promise.all([
        this.#outdated.next(signal, young ? TICK_MS.young : TICK_MS.old),
        sleep(FRAME_MS, signal),
      ]);
    }
  }

  #draw(): void {
    if (!this.#display.isTaken) return;
    const cards = this.#cards = cardsOf(this.fleet.home, this.fleet.states);
    this.#selected = cards[this.#index]?.name;
    const { rows, top } = render({
      cards,
      selected: this.#index,
      top: this.#top,
      size: screenSize(),
      now: Date.now(),
      styled: this.options.styled,
      message: this.#message,
    });
    this.#top = top;
    this.#display.show(rows);
  }

  /** No read is pending while a key is acted on, so an attached terminal gets every key. */
  async #followKeys(signal: AbortSignal): Promise<void> {
    const buffer = new Uint8Array(1024);
    for (let unfinished = "";;) {
      const count = await abortable(Deno.stdin.read(buffer).catch(() => null), signal);
      if (count === null) return;
      const { actions, rest } = parseKeys(unfinished + decode(buffer.subarray(0, count)));
      unfinished = rest;
      this.#message = undefined;
      for (const action of actions) {
        if (action === "quit") return;
        if (action !== "attach") this.#select(action);
        else {
          await this.#attach(signal);
          // Keys typed after the Enter were meant for the terminal, and must not act on the
          // dashboard.
          break;
        }
      }
      this.#draw();
    }
  }

  #select(action: Exclude<Action, "attach" | "quit">): void {
    const cards = this.#cards, index = this.#index;
    const following = [...cards.slice(index + 1), ...cards];
    const card = {
      up: cards[index - 1],
      down: cards[index + 1],
      first: cards[0],
      last: cards.at(-1),
      waiting: following.find(({ status }) => status === "awaiting-input"),
    }[action];
    this.#selected = card?.name ?? this.#selected;
  }

  async #attach(signal: AbortSignal): Promise<void> {
    const state = this.fleet.states.find(({ name }) => name === this.#selected);
    if (!state) return;
    this.#display.release();
    await join(this.fleet.home, { state, readOnly: this.options.readOnly, signal })
      .catch((error) => this.#message = messageOf(error));
    signal.throwIfAborted();
    this.#display.take();
  }
}
