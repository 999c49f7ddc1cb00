/** What `--create` makes of its flags when the terminal is already there, live or dead. */
import type { Settings, Size, TerminalState } from "../../protocol/state.ts";
import { chooseShell } from "../../shell/choose.ts";
import { badArgs, type PairmuxError } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import type { Link } from "../connect/link.ts";
import { fingerprint } from "../../system/text.ts";
import { isSet, secretsOf, terminalEnvironment, variableNames } from "./environment.ts";
import { parentsMasking, unstoredOf } from "./masking.ts";
import { type OpenOptions, workingDirectory } from "./open.ts";

/** The flags that format 1 kept no trace of. */
const UNKEPT = {
  shell: "shell",
  noRc: "no-rc",
  env: "env",
  redact: "redact",
  maxJournal: "max-journal",
};

/** Refuses any setting that a live terminal doesn't already have. No value is repeated. */
export async function requireSettings(
  link: Link,
  asked: OpenOptions,
  signal?: AbortSignal,
): Promise<void> {
  const { name, openedIn, size, recording, origin } = link.state;
  const settings = origin?.settings;
  const sizes = [size, settings?.size ?? size].map(sizeText);
  const faults = [
    asked.cwd && workingDirectory(asked.cwd) !== openedIn &&
    `was opened in ${openedIn}, not ${asked.cwd}`,
    asked.size && !sizes.includes(sizeText(asked.size)) && `has --size ${sizes[0]}`,
    asked.record && !(settings?.record ?? recording) && "was opened without --record",
    ...settings ? await differences(link, { asked, settings, signal }) : unkeptFlags(asked, true)
      .map((flag) => `was opened by an older pairmux, which didn't store --${flag}`),
  ].filter(Boolean);
  if (faults.length === 0) return;
  throw refusal(
    name,
    `${faults.join(", and ")}; a live terminal can't be set up again, so use another name, or ` +
      "kill it first",
  );
}

async function differences(
  link: Link,
  { asked, settings, signal }: { asked: OpenOptions; settings: Settings; signal?: AbortSignal },
): Promise<unknown[]> {
  const { env = [], redact = [] } = asked;
  const environment = terminalEnvironment(env);
  const unstored = env.length + redact.length > 0 ? await unstoredOf(link, signal) : undefined;
  const shell = asked.shell &&
    chooseShell(asked.shell, { path: environment.PATH }).command.join(" ");
  const hasValue = (name: string): boolean =>
    !!unstored?.envSums.includes(fingerprint(`${name}=${environment[name]}`));
  // A caller that lacks the variable can only mean the value that the terminal has.
  const isMasked = (name: string): boolean =>
    settings.redact.includes(name) && !isSet(name, environment) ||
    !!unstored?.secrets.includes(secretsOf([name], environment)[0]!);
  return [
    shell && realProgram(shell) !== realProgram(settings.shell) && `has --shell ${settings.shell}`,
    asked.noRc && !settings.noRc && "was opened without --no-rc",
    asked.maxJournal !== undefined && asked.maxJournal !== settings.maxJournal &&
    `has --max-journal ${settings.maxJournal}`,
    ...variableNames(env).filter((name) => !hasValue(name))
      .map((name) => `was not opened with that value of --env ${name}`),
    ...redact.filter((name) => !isMasked(name))
      .map((name) => `does not mask that value of --redact ${name}`),
  ];
}

/**
 * The options that open a dead terminal as it was, under any that are asked for now. `unknown` has
 * the flags of which its files say nothing.
 */
export async function restoredOptions(
  state: TerminalState,
  asked: OpenOptions,
  signal?: AbortSignal,
): Promise<{ options: OpenOptions; unknown?: string[] }> {
  const { name, openedIn, origin } = state;
  if (state.program) {
    throw refusal(name, "ran a program (--cmd), not a shell; new opens a shell under its name");
  }
  const settings = origin?.settings;
  const environment = terminalEnvironment(asked.env ?? []);
  const inherited = settings?.redact.length ? (await parentsMasking(signal)).names : [];
  const options = {
    ...asked,
    cwd: asked.cwd ?? (openedIn || undefined),
    shell: asked.shell ?? settings?.shell,
    noRc: asked.noRc ?? settings?.noRc,
    size: asked.size ?? settings?.size ?? (state.id ? state.size : undefined),
    maxJournal: asked.maxJournal ?? settings?.maxJournal,
    record: asked.record ?? settings?.record ?? !!state.recording,
  };
  const given = variableNames(asked.env ?? []);
  const missing = [
    !asked.cwd && openedIn && !attempt(() => workingDirectory(openedIn)) &&
    `its folder ${openedIn} is gone (give --cwd)`,
    !asked.shell && settings && !attempt(() => chooseShell(settings.shell, {})) &&
    `its shell ${settings.shell} is gone (give --shell)`,
    ...(settings?.env ?? []).filter((one) => !given.includes(one))
      .map((one) => `the value of --env ${one} is never stored (give it again)`),
    // Opening masks these again by itself, as long as they have values.
    ...(settings?.redact ?? []).filter((one) =>
      !isSet(one, environment) && !inherited.includes(one)
    )
      .map((one) => `it had --redact ${one}, and that variable is not set here (set it)`),
  ].filter(Boolean);
  if (missing.length > 0) {
    throw refusal(
      name,
      `is dead, and can't be opened as it was: ${missing.join("; ")}. new opens it afresh`,
    );
  }
  const unknown = settings ? [] : unkeptFlags(asked, false);
  return { options, unknown: unknown.length > 0 ? unknown : undefined };
}

function unkeptFlags(asked: OpenOptions, given: boolean): string[] {
  return Object.entries(UNKEPT)
    .filter(([option]) => (asked[option as keyof typeof UNKEPT] !== undefined) === given)
    .map(([, flag]) => flag);
}

function refusal(name: string, fault: string): PairmuxError {
  return badArgs(`terminal "${name}" ${fault}`, { command: "peek", args: { terminal: name } });
}

function sizeText({ columns, rows }: Size): string {
  return `${columns}x${rows}`;
}

/** The last name counts too: bash behaves differently when it is called as `sh`. */
function realProgram(path: string): string {
  return `${attempt(() => Deno.realPathSync(path)) ?? path} ${path.replace(/.*\//, "")}`;
}
