import type { InputPosition, Operations, Shown } from "../../protocol/messages.ts";
import type { Prompt } from "../../protocol/state.ts";
import { asPairmuxError, PairmuxError } from "../../system/errors.ts";
import { sleep } from "../../system/time.ts";
import { ttyModes } from "../../system/tty_modes.ts";
import type { Addressees } from "../delivery/addressees.ts";
import { notDelivered } from "../delivery/refusals.ts";
import type { Keyboard } from "../delivery/sender.ts";
import type { Follower } from "../follower.ts";
import type { Pane } from "../pane.ts";
import { QUIET_MS } from "../questions/classify.ts";
import type { QuestionWatch } from "../questions/question_watch.ts";
import type { Store } from "../store.ts";
import type { Camera } from "./camera.ts";
import { ambiguous, resolve } from "./labels.ts";
import { readScreen } from "./layout/read_screen.ts";
import { select, takesOne } from "./menu_choice.ts";
import { menuChanged, MenuDriver } from "./menu_driver.ts";
import { optionsOf, type QuestionReader } from "./question_reader.ts";
import type { TypedOptions } from "./typed_options.ts";

export interface ChooserParts {
  pane: Pane;
  follower: Follower;
  questions: QuestionWatch;
  reader: QuestionReader;
  camera: Camera;
  addressees: Addressees;
}

type Choice = Operations["choose"][0];

/** A question that is on its way gets this long to be known, which the weakest evidence needs. */
const QUESTION_PATIENCE_MS = QUIET_MS.ticking + 800;
const LOOK_MS = 10;
/** How long a typed answer gets to show, and the quiet after which its reader has dealt with it. */
const ECHO_MS = { patience: 2000, quiet: 100 };

/** Answers a question with the options that `send --choose` names. */
export class Chooser {
  /** The question that a reply showed last. */
  #shown: { text: string; at: number } | undefined;

  constructor(readonly store: Store, readonly parts: ChooserParts) {}

  onReport(shown: Shown | undefined): void {
    const { current } = this.parts.questions;
    if (shown?.asking !== undefined && current) {
      this.#shown = { text: current.text, at: Date.now() };
    }
  }

  async choose(choice: Choice, keyboard: Keyboard, signal: AbortSignal): Promise<InputPosition> {
    const prompt = await this.#question(choice, signal);
    const typed = this.parts.reader.typedOptionsOf(prompt);
    if (typed) {
      const answer = await withPrompt(() => prompt, () => answerOf(typed, choice.labels));
      return await this.#type(answer, { prompt, keyboard });
    }
    return await this.#select(choice, { prompt, keyboard, signal });
  }

