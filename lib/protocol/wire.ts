import { attempt } from "../system/files.ts";
import { KIB, MAX_INPUT_BYTES, MIB } from "../system/limits.ts";
import { concat, decode, encode, NEWLINE } from "../system/text.ts";

/** JSON can take six bytes to spell one. */
export const MAX_MESSAGE_BYTES = 6 * MAX_INPUT_BYTES + MIB;

/** Splits a byte stream into JSON objects. Throws on anything else, or past the limit. */
export class MessageParser<T> {
  #parts: Uint8Array[] = [];
  #bytes = 0;

  constructor(readonly limit = MAX_MESSAGE_BYTES) {}

  push(chunk: Uint8Array): T[] {
    const messages: T[] = [];
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = newline < 0 ? chunk.slice(start) : chunk.subarray(start, newline);
      if ((this.#bytes += part.length) > this.limit) throw new RangeError("message too long");
      this.#parts.push(part);
      if (newline < 0) break;
      const message = JSON.parse(decode(concat(this.#parts)));
      if (typeof message !== "object" || message === null) throw new TypeError("not a message");
      messages.push(message);
      this.#parts = [];
      this.#bytes = 0;
      start = newline + 1;
    }
    return messages;
  }
}

/** One end of a socket that carries messages. */
export class Wire<Incoming, Outgoing> {
  /** How many messages are waiting to be written. */
  unwritten = 0;
  hasEnded = false;
  #queue: string[] = [];
  #writing: Promise<void> = Promise.resolve();
  #receiver: { onMessage(message: Incoming): void; done(): void } | undefined;

  constructor(readonly connection: Deno.Conn) {}

  /**
   * Hands over each message until the other end closes, breaks or sends nonsense, or until the next
   * call of this takes over.
   */
  receive(onMessage: (message: Incoming) => void): Promise<void> {
    if (this.hasEnded) return Promise.resolve();
    const earlier = this.#receiver;
    const receiving = new Promise<void>((done) => this.#receiver = { onMessage, done });
    if (earlier) earlier.done();
    else this.#readAll();
    return receiving;
  }

  /** Holds a message until the next `send` or `flush`, as each write has to wake the other end. */
  enqueue(message: Outgoing): void {
    this.#queue.push(JSON.stringify(message) + "\n");
    this.unwritten++;
  }

  send(message: Outgoing): Promise<void> {
    this.enqueue(message);
    return this.flush();
  }

  /**
   * Resolves once all is written. A write fails only when the other end has gone, which `receive`
   * reports after it has read all that the other end sent.
   */
  flush(): Promise<void> {
    return this.#writing = this.#writing.then(async () => {
      const lines = this.#queue.splice(0);
      const bytes = encode(lines.join(""));
      for (let done = 0; done < bytes.length;) {
        done += await this.connection.write(bytes.subarray(done));
      }
      this.unwritten -= lines.length;
    }).catch(() => {});
  }

  close(): void {
    attempt(() => this.connection.close());
  }

  async #readAll(): Promise<void> {
    const parser = new MessageParser<Incoming>();
    const buffer = new Uint8Array(16 * KIB);
    try {
      for (let count; (count = await this.connection.read(buffer)) !== null;) {
        for (const message of parser.push(buffer.subarray(0, count))) {
          this.#receiver!.onMessage(message);
        }
      }
    } catch {
      // To the caller, every way that a socket can end is the same.
    }
    this.close();
    this.hasEnded = true;
    this.#receiver!.done();
  }
}
