import { echoedText, type Stroke, strokesFor } from "./strokes.ts";
import { type TtyModes, ttyModes } from "../../system/tty_modes.ts";
import type { Input, InputPosition, Operations } from "../../protocol/messages.ts";
import { asPairmuxError, PairmuxError } from "../../system/errors.ts";
import { attempt, writePrivate } from "../../system/files.ts";
import { byteLength, decode } from "../../system/text.ts";
import type { Backlog } from "./backlog.ts";
import { notDelivered } from "./refusals.ts";
import { holdsByte, InputLines, submits } from "./input_lines.ts";
import type { Redactor } from "../output/redactor.ts";
import type { Screens } from "../screens.ts";
import type { Store } from "../store.ts";
import type { Addressees } from "./addressees.ts";
import type { CommandSlot } from "./command_slot.ts";
import type { Turns } from "./turns.ts";
import type { Reader } from "./readers.ts";
import { Recipient, type RecipientParts } from "./recipient.ts";
import { CTRL_C, isInterrupt } from "./tty_buffer.ts";
import { Typist } from "./typist.ts";

type SendRequest = Operations["send"][0];

interface Prepared {
  strokes: Stroke[];
  reader: Reader;
  /** The input holds a value to redact, and the program may echo it. */
  drawsSecret: boolean;
}

