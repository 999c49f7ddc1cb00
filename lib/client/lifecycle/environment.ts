import { toBytes } from "../../system/byte_strings.ts";
import { callersEnvironment } from "../../system/environment.ts";
import { badArgs } from "../../system/errors.ts";
import { attempt } from "../../system/files.ts";
import { MAX_REDACTED_BYTES } from "../../system/limits.ts";
import { byteLength, decode } from "../../system/text.ts";

/** These describe the caller's terminal, or are our own plumbing in it. */
const NOT_INHERITED =
  /^(TERM|TERM_PROGRAM(_VERSION)?|TERMCAP|TMUX(_PANE)?|STY|COLUMNS|LINES|_|PWD|PAIRMUX_(CMD|HOOKS|STARTING|SERVER))$/;

/** All but the first belong to programs that prefer them to it, or that ignore it. */
const PAGERS = [
  ...["PAGER", "GIT_PAGER", "MANPAGER", "SYSTEMD_PAGER", "GH_PAGER", "GLAB_PAGER", "AWS_PAGER"],
  ...["PSQL_PAGER", "JJ_PAGER", "BAT_PAGER", "DELTA_PAGER", "RI_PAGER", "PERLDOC_PAGER"],
];
const TERMINFO = ["/etc", "/lib", "/usr/lib", "/usr/share"].map((base) => `${base}/terminfo`);

/** The caller's environment, fitted to a terminal that nobody pages through. */
export function terminalEnvironment(settings: string[]): Record<string, string> {
  const environment = Object.fromEntries(
    Object.entries(callersEnvironment()).filter(([name]) => !NOT_INHERITED.test(name)),
  );
  for (const name of PAGERS) environment[name] = "cat";
  const hasTmuxEntry = TERMINFO.some((base) =>
    attempt(() => Deno.statSync(`${base}/t/tmux-256color`))
  );
  environment.TERM = hasTmuxEntry ? "tmux-256color" : "screen-256color";
  // The pane speaks UTF-8, and with no locale at all line editors would mangle it.
  if (!environment.LANG && !environment.LC_ALL && !environment.LC_CTYPE) {
    environment.LC_CTYPE = Deno.build.os === "darwin" ? "UTF-8" : "C.UTF-8";
  }
  for (const setting of settings) {
    const [, name, value] = /^([A-Za-z_][\w.-]*)=(.*)$/s.exec(setting) ?? [];
    if (name === undefined) {
      throw badArgs(`bad --env "${setting.split("=")[0]!.slice(0, 80)}": write NAME=value`);
    }
    if (value!.includes("\0")) throw badArgs(`bad --env "${name}": a value can't hold a NUL`);
    environment[name] = value!;
  }
  return environment;
}

/** The names that these `--env` settings set. */
export function variableNames(settings: string[]): string[] {
  return [...new Set(settings.map((setting) => setting.split("=", 1)[0]!))];
}

export function isSet(name: string, environment: Record<string, string>): boolean {
  return Object.hasOwn(environment, name) && environment[name]!.trim() !== "";
}

/** The values of the variables given to `--redact`. */
export function secretsOf(names: string[], environment: Record<string, string>): string[] {
  const secrets = names.map((name) => {
    // As the shaper would show it, if it isn't UTF-8.
    if (isSet(name, environment)) return decode(toBytes(environment[name]!));
    // What was given may be the secret itself, so only something shaped like a name is repeated.
    const which = /^[A-Z_][A-Z0-9_]*$/.test(name) ? name : "the one given";
    throw badArgs(`--redact takes the name of a variable that is set, and ${which} is not`);
  });
  if (byteLength(secrets.join("")) > MAX_REDACTED_BYTES) {
    throw badArgs("the values to redact are over the limit of 16 KiB in all");
  }
  return secrets;
}
