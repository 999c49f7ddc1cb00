/** A shell words a job's command in its own way. These tell its wording from other text. */

/** What bash adds as it spells out `f()`, `elif`, `>&2` and `|&`. */
const ADDED_WORDS = ["function", "else", "if", "fi", "0", "1", "2"];
const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const KEYWORD =
  /(?<=(?:^|[;&|(!{]|\b(?:do|then|else|time)\s)\s*)(for|while|until|select|if|case|\{|done|fi|esac|\})(?![^\s;&|)])/gm;
const CLOSERS = ["done", "fi", "esac", "}"];

export function essence(command: string): string {
  return command.replace(/[\s;'"\\]+/g, "");
}

function wordsOf(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}

/** Whether the text has no word but the command's own and those that a shell adds. */
export function isInWordsOf(text: string, command: string): boolean {
  const known = new Set([...wordsOf(command), ...ADDED_WORDS]);
  return wordsOf(text).every((word) => known.has(word));
}

/** Whether a loop, a branch or a group is still open at the end of the text. */
export function isUnclosed(job: string): boolean {
  const bare = job.replace(QUOTED, "_");
  const keywords = bare.match(KEYWORD) ?? [];
  return bare.split("(").length > bare.split(")").length ||
    keywords.length > 2 * keywords.filter((word) => CLOSERS.includes(word)).length;
}