const PROMPT_PATIENCE_MS = 1000;
const EXIT_LOOK_MS = 20;
const CTRL_D = 4;
// deno-lint-ignore no-control-regex
const PASTE_BRACKETS = /\x1b\[20[01]~/g;

/** What a request can do during its turn. */
export interface Keyboard {
  send(input: Input): Promise<InputPosition>;
  guardAgainstEnd(): Promise<void>;
}

export interface SenderParts extends RecipientParts {
  backlog: Backlog;
  turns: Turns;
  redactor: Redactor;
  addressees: Addressees;
  slot: CommandSlot;
  screens: Screens;
}

/** Types what `send` was given. */
export class Sender {
  #recipient: Recipient;
  /** What `Prepared` said of the input that is being typed. */
  #drawsSecret = false;

  readonly #typist: Typist;

  constructor(readonly store: Store, readonly parts: SenderParts) {
    this.#typist = new Typist(parts);
    this.#recipient = new Recipient(store, parts);
  }

  /** @param operate Decides what to type, with the pane's input all to itself. */
  send(
    request: SendRequest,
    signal: AbortSignal,
    operate = (keyboard: Keyboard): Promise<InputPosition> => keyboard.send({}),
  ): Promise<InputPosition> {
    const { store, parts: { turns, backlog } } = this;
    return turns.take(async () => {
      const earlier = store.delivered(request.token);
      if (earlier === null) {
        throw new PairmuxError("E_INTERNAL", "the recorder was restarted while typing")
          .with({ delivery: "maybe-partial" });
      }
      if (earlier !== undefined) return earlier as InputPosition;
      await backlog.flush();
      return operate({
        guardAgainstEnd: () => this.#guardAgainstEnd(),
        send: async (input) => {
          const whole = { ...request, ...input };
          return this.#deliver(whole, await this.#prepare(whole, signal));
        },
      });
    });
  }

  async #prepare(request: SendRequest, signal: AbortSignal): Promise<Prepared> {
    const { state, changes } = this.store;
    const { follower: { shell, shaper }, questions, pane, redactor, screens } = this.parts;
    const patience = Math.min(request.startBy - Date.now(), PROMPT_PATIENCE_MS);
    await changes.until(() => !shell.owesMark, patience, signal);
    if (this.#recipient.command !== state.lastCommand) {
      this.#recipient = new Recipient(this.store, this.parts);
    }
    const recipient = this.#recipient;
    let tty = questions.tty;
    const readTty = async (of = pane.tty): Promise<TtyModes | undefined> =>
      tty ??= await ttyModes(of);
    const reader = await recipient.readerOf(request, readTty);
    let strokes: Stroke[];
    try {
      strokes = strokesFor(request, { ...shaper.modes, ...state.size, reader });
    } catch (error) {
      throw notDelivered("E_BAD_ARGS", asPairmuxError(error).message);
    }
    await recipient.buffer.requireLinesToFit(strokes);
    const mustKnow = request.watched && state.phase !== "idle" && echoedText(request) !== "";
    recipient.tty = (mustKnow ? await readTty() : tty) ?? recipient.tty;
    const isSecret = recipient.asksForSecret();
    const drawsSecret = (isSecret || redactor.holds(echoedText(request))) &&
      await recipient.mayDrawInput();
    if (request.watched && shaper.modes.alternateScreen) {
      const typed = echoedText(request).split(/[\r\n]/).map((line) => line.trim()).filter(Boolean);
      screens.markOld(await screens.capture(), typed.map((line) => redactor.mask(line)));
    }
    if (strokes.some(({ bytes }) => !isInterrupt(bytes))) await this.#guardAgainstEnd();
    const { addressees } = this.parts;
    if (echoedText(request).trim() !== "") {
      addressees.requireWaiting();
      addressees.requireSecretPrompt(questions.current);
    }
    signal.throwIfAborted();
    if (state.phase === "dead") throw notDelivered("E_DEAD", `terminal "${state.name}" is dead`);
    if (Date.now() >= request.startBy) throw notDelivered("E_BUSY", "its deadline had passed");
    addressees.onInput();
    if (isSecret) redactor.addSent(echoedText(request));
    return { strokes, reader, drawsSecret };
  }

  /**
   * Has the shell throw away whatever the running command leaves unread. The shell notes a command's
   * end before it looks for this file, so an end that came too soon for that is seen here.
   */
  async #guardAgainstEnd(): Promise<void> {
    const { state, resume, spec, changes } = this.store;
    if (state.phase === "idle" || state.program) return;
    attempt(() => writePrivate(`${spec.runDir}/unread`, ""));
    const status = this.parts.slot.status();
    if (status?.code === undefined || status.serial !== resume.runningSerial) return;
    await changes.until(() => state.phase !== "running", PROMPT_PATIENCE_MS);
  }

  async #deliver(request: SendRequest, prepared: Prepared): Promise<InputPosition> {
    const { strokes, reader, drawsSecret } = prepared;
    const { store, parts: { follower, backlog } } = this;
    const { state } = store;
    const { token } = request;
    const atPrompt = state.phase === "idle";
    const lines = new InputLines(strokes);
    const first = atPrompt ? lines.takeLine() : lines.takeAll();
    const hasMore = lines.nextByte !== undefined;
    // First, since it may journal what a job left on the line, which is no answer to this input.
    this.#tellShell(first);
    const position: InputPosition = {
      offset: store.journal.end.offset,
      pending: atPrompt ? "" : follower.pending,
      command: state.running.at(-1)?.id,
    };
    this.#recipient.expectEcho(hasMore ? textOf(first) : echoedText(request), position.pending);
    this.#drawsSecret = drawsSecret;
    const isLine = reader === "lines" && !request.steps;
    this.#recipient.onInput(position.offset, isLine ? byteLength(textOf(first)) : undefined);
    store.noteDelivery(token, null);

    const before = state.lastCommand;
    position.shortfall = await this.#enter(first, { reader, deadline: request.startBy });
    if (atPrompt && state.lastCommand > before) position.command = before + 1;
    if (hasMore) {
      position.batch = token;
      backlog.start(lines, { token, before, type: (line) => this.#enterLater(line) });
    }
    store.noteDelivery(token, { ...position, pending: "" });
    store.save();
    return position;
  }

  #tellShell(strokes: Stroke[]): void {
    if (this.store.state.phase !== "idle") return;
    const { follower: { shell }, redactor } = this.parts;
    const text = redactor.mask(textOf(strokes).replace(PASTE_BRACKETS, "")).replace(/\n$/, "");
    shell.take({
      type: "input",
      input: strokes.at(-1)?.bytes.at(-1) === CTRL_C
        ? { kind: "interrupt" }
        : { kind: "keys", text, submits: submits(strokes) },
    });
  }

  /**
   * Types at the shell's prompt or into a command, and sees what the shell makes of it.
   * @returns Why some of it was left untyped, if any was.
   */
  async #enter(
    strokes: Stroke[],
    { reader, deadline = Infinity }: { reader?: Reader; deadline?: number } = {},
  ): Promise<string | undefined> {
    const { store, parts: { follower: { shell }, questions } } = this;
    const { state } = store;
    const atPrompt = state.phase === "idle";
    if (!atPrompt && this.#drawsSecret) store.resume.secretSentTo = state.running[0]?.id ?? 0;
    store.save();

    const addressee = state.running.at(-1)?.id;
    const typing = {
      reader: atPrompt ? "shell" : reader,
      deadline,
      onMasked: (text: string) => this.parts.redactor.addSent(text),
      write: (bytes: Uint8Array) => this.#recipient.buffer.write(bytes),
      // What is typed after its command's end would be run by the shell.
      mayGoOn: async (): Promise<boolean> => {
        if (atPrompt) return true;
        await this.#guardAgainstEnd();
        return state.running.at(-1)?.id === addressee && state.phase !== "idle";
      },
    };
    let shortfall: string | undefined;
    await questions.whileTyping(async () => {
      shortfall = await this.#typist.type(strokes, typing);
    }, holdsByte(strokes, 10, 13));
    if (!atPrompt) return shortfall;
    // Whoever asks next must find the command that this line starts.
    if (submits(strokes)) await store.changes.until(() => !shell.owesMark, PROMPT_PATIENCE_MS);
    else if (holdsByte(strokes, CTRL_D)) await this.#outliveEndOfInput();
    return undefined;
  }

  /** After a Ctrl-D, waits until the shell has gone or is reading again. */
  async #outliveEndOfInput(): Promise<void> {
    const { store: { state, changes }, parts: { pane } } = this;
    const until = Date.now() + PROMPT_PATIENCE_MS;
    let isTaken = false;
    pane.barrier.pass().then(() => isTaken = true);
    while (!await changes.until(() => state.phase !== "idle", EXIT_LOOK_MS) && Date.now() < until) {
      if (isTaken && pane.shellReads) return;
    }
  }

  async #enterLater(strokes: Stroke[]): Promise<void> {
    const { follower, questions } = this.parts;
    if (!isInterrupt(strokes[0]!.bytes)) await this.#guardAgainstEnd();
    this.#recipient.tty = questions.tty;
    this.#tellShell(strokes);
    if (this.store.state.phase !== "idle") {
      this.#recipient.expectEcho(textOf(strokes), follower.pending);
    }
    await this.#enter(strokes);
  }
}

function textOf(strokes: Stroke[]): string {
  return strokes.map(({ bytes }) => decode(bytes)).join("").replace(/\r$/, "");
}
