import type { Input } from "../../protocol/messages.ts";
import { type TtyModes, ttyModes } from "../../system/tty_modes.ts";
import type { Follower } from "../follower.ts";
import type { Pane } from "../pane.ts";
import type { QuestionWatch } from "../questions/question_watch.ts";
import { wording } from "../questions/wording.ts";
import type { Store } from "../store.ts";
import { type Reader, readerOf } from "./readers.ts";
import { TtyBuffer } from "./tty_buffer.ts";

const QUESTION_CHARACTERS = 300;

export interface RecipientParts {
  follower: Follower;
  pane: Pane;
  questions: QuestionWatch;
}

/** What is known of how the latest command takes its input. */
export class Recipient {
  readonly command: number;
  readonly buffer: TtyBuffer;
  /** The tty's modes as last seen during the command. */
  tty: TtyModes | undefined;
  /** If it reads lines, where the journal will end once the tty has echoed what was sent. */
  #echoEnd = -1;

  constructor(readonly store: Store, readonly parts: RecipientParts) {
    this.command = store.state.lastCommand;
    this.buffer = new TtyBuffer(parts.pane);
  }

  async readerOf(
    { steps, text, keys = [], enter }: Input,
    readTty: (of: string) => Promise<TtyModes | undefined>,
  ): Promise<Reader> {
    const { follower: { shaper: { modes } }, questions, pane } = this.parts;
    if (this.store.state.phase === "idle") return "shell";
    // A lone key is written alike whatever reads it, and Ctrl-C must wait for nothing.
    if (!steps && !text && keys.length + Number(!!enter) === 1) return "relay";
    if (!questions.asker && this.#hasOnlyEchoed()) return "lines";
    const job = questions.asker ?? pane.foreground();
    return await readerOf(job, { modes, tty: () => readTty(job.tty) });
  }

  /** A hidden read that asks nothing is as likely any program that has turned the echo off. */
  asksForSecret(): boolean {
    const { questions: { current, asker }, follower: { pending } } = this.parts;
    if (this.store.state.phase === "idle") return false;
    // Input may come before the quiet that a prompt needs.
    if (!current) return wording.namesSecret(pending.slice(-QUESTION_CHARACTERS));
    return current.kind === "secret" &&
      (!this.tty?.lineMode || !!asker?.outsider || /\p{L}/u.test(current.text));
  }

  /** Anything but a password prompt may draw its input. */
  async mayDrawInput(): Promise<boolean> {
    const tty = await ttyModes(this.parts.pane.tty);
    return !tty?.lineMode || tty.echo;
  }

  expectEcho(text: string, pending: string): void {
    const { tty } = this;
    if (text === "" || tty?.lineMode && !tty.echo) return;
    const before = pending.slice(pending.lastIndexOf("\n") + 1);
    this.parts.follower.transcript.echoes.expect(text, { byTty: tty?.echo ?? true, before });
  }

  /** @param lineBytes Given if the input is one line for a reader of lines. */
  onInput(offset: number, lineBytes?: number): void {
    const isEchoed = lineBytes !== undefined && this.tty?.echo;
    this.#echoEnd = isEchoed ? Math.max(this.#echoEnd, offset) + lineBytes + 1 : -1;
  }

  /** Whether a reader of lines has printed nothing since the last input, and so is still there. */
  #hasOnlyEchoed(): boolean {
    const { follower: { shaper } } = this.parts;
    const { cursorHidden, alternateScreen } = shaper.modes;
    return this.store.journal.end.offset <= this.#echoEnd && !shaper.midLine &&
      !cursorHidden && !alternateScreen;
  }
}
