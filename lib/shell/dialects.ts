import { quote, quoteLong } from "./quote.ts";

/** A command, as the recorder offers it to the shell. */
export interface Offer {
  /** The shell runs each serial at most once. */
  serial: number;
  command: string;
  /** Drawn over our line, for a person who attaches. */
  caption: string;
  previousCode: number;
}

/** All that the recorder does differently from one shell to another. */
export interface Dialect {
  /** The fixed line that runs the command file, as it is echoed. */
  line: string;
  /** The keys that put that line in place of whatever is typed, and submit it. */
  keys: string;
  /** The command file. A shell reads all of it before it acts, as the recorder may then wipe it. */
  file(offer: Offer): string;
  /** A hook marks the start of a person's command. Without one, the mode is `sentinel`. */
  marksTyping?: boolean;
  /** A hook marks the end of every line, so a prompt that comes without that is a repaint. */
  marksEnds?: boolean;
  /** Its history joins the lines of a command, so only the screen has them as they were typed. */
  joinsLines?: boolean;
  /** The tty edits its input, and the shell leaves the tty as the last program left it. */
  trustsTty?: boolean;
  /**
   * It edits a whole command in place: it has no prompt for later lines, paints over whatever is on
   * its rows, and our keys replace all of it.
   */
  editsInPlace?: boolean;
  /** What it draws in place of the start of a prompt that is too wide, and so before our mark. */
  ellipsis?: string;
  /**
   * Its whole news that a job has ended, in the form that the hooks ask for while a command runs.
   * No program prints that form by chance. A shell without one says nothing of jobs in a command.
   */
  newsOfEnd?: RegExp;
}

export type DialectName = "bash" | "old-bash" | "zsh" | "fish" | "sh";

/** `eval` would take a leading dash for an option of its own. */
export function asOperand(command: string): string {
  return command.startsWith("-") ? ` ${command}` : command;
}

function call(name: string, { serial, previousCode, caption }: Offer): string {
  return `\\${name} ${serial} ${previousCode} ${quote(caption)}`;
}

// The comment disarms whatever a person had to the right of the cursor.
const BASH_LINE = '{ \\_pm_begin;} &>/dev/null;\\eval "$_pm" #';
const SH_LINE = '{ \\_pm_begin;} 2>/dev/null;\\eval "$_pm" #';

const OLD_BASH: Dialect = {
  line: BASH_LINE,
  // Its editor echoes each key apart, so a leading space could land on a job's line.
  keys: `\x15${BASH_LINE}\n`,
  // The `return` spares bash the file's padding.
  file: (offer) =>
    `${call("_pm_take", offer)} && _pm_lines=(${
      asOperand(offer.command).replace(/\n$/, "").split("\n").map(quoteLong).join(" ")
    }); \\builtin return 0\n`,
  marksEnds: true,
  // Under `set -b`, the last of its lines has a CR before the tty's own.
  newsOfEnd: /^\[\d+\][-+ ] {2}(?<outcome>\S+)(?:(?!\[\d+\][-+ ] {2})(?:[^\r]|\r\n))*?\r\r\n/,
};

// In zsh and fish a key binding types the line, which spares them a redraw for each character.
export const DIALECTS: Record<DialectName, Dialect> = {
  "bash": { ...OLD_BASH, keys: `\x15 ${BASH_LINE}\n`, marksTyping: true, joinsLines: true },
  "old-bash": OLD_BASH,
  "zsh": {
    line: "_pm_run",
    keys: "\x1d\n",
    // Single quotes could meet RC_QUOTES.
    file: (offer) =>
      `\\_pm_offer ${offer.serial} ${offer.previousCode} ${quoteLong(offer.caption)} ` +
      quoteLong(offer.command),
    marksTyping: true,
    marksEnds: true,
    // Under LONG_LIST_JOBS, each process has a line with its pid.
    newsOfEnd: /^\[\d+\] {2}[-+ ] (?:\d+ .* \| \r\n +)*(?<pid>\d+) (?<outcome>\S+).*(?<! \| )\r\n/,
  },
  "fish": {
    line: "eval $_pm; _pm_left #",
    keys: "\x1d",
    file: ({ serial, caption, command }) => `${serial}\0${caption}\0${asOperand(command)}\0`,
    marksTyping: true,
    marksEnds: true,
    editsInPlace: true,
    ellipsis: "…",
  },
  "sh": {
    line: SH_LINE,
    keys: `\x15 ${SH_LINE}\n`,
    file: (offer) => `${call("_pm_take", offer)} ${quoteLong(asOperand(offer.command))}`,
    trustsTty: true,
  },
};
