import type { CommandRecord } from "../flags/record.ts";

export const record: CommandRecord = {
  name: "doctor",
  summary: "",
  operands: [],
  required: 0,
  flags: [],
  statuses: [],
  examples: [],
};

export function perform(): Promise<number> {
  return Promise.resolve(1);
}
