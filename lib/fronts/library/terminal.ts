import * as kill from "../../commands/kill.ts";
import * as log from "../../commands/log.ts";
import * as ls from "../../commands/ls.ts";
import * as create from "../../commands/new.ts";
import * as note from "../../commands/note.ts";
import * as peek from "../../commands/peek.ts";
import * as resize from "../../commands/resize.ts";
import * as run from "../../commands/run.ts";
import * as send from "../../commands/send.ts";
import * as waitOperation from "../../commands/wait.ts";
import type { CommandSummary, Reply, TerminalSummary } from "../../client/reply/reply.ts";
import { badArgs } from "../../system/errors.ts";
import { wholeLines } from "../../client/read/long_lines.ts";
import { decode } from "../../system/text.ts";
import type { Home, HomeOptions } from "../../client/connect/home.ts";
import { bareName } from "../../client/connect/terminal_key.ts";
import { call, homeFor, replyOf, start } from "./call.ts";
import type {
  Cancellable,
  LogOptions,
  OpenOptions,
  PeekOptions,
  RunOptions,
  SendOptions,
  WaitOptions,
} from "./options.ts";

/** A log's lines. Once they have all been read, `reply` has `lost`, `truncated` and `exit_code`. */
export interface LogLines extends AsyncIterable<string> {
  reply?: Reply;
}

/**
 * A handle on a terminal. It holds nothing open between calls. Disposing of one that `open` gave
 * kills the terminal; disposing of one that `find` gave leaves it running.
 */
export class Terminal implements AsyncDisposable {
  readonly name: string;
  /** Names this terminal from any folder. */
  readonly address: string;
  /** What `open` or `find` replied: `awaiting-input`, say, if an rc file is asking something. */
  readonly reply: Reply;
  /** The set of terminals that it is in. */
  readonly home: HomeOptions;
  readonly #owned: boolean;

  /** Use `open` or `find`. */
  constructor(reply: Reply, { home, owned }: { home: Home; owned: boolean }) {
    // Settled now, so that a later change of directory or environment doesn't move it.
    this.name = bareName(reply.terminal!);
    this.address = home.names.addressOf(reply.terminal!);
    this.reply = reply;
    this.home = { stateDir: home.stateDir, socket: home.socket, project: home.project };
    this.#owned = owned;
  }

  /** Runs a command, and waits until it ends or asks for input, a condition holds or time is up. */
  run(command: string, options: RunOptions = {}): Promise<Reply> {
    return call(run, { ...options, ...this.#target, command });
  }

  /** Types text and keys. With a condition it also waits, and returns all output since. */
  send(options: SendOptions): Promise<Reply> {
    return call(send, { ...options, ...this.#target });
  }

  wait(options: WaitOptions = {}): Promise<Reply> {
    return wait({ ...options, terminals: [this] });
  }

  peek(options: PeekOptions = {}): Promise<Reply> {
    return call(peek, { ...options, ...this.#target });
  }

  /** The journal's lines, read as they are asked for: all of them, unless a selector narrows it. */
  log(options: LogOptions = {}): LogLines {
    const target = this.#target;
    const lines: LogLines = {
      async *[Symbol.asyncIterator](): AsyncGenerator<string> {
        const draft = await start(log, { ...options, ...target }, { complete: true });
        if (draft.output) yield* draft.output.split("\n");
        for await (const chunk of wholeLines(draft.body)) {
          options.signal?.throwIfAborted();
          yield* decode(chunk.subarray(0, -1)).split("\n");
        }
        lines.reply = replyOf({ ...draft, output: undefined }, target);
      },
    };
    return lines;
  }

  /** The commands that have run, a person's too. */
  async commands(options: Cancellable & { tail?: number } = {}): Promise<CommandSummary[]> {
    return (await call(log, { ...options, ...this.#target, cmds: true })).commands ?? [];
  }

  resize(size: string, options: Cancellable = {}): Promise<Reply> {
    return call(resize, { ...options, ...this.#target, size });
  }

  note(message: string, options: Cancellable = {}): Promise<Reply> {
    return call(note, { ...options, ...this.#target, message });
  }

  /**
   * Ends the terminal and its processes, and with `daemons` those that have detached themselves.
   * Once begun, it is not cancelled.
   */
  kill(options: Cancellable & { daemons?: boolean } = {}): Promise<Reply> {
    return call(kill, { ...options, ...this.home, terminals: this.address });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#owned) return;
    await this.kill().catch((error) => error.code === "E_NO_TERMINAL" || Promise.reject(error));
  }

  get #target(): HomeOptions & { terminal: string } {
    return { ...this.home, terminal: this.address };
  }
}

/** Opens a terminal. It outlives this program unless it is killed or disposed of. */
export async function open(
  { cmd, env, ...options }: OpenOptions & HomeOptions = {},
): Promise<Terminal> {
  const settings = env && Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const home = homeFor(options);
  const cwd = options.cwd ?? home.project;
  const reply = await call(create, { ...options, cwd, env: settings, program: cmd }, home);
  return new Terminal(reply, { home, owned: true });
}

/** Finds a terminal, live or dead. Throws `E_NO_TERMINAL` if there is none of that name. */
export async function find(
  name: string,
  options: HomeOptions & Cancellable = {},
): Promise<Terminal> {
  const home = homeFor(options);
  const reply = await call(peek, { ...options, terminal: name }, home);
  return new Terminal(reply, { home, owned: false });
}

/** This project's terminals, or with `everywhere` those of every project. */
export async function list(
  options: HomeOptions & Cancellable & { everywhere?: boolean } = {},
): Promise<TerminalSummary[]> {
  return (await call(ls, options)).terminals ?? [];
}

/** Waits on several terminals, for the first or for `all`; or on none, for a port, say. */
export async function wait(
  { terminals, ...options }: WaitOptions & HomeOptions & {
    terminals?: (Terminal | string)[];
    all?: boolean;
  },
): Promise<Reply> {
  const names = terminals?.map((terminal) =>
    typeof terminal === "string" ? terminal : terminal.address
  );
  const homes = terminals?.flatMap((one) => typeof one === "string" ? [] : [one.home]) ?? [];
  if (new Set(homes.map(({ stateDir, socket }) => `${stateDir}/${socket}`)).size > 1) {
    throw badArgs("one wait can't span terminals of different state dirs or sockets");
  }
  return await call(waitOperation, { ...options, ...homes[0], terminals: names });
}
