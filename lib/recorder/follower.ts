import { Shaper } from "../shape/shaper.ts";
import { DIALECTS } from "../shell/dialects.ts";
import { type Mark, parseMark } from "../shell/marks.ts";
import { identify } from "../system/processes.ts";
import { concat, decode, encode, NEWLINE } from "../system/text.ts";
import { hasClients } from "../tmux/pane.ts";
import type { Commands } from "./commands.ts";
import type { Cast } from "./output/cast.ts";
import { DiskSpool } from "./output/disk_spool.ts";
import { LineMasker } from "./output/line_masker.ts";
import type { Redactor } from "./output/redactor.ts";
import { Repeats } from "./output/repeats.ts";
import { Transcript } from "./output/transcript.ts";
import { TypedSecret } from "./output/typed_secret.ts";
import { imageOf, type Pane } from "./pane.ts";
import { isBlank } from "./shell_state/echo.ts";
import { JobNews, PLAIN_NEWS_OF_END } from "./shell_state/job_news.ts";
import { Jobs } from "./shell_state/jobs.ts";
import { Shell, type ShellOptions } from "./shell_state/shell.ts";
import {
  initialState,
  isContested,
  isIdle,
  routeOf,
  type ShellState,
} from "./shell_state/state.ts";
import type { Store } from "./store.ts";

const BELL = 0x07;

/** A mark that is about the pane, and not about where its shell is. */
export type PaneMark = Mark & { kind: "exit" | "sync" | "drain" };

export interface FollowerOptions {
  pane: Pane;
  commands: Commands;
  redactor: Redactor;
  cast?: Cast;
  onPaneMark(mark: PaneMark): void;
  /** Output has been taken in, which may be some time after it was read. */
  onOutput(): void;
}

/** Takes the pane's bytes through the shaper and the state machine into the journal. */
export class Follower {
  readonly shaper: Shaper;
  readonly shell: Shell;
  readonly transcript: Transcript;
  readonly #jobs: Jobs;
  readonly #news: JobNews;
  readonly #masker: LineMasker;
  readonly #typedSecret: TypedSecret;
  readonly #repeats = new Repeats();
  /** The end of the next line, which an `unprint` mark has taken back. */
  #unprinted = "";
  #hasChanged = false;

