import {
  type Message,
  type Operation,
  type Operations,
  PROTOCOL,
  type Request,
  type Subscription,
} from "../protocol/messages.ts";
import { requireWellFormed } from "../protocol/requests.ts";
import type { TerminalState } from "../protocol/state.ts";
import { Wire } from "../protocol/wire.ts";
import { toWireError } from "../protocol/wire_error.ts";
import { PairmuxError } from "../system/errors.ts";
import { attempt, PRIVATE_FILE } from "../system/files.ts";
import { randomId } from "../system/text.ts";
import { after } from "../system/time.ts";
import { dirname } from "../vendor/path.js";

export type Handlers = {
  [Name in Operation]: (
    args: Operations[Name][0],
    signal: AbortSignal,
  ) => Operations[Name][1] | Promise<Operations[Name][1]>;
};

interface Client {
  wire: Wire<Request, Message>;
  subscription?: Subscription;
  /** A push is being written. */
  busy: boolean;
  /** The state has changed since that push. */
  behind: boolean;
}

/** In a flood, clients hear of new output this often. The first line after a lull is never held. */
const OUTPUT_PUSH_MS = 10;
/** A client that asks and never reads is dropped, as its answers would pile up in memory. */
const MOST_UNREAD_ANSWERS = 1024;

/** Serves the recorder's socket. A slow client skips to the latest state, and holds nobody up. */
export class Server {
  readonly #clients = new Set<Client>();
  #listener: Deno.Listener | undefined;
  #recentPushes = 0;
  #outputIsDue = false;

  constructor(
    readonly path: string,
    readonly recorder: { handlers: Handlers; snapshot(): TerminalState; onSubscribe(): void },
  ) {}

  get hasSubscribers(): boolean {
    return [...this.#clients].some((client) => client.subscription);
  }

  /** Makes the socket, again if need be. */
  listen(): void {
    // Bound under a passing name, since closing a listener deletes its path, and does so late.
    const path = `${dirname(this.path)}/${randomId(6)}`;
    const listener = Deno.listen({ transport: "unix", path });
    Deno.chmodSync(path, PRIVATE_FILE);
    Deno.renameSync(path, this.path);
    attempt(() => this.#listener?.close());
    this.#listener = listener;
    (async () => {
      for await (const connection of listener) this.#serve(connection);
    })().catch(() => after(100, () => listener === this.#listener && attempt(() => this.listen())));
  }

  publish(reach: Subscription): void {
    const clients = [...this.#clients].filter(({ subscription }) =>
      subscription === "output" || subscription === reach
    );
    if (clients.length === 0) return;
    if (reach === "output" && !this.#mayPushOutput()) return;
    for (const client of clients) this.#push(client);
  }

  /** Resolves when every client has been sent the state as it is now. */
  async flush(): Promise<void> {
    const message = { protocol: PROTOCOL, state: this.recorder.snapshot() };
    await Promise.all([...this.#clients].map(({ wire }) => wire.send(message)));
  }

  #mayPushOutput(): boolean {
    if (this.#recentPushes === 0) {
      after(OUTPUT_PUSH_MS, () => {
        this.#recentPushes = 0;
        if (this.#outputIsDue) this.publish("output");
      });
    }
    // An echo and its answer come close together, so a few pushes may.
    this.#outputIsDue = ++this.#recentPushes > 4;
    return !this.#outputIsDue;
  }

  async #push(client: Client): Promise<void> {
    client.behind = true;
    if (client.busy) return;
    client.busy = true;
    // Whatever else this chunk of output changes goes into the same push.
    await undefined;
    while (client.behind && this.#clients.has(client)) {
      client.behind = false;
      await client.wire.send({ protocol: PROTOCOL, state: this.recorder.snapshot() });
    }
    client.busy = false;
  }

  async #serve(connection: Deno.Conn): Promise<void> {
    const client: Client = { wire: new Wire(connection), busy: false, behind: false };
    const gone = new AbortController();
    this.#clients.add(client);
    await client.wire.receive((request) => this.#answer(client, request, gone.signal));
    this.#clients.delete(client);
    gone.abort("the client left");
  }

  async #answer(client: Client, request: Request, signal: AbortSignal): Promise<void> {
    const { id, operation, subscribe, args } = request;
    if (operation === "unsubscribe") client.subscription = undefined;
    const { handlers, snapshot, onSubscribe } = this.recorder;
    const answer: Message = { protocol: PROTOCOL, id };
    try {
      if (request.protocol !== PROTOCOL || !Object.hasOwn(handlers, operation)) {
        throw new PairmuxError(
          "E_STATE",
          `this terminal's recorder speaks protocol ${PROTOCOL} and not the caller's; ` +
            "kill the terminal and open it again (nothing was changed)",
        );
      }
      requireWellFormed(operation, args);
      answer.result = await handlers[operation](args as never, signal);
    } catch (error) {
      answer.error = toWireError(error);
    }
    if (id === 0) return;
    if (client.wire.unwritten > MOST_UNREAD_ANSWERS) return client.wire.close();
    // Subscribed in the same step as the snapshot, so no change can fall between them.
    client.subscription = subscribe ?? client.subscription;
    client.wire.send({ ...answer, state: snapshot() });
    if (subscribe) onSubscribe();
  }
}
