/** The caller's environment. Deno's own calls drop, or fail on, a variable that isn't UTF-8. */
import { fromBytes } from "./byte_strings.ts";
import { attempt } from "./files.ts";
import { decode } from "./text.ts";

/** Names and values are byte strings (`byte_strings.ts`). */
export type Environment = Record<string, string>;

/** The launcher's copy, in base64 and in numbered parts, of the variables that its `sh` drops. */
const DROPPED = "PAIRMUX_DROPPED_";

/** The caller's environment, as it was before our launcher set things for Deno. */
export function callersEnvironment(): Environment {
  const { PAIRMUX_LAUNCHER_VARS: list = "", PAIRMUX_NODE_OPTIONS: nodeOptions, ...environment } =
    ownEnvironment();
  const added = list.split(" ");
  const dropped = added.filter((name) => name.startsWith(DROPPED))
    .map((name) => environment[name] ?? "").join("");
  for (const name of added) delete environment[name];
  if (nodeOptions !== undefined) environment.NODE_OPTIONS = nodeOptions;
  if (dropped === "") return environment;
  const bytes = Uint8Array.from(attempt(() => atob(dropped)) ?? "", (byte) => byte.charCodeAt(0));
  return { ...parse(bytes), ...environment };
}

/** The part of the caller's environment that `Deno.Command` can pass on unchanged. */
export function passableEnvironment(): Environment {
  return Object.fromEntries(
    Object.entries(callersEnvironment()).filter((entry) => entry.join("=").isWellFormed()),
  );
}

/** As `Deno.env.get`, but bytes that aren't UTF-8 become U+FFFD, where that would throw. */
export function variable(name: string): string | undefined {
  try {
    return Deno.env.get(name);
  } catch {
    return ownEnvironment()[name]?.toWellFormed();
  }
}

function ownEnvironment(): Environment {
  const initial = attempt(() => Deno.readFileSync("/proc/self/environ"));
  if (initial && !decode(initial).includes("\ufffd")) return Deno.env.toObject();
  // A child inherits every byte, and unlike /proc it shows what the program has set or deleted since.
  const listing = attempt(() => new Deno.Command("/usr/bin/env", { args: ["-0"] }).outputSync());
  if (listing?.success) return parse(listing.stdout);
  return initial ? parse(initial) : Deno.env.toObject();
}

/** Reads `NAME=value` entries that each end in a NUL. */
function parse(bytes: Uint8Array): Environment {
  return Object.fromEntries(
    fromBytes(bytes).split("\0").flatMap((entry) => {
      const at = entry.indexOf("=");
      return at > 0 ? [[entry.slice(0, at), entry.slice(at + 1)]] : [];
    }),
  );
}
