/** An error as it crosses a recorder's socket. */
import {
  asPairmuxError,
  DELIVERY_ENDINGS,
  type ErrorCode,
  type ErrorResult,
  type InputDelivery,
  PairmuxError,
} from "../system/errors.ts";

export interface WireError {
  code: ErrorCode;
  /** Whole, with its ending about the input, which is all that an older client reads. */
  message: string;
  /** An older recorder never sends it. */
  delivery?: InputDelivery;
  result?: ErrorResult;
}

export function toWireError(error: unknown): WireError {
  const { code, message, delivery, result } = asPairmuxError(error);
  return { code, message, delivery, result };
}

export function fromWireError({ code, message, delivery, result }: WireError): PairmuxError {
  // An older recorder may outlive an upgrade. Were its ending not recognised, the client would add
  // "was not delivered" to an error about input that was.
  delivery ??= (Object.keys(DELIVERY_ENDINGS) as InputDelivery[])
    .find((one) => message.endsWith(DELIVERY_ENDINGS[one]));
  const reason = delivery ? message.slice(0, -DELIVERY_ENDINGS[delivery].length) : message;
  return new PairmuxError(code, reason, undefined, delivery, result);
}
