/** What a new terminal masks besides what `--redact` names. */
import type { Operations } from "../../protocol/messages.ts";
import type { TerminalState } from "../../protocol/state.ts";
import { type Environment, variable } from "../../system/environment.ts";
import { attempt } from "../../system/files.ts";
import { Home } from "../connect/home.ts";
import { ask, Link } from "../connect/link.ts";
import { storedState } from "../connect/stored_state.ts";
import { addressOfKey } from "../connect/terminal_key.ts";
import { isSet, secretsOf } from "./environment.ts";

export interface Masking {
  names: string[];
  secrets: string[];
}

/** What a recorder holds only in memory. Nothing, if the terminal is dead. */
export async function unstoredOf(
  link: Link,
  signal?: AbortSignal,
): Promise<Operations["unstored"][1] | undefined> {
  return await ask(link, ["unstored", {}], signal)
    .catch((error) => link.dead ? undefined : Promise.reject(error));
}

/**
 * The masking of the terminal that this process runs in, in whichever set that is. Its recorder is
 * asked for the values, since the caller may have changed or unset the variables.
 */
export async function parentsMasking(signal?: AbortSignal): Promise<Masking> {
  const [, stateDir, socket, key] =
    /^(.*)\/([^/]+)\/terminals\/([^/]+)$/s.exec(variable("PAIRMUX_INSIDE") ?? "") ?? [];
  const link = key && attempt(() => {
    const home = new Home({ stateDir, socket });
    return new Link(home, home.names.caller ? addressOfKey(key) : key);
  });
  const names = link ? maskedNames(link.state) : [];
  if (!link || names.length === 0) return { names, secrets: [] };
  const unstored = await unstoredOf(link, signal).finally(() => link.close());
  return { names, secrets: unstored?.secrets ?? [] };
}

/** Adds the parent's masking, and that of the name's last opening, whose journal carries on. */
export async function withInherited(
  own: Masking,
  { home, name, environment, signal }: {
    home: Home;
    name: string;
    environment: Environment;
    signal: AbortSignal;
  },
): Promise<Masking> {
  const parent = await parentsMasking(signal);
  const carried = [...parent.names, ...maskedNames(storedState(home, name))]
    .filter((one) => isSet(one, environment));
  return {
    names: [...new Set([...own.names, ...parent.names, ...carried])],
    secrets: [
      ...new Set([
        ...own.secrets,
        ...parent.secrets,
        ...secretsOf([...new Set(carried)], environment),
      ]),
    ],
  };
}

function maskedNames(state: TerminalState | undefined): string[] {
  return state?.origin?.settings?.redact ?? [];
}
