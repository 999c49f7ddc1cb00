import { type Given, STEP_FLAGS } from "../../commands/flags/table.ts";
import type { Words } from "./argv.ts";

const ORDER: string[] = [...STEP_FLAGS, "enter"];

/**
 * Takes the flags that type something out of a command line, and gives them as the steps of
 * `input`. Those that come once each in the usual order are left: any recorder can type them.
 */
export function takeSteps({ flags }: Words): { flags: Words["flags"]; given: Given } {
  const typing = flags.filter(({ name, value }) =>
    name === "enter" || name === "stdin"
      ? value === "true"
      : ORDER.includes(name) && value !== undefined
  );
  // A lone --enter ahead of the answer would accept a default unseen, so it is pressed last.
  if (typing.findLastIndex(({ name }) => name === "enter") === 0) typing.push(typing.shift()!);
  const ranks = typing.map(({ name }) => ORDER.indexOf(name === "stdin" ? "text" : name));
  const isUsual = ranks.every((rank, at) =>
    at === 0 || rank > ranks[at - 1]! || rank === ranks[at - 1] && ORDER[rank] === "key"
  );
  if (isUsual) return { flags, given: {} };
  return {
    flags: flags.filter((flag) => !typing.includes(flag)),
    given: { input: typing.map(({ name, value }) => ({ [name]: value })) },
  };
}
