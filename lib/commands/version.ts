import type { CommandRecord } from "./flags/record.ts";
import type { Draft } from "../client/reply/reply.ts";
import { VERSION } from "../system/version.ts";

export const record = {
  name: "version",
  summary: "Print the version",
  operands: [],
  required: 0,
  flags: [],
  statuses: ["ok"],
  examples: ["version"],
} satisfies CommandRecord;

export function operate(): Promise<Draft> {
  return Promise.resolve({ status: "ok", output: `pairmux ${VERSION}` });
}
