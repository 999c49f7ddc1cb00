import { quoteIfNeeded } from "../../shell/quote.ts";
import { findProgram } from "../../system/files.ts";
import { selfCommand } from "../../system/self.ts";
import type { Home } from "../connect/home.ts";

/** Names the state dir, socket, project and program, so that it works in any shell of this user's. */
export function attachCommand({ stateDir, socket, names }: Home, terminal: string): string {
  const program = launcher().map(quoteIfNeeded).join(" ");
  return `env PAIRMUX_STATE_DIR=${quoteIfNeeded(stateDir)} PAIRMUX_SOCKET=${socket} ` +
    `${program} attach ${names.addressOf(terminal)}`;
}

/** The `pairmux` of this installation or checkout, or else the long way to start the program. */
function launcher(): string[] {
  const command = selfCommand();
  const entry = command.at(-1)!;
  const path = entry.endsWith("/main.ts")
    ? entry.replace(/main\.ts$/, "scripts/pairmux")
    : entry.replace(/\/lib\/pairmux\/[^/]+\/[^/]+$/, "/bin/pairmux");
  return findProgram(path, "") ? [path] : command;
}
