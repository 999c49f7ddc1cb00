import type { Prompt } from "../../protocol/state.ts";
import { KIB } from "../../system/limits.ts";
import { byteLength } from "../../system/text.ts";
import { ttyModes } from "../../system/tty_modes.ts";
import type { Follower } from "../follower.ts";
import { classify, type Evidence, QUIET_MS } from "../questions/classify.ts";
import { type Foreground, isEditor } from "../questions/foreground.ts";
import { wording } from "../questions/wording.ts";
import type { Store } from "../store.ts";
import type { Camera } from "./camera.ts";
import type { Menu } from "./layout/menu.ts";
import { type Drawn, readScreen } from "./layout/read_screen.ts";
import {
  asksForNumber,
  isNumbered,
  listedOptions,
  numberedOptions,
  type TypedOptions,
} from "./typed_options.ts";

const OPTIONS_BYTES = 3 * KIB;

type Seen = Evidence & { job: Foreground };

/** What tmux has been asked during one quiet period, in which the screen stays as it is. */
interface Looks {
  period: object;
  drawn?: Promise<Drawn>;
  linesAbove?: Promise<string[]>;
}

/** Adds to a prompt the whole of its question, and its options. */
export class QuestionReader {
  readonly #typed = new WeakMap<Prompt, TypedOptions>();
  #looks: Looks | undefined;
  /** The numbered list that this command has shown. `options` is unset once it has shown another. */
  #listed: { command: number; line: string; options?: TypedOptions } | undefined;

  constructor(
    readonly store: Store,
    readonly parts: {
      follower: Pick<Follower, "pending" | "shaper" | "transcript">;
      camera: Camera;
    },
  ) {}

  /** The options of a prompt that is answered by typing. */
  typedOptionsOf(prompt: Prompt): TypedOptions | undefined {
    return this.#typed.get(prompt);
  }

  /**
   * A menu's last row may read like a server's banner, and may leave the cursor at column 0. Where
   * the screen shows one, the evidence is that of its question.
   */
  async withMenu(period: object, evidence: Seen): Promise<Seen> {
    const { job, cursorHidden, midLine, alternateScreen, unanswered, quietMs } = evidence;
    const listens = job.interest !== "none" && !job.busy && evidence.tty?.lineMode !== true;
    if (alternateScreen || unanswered || !listens) return evidence;
    if (quietMs < QUIET_MS.polling || classify(evidence)) return evidence;
    // Most hide the cursor, and some only park it below.
    if (!cursorHidden && (midLine || job.interest !== "polls" || job.serves)) return evidence;
    const { text, asks } = await this.#drawn(period);
    if (!asks) return evidence;
    const tty = evidence.tty ?? await ttyModes(job.tty);
    return tty?.lineMode === false
      ? { ...evidence, tty, midLine: true, line: `${text}?` }
      : evidence;
  }

  async complete(period: object, prompt: Prompt, evidence: Seen): Promise<Prompt> {
    // An editor's lines are no options, although it may light up the one that its cursor is in.
    const isText = prompt.kind === "fullscreen" && isEditor(evidence.job.program);
    if (prompt.kind === "pager" || isText) return prompt;
    const { text = prompt.text, menu, below = [] } = this.#isDrawn(evidence)
      ? await this.#drawn(period)
      : {} as Drawn;
    // A question may be about a password and ask for none. But a box that takes one has buttons.
    if (menu && (prompt.kind !== "secret" || menu.axis === "vertical" || isYesOrNo(menu.labels))) {
      const kind = prompt.kind === "fullscreen" ? prompt.kind : kindOf(menu.labels);
      return { ...prompt, text, kind, ...optionsOf(menu) };
    }
    if (prompt.kind === "secret" || prompt.kind === "fullscreen") return { ...prompt, text };

    const listed = listedOptions(text, prompt.kind === "confirm");
    // What the numbers of a `[1/2/3]` stand for is in the list above it.
    const typed = listed?.labels.some((label) => /\D/.test(label))
      ? listed
      : numberedOptions(below) ?? await this.#numbered(period, evidence) ?? listed;
    if (!typed) return { ...prompt, text };
    const preset = typed.answers.findIndex((answer) => answer === listed?.answers[listed.preset!]);
    const whole = { ...prompt, text, ...fitted(typed.labels), selected: typed.labels[preset] };
    this.#typed.set(whole, typed);
    return whole;
  }

  /** Whether there may be more to the question than the line that the cursor is in. */
  #isDrawn(
    { tty, cursorHidden, alternateScreen, applicationCursor, midLine, line }: Seen,
  ): boolean {
    if (tty?.lineMode) return false;
    if (cursorHidden || alternateScreen || !midLine) return true;
    const { pending, shaper } = this.parts.follower;
    return shaper.hasTextBelow || pending.trim().includes("\n") ||
      !!applicationCursor && /[│┘]/.test(line);
  }

  #looksIn(period: object): Looks {
    return this.#looks = this.#looks?.period === period ? this.#looks : { period };
  }

  /** Without tmux's help a prompt is still a prompt. */
  #drawn(period: object): Promise<Drawn> {
    return this.#looksIn(period).drawn ??= this.parts.camera.screen().then(readScreen, () => ({}));
  }

  async #numbered(period: object, { line, midLine, tty }: Seen): Promise<TypedOptions | undefined> {
    const { follower: { transcript }, camera } = this.parts;
    // A REPL's answer may be a numbered list too, but a REPL edits its own line.
    const mayAsk = midLine && /[\p{P}>›»]\s*$/u.test(line) &&
      (tty?.lineMode || asksForNumber(line));
    const isRepl = line.startsWith(">>>") || wording.isShellPrompt(line) && !line.includes("?");
    if (!mayAsk || isRepl) return undefined;
    const command = this.store.state.lastCommand;
    const earlier = this.#listed?.command === command ? this.#listed : undefined;
    const options = isNumbered(transcript.lastLine)
      ? numberedOptions(
        await (this.#looksIn(period).linesAbove ??= camera.linesAbove().catch(() => [])),
      )
      : undefined;
    // The shells' `select` asks again without listing again.
    if (!options) return earlier?.line === line ? earlier.options : undefined;
    const isOnly = !earlier || JSON.stringify(earlier.options) === JSON.stringify(options);
    this.#listed = { command, line, options: isOnly ? options : undefined };
    return options;
  }
}

function isYesOrNo(labels: string[]): boolean {
  return labels.map((label) => label.toLowerCase()).sort().join() === "no,yes";
}

function kindOf(labels: string[]): Prompt["kind"] {
  return isYesOrNo(labels) ? "confirm" : "line";
}

/** As many options as a reply has room for. */
function fitted(labels: string[], scrolls = false): Pick<Prompt, "options" | "scrolls"> {
  let room = OPTIONS_BYTES;
  const options = labels.filter((label) => (room -= byteLength(JSON.stringify(label))) >= 0);
  return { options, scrolls: scrolls || room < 0 || undefined };
}

/** A menu as a reply has it. */
export function optionsOf(
  { labels, selected, ticks, isExclusive, scrolls }: Menu,
): Pick<Prompt, "options" | "selected" | "ticked" | "scrolls"> {
  return {
    ...fitted(labels, scrolls),
    selected: labels[isExclusive ? ticks!.indexOf(true) : selected],
    ticked: ticks && !isExclusive ? fitted(labels.filter((_, at) => ticks[at])).options : undefined,
  };
}
