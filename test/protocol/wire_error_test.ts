import { assertEquals } from "@std/assert";
import { fromWireError, toWireError } from "../../lib/protocol/wire_error.ts";
import { DELIVERY_ENDINGS, PairmuxError } from "../../lib/system/errors.ts";

const fieldsOf = ({ code, message, reason, delivery }) => ({ code, message, reason, delivery });

for (const delivery of [undefined, ...Object.keys(DELIVERY_ENDINGS)]) {
  const error = new PairmuxError("E_BUSY", "it is running: echo (the input )").with({ delivery });

  Deno.test(`an error whose delivery is ${delivery} crosses the socket unchanged`, () => {
    assertEquals(fieldsOf(fromWireError(toWireError(error))), fieldsOf(error));
  });

  Deno.test(`a delivery of ${delivery} is understood from a recorder that has no such field`, () => {
    const { code, message } = error;
    assertEquals(fieldsOf(fromWireError({ code, message })), fieldsOf(error));
  });
}
