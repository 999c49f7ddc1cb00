import type { Survivor } from "../../protocol/messages.ts";
import type { Home } from "../connect/home.ts";
import type { Draft } from "./reply.ts";

const MOST_LISTED = 20;

/** Names the processes that terminals have left, and the call that ends those that are daemons. */
export function survivorParts(
  home: Home,
  survivors: Survivor[],
  terminals: { name: string }[],
): Pick<Draft, "survivors" | "output" | "next"> {
  const folders = new Set(survivors.map(({ daemonOf }) => daemonOf));
  const names = terminals.map(({ name }) => name)
    .filter((name) => folders.has(home.terminalFolder(name)));
  const unlisted = survivors.length - MOST_LISTED;
  const notes = [
    names.length > 0 && "daemons were left running; end them only if nobody else is using them",
    unlisted > 0 && `${unlisted} more survivors are not listed`,
  ];
  return {
    survivors: survivors.slice(0, MOST_LISTED).map(({ pid, name }) => ({ pid, name })),
    output: notes.filter(Boolean).join("\n"),
    next: names.length > 0 ? [{ command: "kill", args: { terminals: names, daemons: true } }] : [],
  };
}