  constructor(readonly store: Store, readonly options: FollowerOptions) {
    const { journal, state, spec } = store;
    const { pane, redactor } = options;
    this.transcript = new Transcript(journal, options);
    this.#typedSecret = new TypedSecret(redactor);
    this.#masker = new LineMasker(redactor);
    this.shaper = new Shaper({
      ...state.size,
      maxLineBytes: journal.maxLineBytes,
      spool: new DiskSpool(journal, redactor),
      now: Date.now,
      onLines: (bytes, count, continues) => this.#onLines(bytes, count, continues),
      onMark: (payload) => this.#onMark(parseMark(payload, spec.nonce)),
    });
    this.shell = new Shell(stateFrom(store), {
      shaper: this.shaper,
      probe: pane,
      catchUp: () => pane.barrier.pass(),
      perform: (effect) => this.#perform(effect),
      onStep: (before) => this.#onStep(before),
    });
    this.#jobs = new Jobs(pane);
    this.#news = new JobNews({
      nonce: spec.nonce,
      jobs: this.#jobs,
      announcesStarts: () => this.shell.dialect.newsOfEnd !== undefined,
      formsOfEnd: () => {
        const { state, dialect: { newsOfEnd } } = this.shell;
        const isOurs = !isIdle(state) && store.resume.runningSerial !== undefined;
        return [...newsOfEnd ? [newsOfEnd] : [], ...isOurs ? [] : [PLAIN_NEWS_OF_END]];
      },
      pass: (bytes) => this.#shape(bytes),
      onFailure: (lines) => this.shell.take({ type: "news", lines }),
    });
  }

  /** The text that has not settled, as clients may see it. */
  get pending(): string {
    const { state } = this.shell;
    const text = this.shaper.pending;
    // zsh and fish fill a row with spaces before each prompt.
    if (text === "" || state.typingBlind || isIdle(state) && isBlank(text)) return "";
    // At the prompt it is someone's typing, unless a job could have printed it.
    if (isIdle(state) && (state.offer || !state.sharesTty && !this.options.pane.hasJobs)) return "";
    const masked = this.#masker.pending(
      this.#typedSecret.without(text),
    );
    return this.#mayDrawSecret ? this.transcript.maskEdited(masked) : masked;
  }

  /** Some output has been read, and is waiting for evidence of what it is. */
  get isBehind(): boolean {
    return this.#news.holdsOutput;
  }

  write(chunk: Uint8Array): void {
    if (this.store.state.program) this.#shape(chunk);
    else this.#news.write(chunk);
  }

  /** A prompt asks for a secret, and may show what is typed. */
  onSecretPrompt(ttyEchoes: boolean): void {
    const { pending, modes } = this.shaper;
    if (modes.alternateScreen) return;
    const above = ttyEchoes ? [] : this.transcript.lastLines;
    const { id } = this.store.state.question!;
    this.#typedSecret.ask({ id, shown: [...above, pending].join("\n"), ttyEchoes });
  }

  /** What `send` types is known, and is masked from the start. */
  get #isTypedByPerson(): boolean {
    return this.#typedSecret.isAsked && hasClients(this.store.spec);
  }

  /** No more output is coming. */
  flush(): void {
    this.#news.flush();
  }

  /**
   * A line editor wraps and redraws as it likes, so a secret can't be masked in its bytes, but only
   * in the lines that they settle into.
   */
  get #mayDrawSecret(): boolean {
    if (!this.options.redactor.active) return false;
    const { state } = this.shell;
    if (routeOf(state) !== "journal") return state.drawing !== "prompt";
    return this.store.resume.secretSentTo === (this.store.state.running[0]?.id ?? 0);
  }

  #shape(bytes: Uint8Array): void {
    const { cast, redactor, onOutput } = this.options;
    if (isContested(this.shell.state)) this.shell.take({ type: "bytes" });
    // What the recording may have changes at marks, so it must not get ahead of one.
    const byMarks = cast && redactor.active;
    for (let at = 0; at < bytes.length;) {
      const part = bytes.subarray(at, byMarks && bytes.indexOf(BELL, at) + 1 || bytes.length);
      cast?.write(part, this.#mayDrawSecret || this.#isTypedByPerson);
      this.shaper.write(part);
      if (this.#isTypedByPerson) this.#typedSecret.see(this.shaper.pending);
      at += part.length;
    }
    if (!this.#repeats.isRepeat(bytes, this.shaper.modes.alternateScreen)) onOutput();
  }

  #onLines(settled: Uint8Array, count: number, continues: boolean): void {
    if (this.#unprinted) [settled, count] = this.#unprint(settled, count);
    if (count === 0) return;
    const isAnswer = this.#isTypedByPerson;
    if (isAnswer) this.#typedSecret.seeSettled(settled);
    this.#typedSecret.close();
    const bytes = this.#masker.lines(settled, continues);
    const route = routeOf(this.shell.state);
    if (route === "nowhere") return;
    if (route === "journal" && !this.#mayDrawSecret) {
      if (isAnswer) this.options.cast?.writeText(`\r${decode(bytes)}`);
      return this.transcript.append(bytes, count, continues);
    }
    const lines = decode(bytes).slice(0, -1).split("\n");
    // No echo is as long as a line that has to be split.
    if (route === "step" && !continues) this.shell.take({ type: "lines", lines });
    else this.transcript.appendEdited(lines, continues);
  }

  /** `trap` prints the same mark in the middle of a line, which then keeps its text. */
  #unprint(bytes: Uint8Array, count: number): [bytes: Uint8Array, count: number] {
    const [end, text] = [bytes.indexOf(NEWLINE), this.#unprinted];
    this.#unprinted = "";
    const line = decode(bytes.subarray(0, end));
    if (!line.endsWith(text)) return [bytes, count];
    const rest = bytes.subarray(end + 1);
    if (line === text) return [rest, count - 1];
    return [concat([encode(`${line.slice(0, -text.length)}\n`), rest]), count];
  }

  #onMark(mark: Mark | undefined): void {
    if (!mark) return;
    switch (mark.kind) {
      case "exit":
      case "sync":
      case "drain":
        return this.options.onPaneMark(mark);
      case "unprint":
        this.#unprinted = this.shaper.pending.slice(-mark.length);
        return;
      case "jobs":
        this.shell.take({ type: "news", lines: this.#jobs.onListing(mark) });
        break;
      case "start":
        this.#jobs.forgetOverdue();
        break;
      case "hello":
        this.#onHello(mark);
    }
    this.shell.take({ type: "mark", mark });
  }

  #onHello({ dialect, pid }: Mark & { kind: "hello" }): void {
    const { state, resume } = this.store;
    resume.shell = dialect;
    resume.image = imageOf(pid);
    state.processes.shell = identify(pid);
    state.mode = DIALECTS[dialect].marksTyping ? "hooks" : "sentinel";
    this.store.save();
  }

  #perform(effect: Parameters<ShellOptions["perform"]>[0]): void {
    const { commands, pane, redactor } = this.options;
    switch (effect.type) {
      case "journal":
        this.transcript.appendEdited(effect.lines);
        return this.store.onPublish("output");
      case "begin-offer":
        this.transcript.recordCommand(commands.beginOffered());
        break;
      case "begin": {
        const text = this.transcript.maskEdited(effect.text) || this.transcript.lastLine;
        this.transcript.recordCommand(text);
        commands.begin(text);
        break;
      }
      case "finish": {
        this.shaper.muted = false;
        this.shaper.leaveAlternateScreen();
        this.shaper.flush();
        this.transcript.echoes.forget();
        commands.finish(effect.code, effect.depth);
        if (effect.depth > 0) break;
        this.#typedSecret.close();
        redactor.forgetSent();
        pane.findCwd((cwd, isLate) => {
          this.store.state.cwd = redactor.mask(cwd);
          if (isLate) this.store.commit();
        });
      }
    }
    this.#hasChanged = true;
  }

  #onStep(before: ShellState): void {
    const { store, shell: { state } } = this;
    const { pane } = this.options;
    if (state.prompts > before.prompts) this.#jobs.expectNew(pane.pidAtPrompt = pane.newestPid());
    // Jobs that start from now on are the command's.
    if (!isIdle(state)) pane.pidAtPrompt = undefined;
    if (state.hooksRunning !== before.hooksRunning || this.#hasChanged) {
      // Only what came straight after the last command is its hooks' output.
      const hooksEnd = before.hooksRunning && isIdle(state) ? store.journal.end : undefined;
      store.state.hooks = state.hooksRunning ? {} : hooksEnd && { end: hooksEnd };
    }
    if (this.#hasChanged) {
      this.#hasChanged = false;
      store.resume.levels = [...state.levels];
      // The recorder commits a death, once it has filled in how it came about.
      if (state.place.name !== "dead") store.commit();
    } else if (state.hooksRunning !== before.hooksRunning) store.onPublish("state");
    else if (state.place !== before.place) store.changes.notify();
  }
}

/** A restarted recorder takes up where the last one was. */
function stateFrom({ state, resume }: Store): ShellState {
  const { phase, last } = state;
  const { shell: dialect = "sh", typed, levels } = resume;
  return initialState({
    dialect,
    place: phase === "idle" ? { name: "prompt", line: "dirty" } : { name: phase },
    since: Date.now(),
    lastCode: last?.exitCode ?? 0,
    offer: typed && { serial: typed.serial, nested: !!typed.nested },
    ownEcho: typed && "due",
    levels: levels.slice(0, Math.max(0, state.running.length - 1)),
  });
}
