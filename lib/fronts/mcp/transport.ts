import { Buffer } from "node:buffer";
import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { KIB, MAX_INPUT_BYTES } from "../../system/limits.ts";

/** JSON can spend six bytes on one, and input over the limit must still get its refusal. */
const LONGEST_MESSAGE = 8 * MAX_INPUT_BYTES;

/**
 * Messages on standard input and output. The SDK's own transport closes when its input ends, which
 * drops the calls of a client that has piped its requests in. This one stays open until it is closed.
 */
export class StdioTransport implements Transport {
  onclose: Transport["onclose"];
  onerror: Transport["onerror"];
  onmessage: Transport["onmessage"];
  /** Resolves when the input ends, breaks or has an endless message. */
  readonly inputEnded: Promise<void>;
  #start!: () => void;
  #isClosed = false;

  constructor(readonly write: (text: string) => void) {
    // The SDK takes Node's global for granted.
    Object.assign(globalThis, { Buffer });
    this.inputEnded = new Promise<void>((start) => this.#start = start)
      .then(() => this.#readAll())
      .catch((error) => this.onerror?.(error));
  }

  start(): Promise<void> {
    return Promise.resolve(this.#start());
  }

  send(message: JSONRPCMessage): Promise<void> {
    return Promise.resolve(this.write(serializeMessage(message)));
  }

  close(): Promise<void> {
    if (!this.#isClosed) {
      this.#isClosed = true;
      this.onclose?.();
    }
    return Promise.resolve();
  }

  async #readAll(): Promise<void> {
    const unread = new ReadBuffer({ maxBufferSize: LONGEST_MESSAGE });
    const chunk = Buffer.alloc(64 * KIB);
    for (let count; !this.#isClosed && (count = await Deno.stdin.read(chunk)) !== null;) {
      unread.append(chunk.subarray(0, count));
      while (this.#handOver(unread));
    }
  }

  /** Says whether there was a whole line. One that is no message is reported, and passed over. */
  #handOver(unread: ReadBuffer): boolean {
    try {
      const message = unread.readMessage();
      if (!message) return false;
      this.onmessage?.(message);
    } catch (error) {
      this.onerror?.(error as Error);
    }
    return true;
  }
}
