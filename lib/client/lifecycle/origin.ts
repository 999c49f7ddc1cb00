/** The part of a recorder's spec that says whose the terminal is, and what it was opened with. */
import { ownConfinement } from "../connect/confinement.ts";
import type { RecorderSpec } from "../../protocol/messages.ts";
import type { Project, Size } from "../../protocol/state.ts";
import type { Shell } from "../../shell/choose.ts";
import type { Environment } from "../../system/environment.ts";
import { DEFAULT_JOURNAL_BYTES } from "../../system/limits.ts";
import type { Home } from "../connect/home.ts";
import { fingerprint } from "../../system/text.ts";
import { bareName } from "../connect/terminal_key.ts";
import { variableNames } from "./environment.ts";
import { withInherited } from "./masking.ts";
import type { OpenOptions } from "./open.ts";

const DEFAULT_SIZE: Size = { columns: 120, rows: 50 };
/** The spec travels in one variable, which Linux limits to 128 KiB. */
const MOST_INHERITED_SUMS = 1000;

export type Identity = Pick<
  RecorderSpec,
  "name" | "origin" | "parent" | "size" | "maxJournal" | "record" | "secrets" | "envSums"
>;

export async function identityOf(
  home: Home,
  { name, project, setup, signal }: {
    name: string;
    project?: Project;
    setup: OpenOptions & { chosen: Shell; environment: Environment; secrets: string[] };
    signal: AbortSignal;
  },
): Promise<Identity> {
  const { environment, size = DEFAULT_SIZE, maxJournal = DEFAULT_JOURNAL_BYTES } = setup;
  const { noRc = false, record = false } = setup;
  const own = { names: setup.redact ?? [], secrets: setup.secrets };
  const { names: redact, secrets } = await withInherited(own, { home, name, environment, signal });
  const env = variableNames(setup.env ?? []);
  const shell = setup.chosen.command.join(" ");
  const key = home.names.keyOf(name);
  const inside = home.inside && home.names.keyOf(home.inside);
  return {
    name: bareName(key),
    origin: {
      key,
      project,
      settings: { shell, noRc, size, maxJournal, record, env, redact },
      sandbox: ownConfinement(),
    },
    parent: inside === key ? undefined : inside,
    size,
    maxJournal,
    record,
    secrets,
    envSums: [...env, ...Object.keys(environment).slice(0, MOST_INHERITED_SUMS)]
      .map((one) => fingerprint(`${one}=${environment[one]}`)),
  };
}