  /** The open question, which must have options and be the one that the caller knows. */
  async #question({ startBy }: Choice, signal: AbortSignal): Promise<Prompt> {
    const { store: { state }, parts: { questions, addressees } } = this;
    const until = Math.min(startBy, Date.now() + QUESTION_PATIENCE_MS);
    const mayAsk = (): boolean => state.phase === "running" || state.phase === "starting";
    while (mayAsk() && !questions.current && !await questions.refresh() && Date.now() < until) {
      await sleep(5 * LOOK_MS, signal);
    }
    if (state.phase === "dead") throw notDelivered("E_DEAD", `terminal "${state.name}" is dead`);
    addressees.requireWaiting();
    const prompt = mayAsk() ? questions.current : undefined;
    if (!prompt) throw notDelivered("E_BAD_ARGS", `terminal "${state.name}" asks no question`);
    const shown = this.#shown;
    this.#shown = undefined;
    const refusal = shown && shown.at > questions.lastInput && shown.text !== prompt.text
      ? notDelivered("E_ENDED", `the question "${shown.text}" has gone, and another is open`)
      : prompt.options
      ? undefined
      : notDelivered(
        "E_BAD_ARGS",
        prompt.kind === "secret"
          ? "the prompt asks for a secret, and has no options"
          : "no options can be read from this prompt; answer it with --text or --key",
      );
    if (refusal) throw refusal.with({ result: { prompt } });
    return prompt;
  }

  async #select(
    { labels, startBy, token }: Choice,
    { prompt, keyboard, signal }: { prompt: Prompt; keyboard: Keyboard; signal: AbortSignal },
  ): Promise<InputPosition> {
    const { store, store: { state }, parts: { camera, questions } } = this;
    const asker = state.running.at(-1)?.id;
    const hasEnded = (): boolean => state.running.at(-1)?.id !== asker || state.phase === "dead";
    const requireOpen = async (): Promise<void> => {
      signal.throwIfAborted();
      await keyboard.guardAgainstEnd();
      if (hasEnded()) throw menuChanged();
      if (Date.now() < startBy) return;
      throw notDelivered("E_BUSY", "its deadline passed before the option was reached");
    };
    let position: InputPosition | undefined;
    const send = async (key: string): Promise<void> => {
      const sent = await keyboard.send({ keys: [key] });
      position ??= sent;
      // Until it is known to be the answer, a restarted recorder must not say that one was given.
      store.noteDelivery(token, null);
      store.save();
    };
    const screen = await camera.screen();
    const { text, menu } = readScreen(screen);
    if (!menu || text !== prompt.text) throw menuChanged();
    const driver = new MenuDriver(screen, { ...this.parts, requireOpen, hasEnded, send });
    let wantsEnter = true;
    await withPrompt(
      () => ({ ...prompt, ...optionsOf(driver.menu) }),
      () =>
        questions.whileTyping(async () => {
          wantsEnter = await select(driver, labels);
        }, false),
    );
    if (wantsEnter) return await keyboard.send({ enter: true });
    store.noteDelivery(token, { ...position!, pending: "" });
    store.save();
    return position!;
  }

  async #type(
    text: string,
    { prompt, keyboard }: { prompt: Prompt; keyboard: Keyboard },
  ): Promise<InputPosition> {
    const { pane, questions } = this.parts;
    const tty = questions.tty ?? await ttyModes(pane.tty);
    if (questions.current !== prompt) throw menuChanged();
    if (tty?.lineMode) return await keyboard.send({ text, enter: true });
    // The first key may be the whole answer. An Enter after it would answer the next question.
    const position = await keyboard.send({ text });
    let wantsEnter = false;
    await questions.whileTyping(async () => {
      wantsEnter = await this.#showsUnsent(text, { prompt, position });
    }, false);
    if (!wantsEnter) return position;
    await keyboard.send({ enter: true }).catch((error) => {
      throw asPairmuxError(error).with({ delivery: "maybe-partial" });
    });
    return position;
  }

  /** Whether the same question is still open, with the answer standing after it. */
  async #showsUnsent(
    answer: string,
    { prompt, position }: { prompt: Prompt; position: InputPosition },
  ): Promise<boolean> {
    const { store: { state, journal }, parts: { pane, follower } } = this;
    const hasGoneOn = (): boolean =>
      state.running.at(-1)?.id !== position.command || journal.end.offset > position.offset;
    const until = Date.now() + ECHO_MS.patience;
    const isSettled = (): boolean =>
      follower.pending !== position.pending && Date.now() - pane.lastOutput >= ECHO_MS.quiet &&
      !pane.foreground().busy;
    while (!hasGoneOn() && !isSettled() && Date.now() < until) await sleep(LOOK_MS);
    // Where the reader can't be seen, a tty that is still raw shows that its editor is at work.
    const isEditing = async (): Promise<boolean> =>
      pane.foreground().interest === "unknown" && (await ttyModes(pane.tty))?.lineMode === false;
    if (!pane.jobIsListening && !await isEditing() || hasGoneOn()) return false;
    const squeezed = (text: string): string => text.replace(/\s/g, "").toLowerCase();
    const question = squeezed(prompt.text).replace(/(?<=[›‣»·])(true|false|yes|no)$/, "");
    const rows = follower.pending.split("\n").map(squeezed);
    // Some spell out the answer that a key stands for.
    const spelled = { y: "yes", n: "no" }[answer];
    return [squeezed(answer), spelled].some((echo) => echo && rows.includes(question + echo));
  }
}

function answerOf({ labels, answers }: TypedOptions, wanted: string[]): string {
  if (wanted.length > 1) throw takesOne(labels);
  const [label] = wanted as [string];
  if (!answers.includes(label) || labels.includes(label)) return answers[resolve(labels, label)]!;
  // The number or key that the question shows for an option names it too.
  const own = labels[answers.indexOf(label)]!;
  const others = labels.filter((other) =>
    other !== own && /\d/.test(label) && other.includes(label)
  );
  if (others.length > 0) throw ambiguous(label, [own, ...others]);
  return label;
}

/** Has a refusal of a label show the question. */
async function withPrompt<T>(prompt: () => Prompt, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isOpen = error instanceof PairmuxError && error.code === "E_BAD_ARGS";
    throw isOpen ? error.with({ result: { prompt: prompt() } }) : error;
  }
}
