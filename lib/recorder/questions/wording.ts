/** What a line's words suggest. It names a prompt's kind, and settles what evidence leaves open. */

const SECRET_WORDS = [
  "pass ?(word|phrase|code|wort)|\\bpin\\b|\\botp\\b|(verification|security|2fa) code",
  "(api|secret|access|auth)[ _-]?(key|token)|mot de passe|phrase secrète|contraseña|senha",
  "kennwort|wachtwoord|lösenord|hasło|пароль|密码|密碼|口令|パスワード|암호|비밀번호",
].join("|");
/** These name a secret only as the last word of a question that is about nothing else. */
const SECRET_NOUNS = "(?<![a-z/.])(token|secret|key|credentials?|mnemonic|(seed|recovery) phrase)";
const ABOUT_SECRET = new RegExp(
  "\\b(file|path|folder|directory|name|id|length|size|type of|kind|limit|algorithm|public|" +
    "primary|foreign|sort|cache|press|hit|which|select|choose)\\b",
  "i",
);
const ASIDE = "( (for|of|from|to|here)\\b.*| ?\\(.*\\)| ?\\[.*\\])?";
const MASK = "[*•●▪∙·]";
const MENTIONS_SECRET = new RegExp(`(${SECRET_WORDS}).*[:：?›>]\\s*${MASK}*\\s*$`, "i");
/** The secret is what is asked for, and not, say, the name of a password file. */
const NAMES_SECRET = new RegExp(`(${SECRET_WORDS})( for .*| ?\\(.*\\))?\\s*[:：?›>]\\s*$`, "i");
const ENDS_IN_NOUN = new RegExp(`${SECRET_NOUNS}${ASIDE}(\\s*[:：?›»‣]| >)[\\s›»‣]*$`, "i");
/** Prompt libraries mark a question at its start, and may end it with nothing. */
const MARKED_SECRET = new RegExp(
  `^\\W*?([?◆]|enter|type|paste|input|provide|your) (.*)?((${SECRET_WORDS}).*|${SECRET_NOUNS}${ASIDE}\\W*)$`,
  "iu",
);
const SAYS_HIDDEN = /\b(input|typing) (is |will be )?(masked|hidden)\b|\btoggle visibility\b/i;
/** One run, after a label or a border. A rule of stars and `*** Menu ***` have no such thing. */
const ENDS_IN_MASK = new RegExp(`^[^*•●▪∙]*[\\s:›>]${MASK}{3,}[_█ ]*$`);
/** A REPL's or a shell's prompt, and whatever has been typed behind it. */
const FOLLOWS_PROMPT = /^([\w@:~/.>-]*[>$#]|\.{3}|In \[\d+\]:) /;

const YES = "y|yes|j|ja|o|oui|s|s[íi]|sim|t|tak|д|да|是|はい";
const NO = "n|no|nein|nee|nej|nie|non|n[ãa]o|н|нет|否|いいえ";
const CONFIRM = new RegExp(
  `(^|[\\s[(（])\\[?((${YES})\\]?\\s*(/|,|\\||or)\\s*\\[?(${NO})|(${NO})\\s*/\\s*(${YES}))` +
    "($|[\\s\\])）/,?:])|\\[y\\]es, \\[n\\]o|\\[yn\\]",
  "i",
);
const CONFIRMING_QUESTION = new RegExp(
  "(\\b(remove|delete|overwrite|replace|descend|continue|proceed|sure)\\b|^(rm|cp|mv|ln) ?: )" +
    ".*[?？]\\s*(\\([yn]\\)\\s*)?$",
  "i",
);

const PAGER = new RegExp(
  "^:$|\\(END\\)|--\\s?More\\s?--|\\blines \\d+-\\d+|press (h for help or )?q to quit\\)|" +
    "\\b(ret|return|enter|space)\\b.{0,3}(for more|to continue)\\b.*\\bq\\b.*\\bquit",
  "i",
);
const KEY_PRESS =
  /(press|hit) (<?(enter|return)>?|any key)(?!.*\b(stop|quit|exit|restart|re-?run))/i;
const QUESTION = /([:：?？>›❯»]|[$#%] |[\])] )\s*$|^(\.{3}|\|) $|^\? \S|^press (any key|enter)/i;
const REQUEST = /[?？]\s*$|^\W*(please |now )?(enter|type|choose|select|pick|paste)\b.*[:：]\s*$/i;
const SHELL_PROMPT = /(?<![=\-'"(*!])[$#]\s*$|(?<!\d)%\s*$|[❯λ]\s*$|^➜ /;

const AT_WORK = /\b(listening|serving|watching|running|waiting for (file )?changes)\b/i;
const BANNER = new RegExp(
  "https?://|\\b(listening|serving|watching|running (on|at)|ready|started|shortcuts?)\\b|" +
    "waiting for (file )?changes|\\bto (quit|stop|exit|restart|reload|re-?run|show help)\\b",
  "i",
);

// Patterns with \p{L} stand inside functions, because making one would slow a recorder's start.

/** A spinner's glyph, a percentage, or a word that trails off. */
function isProgress(line: string): boolean {
  return /^\s*[\u2800-\u28ff◐◓◑◒]|\d%(?!.*[:>]\s*$)|\p{L} ?(\.{3}|…)\s*[-\\|/]?\s*$/u.test(line);
}

export const wording = {
  mentionsSecret: (line: string): boolean =>
    MENTIONS_SECRET.test(line) || SAYS_HIDDEN.test(line) ||
    (ENDS_IN_NOUN.test(line) || MARKED_SECRET.test(line)) && !ABOUT_SECRET.test(line),
  namesSecret: (line: string): boolean =>
    NAMES_SECRET.test(line) || ENDS_IN_NOUN.test(line) && !ABOUT_SECRET.test(line),
  namesPassword: (line: string): boolean => NAMES_SECRET.test(line),
  endsInMask: (line: string): boolean => ENDS_IN_MASK.test(line),
  isOption: (line: string): boolean =>
    /^[\s│┃|]*([❯›>▸→]\s*)?([●○◉◯◻◼] |\[[ x]\] )|^[\s│┃|]*[❯▸→] +\p{L}/u.test(line),
  isAnswered: (line: string): boolean => /^\s*[◇✔✓√] /.test(line),
  /** It is the text of a question. */
  isLabel: (line: string): boolean => /^\s*[?◆] +\S|\p{L}.*[:：?？]/u.test(line),
  /** It has the mark of an open question, or ends as a field's label does. */
  opensQuestion: (line: string): boolean => /^\s*[?◆] +\S|[\p{L}\d)][:：?？]\s*$/u.test(line),
  followsPrompt: (line: string): boolean => FOLLOWS_PROMPT.test(line),
  isConfirm: (line: string): boolean => CONFIRM.test(line) || CONFIRMING_QUESTION.test(line),
  isPager: (line: string): boolean => PAGER.test(line),
  /** It ends as prompts do. That means little unless the cursor is still on the line. */
  isQuestion: (line: string): boolean =>
    QUESTION.test(line) && !isProgress(line) || wording.isRequest(line),
  /** It asks in so many words. */
  isRequest: (line: string): boolean =>
    REQUEST.test(line) || CONFIRM.test(line) || KEY_PRESS.test(line),
  isShellPrompt: (line: string): boolean => SHELL_PROMPT.test(line),
  /** What a server or a watcher says once it is up. */
  isBanner: (line: string): boolean => BANNER.test(line),
  isAtWork: (line: string): boolean => AT_WORK.test(line) && !wording.isRequest(line),
  /** A banner or a sign of progress, and not something that is being typed behind a prompt. */
  isStatus: (line: string): boolean =>
    (BANNER.test(line) || isProgress(line)) && !FOLLOWS_PROMPT.test(line) && !PAGER.test(line),
};
