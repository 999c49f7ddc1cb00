import { PairmuxError } from "../../system/errors.ts";
import type { Home } from "./home.ts";
import type { Claim } from "./names.ts";
import { bareName } from "./terminal_key.ts";

const LISTED_NAMES = 20;

/** Claims a name for opening, or says why it can't be. */
export function claimName(home: Home, name: string, cwd?: string): Claim {
  const claim = home.names.claim(name, cwd);
  if (!claim) throw notFound(home, name);
  return claim;
}

/** Says why a name reaches no terminal, and what would. */
export function notFound({ names }: Home, name: string): PairmuxError {
  const namesakes = names.namesakes(name).filter((one) => one !== names.addressOf(name));
  if (namesakes.length > 0) {
    const choices = listed(namesakes.map((one) => `${one} (in ${names.rootOf(one) ?? "?"})`));
    const message = names.isAmbiguous(name)
      ? `"${name}" could mean several terminals; name one: ${choices}`
      : `no terminal "${name}" in this project; to mean another project's, name it: ${choices}`;
    // Looking is all that is safe to do blindly to a terminal that may be someone else's.
    const hint = namesakes.length === 1
      ? { command: "peek", args: { terminal: namesakes[0] } }
      : { command: "ls", args: { everywhere: true } };
    return new PairmuxError("E_NO_TERMINAL", message, hint);
  }
  const others = names.here().filter((other) => other !== name);
  const known = others.length > 0
    ? `there ${others.length > 1 ? "are" : "is"} ${listed(others)}`
    : "there are none";
  return new PairmuxError("E_NO_TERMINAL", `no terminal "${name}"; ${known}`, {
    command: "new",
    args: { name: bareName(name) },
  });
}

function listed(items: string[]): string {
  const more = items.length > LISTED_NAMES ? ` and ${items.length - LISTED_NAMES} more` : "";
  return items.slice(0, LISTED_NAMES).join(", ") + more;
}
