import type { Message, Request } from "../../protocol/messages.ts";
import type { Wire } from "../../protocol/wire.ts";
import { attempt } from "../../system/files.ts";

export type ClientWire = Wire<Message, Request>;

/**
 * The connections that a server keeps between its calls, one for each recorder, by its socket.
 * Connecting anew would slow each call, and wake the recorder once more.
 */
export class IdleWires {
  readonly #wires = new Map<string, ClientWire>();

  take(socket: string): ClientWire | undefined {
    const wire = this.#wires.get(socket);
    this.#wires.delete(socket);
    if (!wire || attempt(() => Deno.lstatSync(socket))) return wire;
    // Only a failure to connect gets the recorder to make its deleted files again.
    wire.close();
    return undefined;
  }

  /** The wire must have no request unanswered. It is forgotten once its recorder has gone. */
  keep(socket: string, wire: ClientWire): void {
    this.#wires.get(socket)?.close();
    this.#wires.set(socket, wire);
    wire.receive(() => {}).then(() => {
      if (wire.hasEnded && this.#wires.get(socket) === wire) this.#wires.delete(socket);
    });
  }
}
