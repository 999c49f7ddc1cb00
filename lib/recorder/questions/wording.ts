/** What a line's words suggest. It names a prompt's kind, and settles what evidence leaves open. */

const SECRET_WORDS = [
  "pass ?(word|phrase|code|wort)|\\bpin\\b|\\botp\\b|(verification|security|2fa) code",
  "(api|secret|access|auth)[ _-]?(key|token)|mot de passe|phrase secrète|contraseña|senha",
  "kennwort|wachtwoord|lösenord|hasło|пароль|密码|密碼|口令|パスワード|암호|비밀번호",
].join("|");
const MENTIONS_SECRET = new RegExp(`(${SECRET_WORDS}).*[:：?›>]\\s*[*•●]*\\s*$`, "i");
/** The secret is what is asked for, and not, say, the name of a password file. */
const NAMES_SECRET = new RegExp(`(${SECRET_WORDS})( for .*| ?\\(.*\\))?\\s*[:：?›>]\\s*$`, "i");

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

const PAGER = /^:$|\(END\)|--\s?More\s?--|\blines \d+-\d+|press (h for help or )?q to quit\)/i;
const KEY_PRESS =
  /(press|hit) (<?(enter|return)>?|any key)(?!.*\b(stop|quit|exit|restart|re-?run))/i;
const QUESTION = /([:：?？>›❯»]|[$#%] |[\])] )\s*$|^(\.{3}|\|) $|^\? \S|^press (any key|enter)/i;
const REQUEST = /[?？]\s*$|^\W*(please |now )?(enter|type|choose|select|pick|paste)\b.*[:：]\s*$/i;
const SHELL_PROMPT = /(?<![=\-'"(*!])[$#]\s*$|(?<!\d)%\s*$|[❯λ]\s*$|^➜ /;

const BANNER = new RegExp(
  "https?://|\\b(listening|serving|watching|running (on|at)|ready|started|shortcuts?)\\b|" +
    "waiting for (file )?changes|\\bto (quit|stop|exit|restart|reload|re-?run|show help)\\b",
  "i",
);
/** A spinner's glyph, a percentage, or a word that trails off. */
const PROGRESS = /^\s*[\u2800-\u28ff◐◓◑◒]|\d%(?!.*[:>]\s*$)|\p{L} ?(\.{3}|…)\s*[-\\|/]?\s*$/u;

export const wording = {
  mentionsSecret: (line: string): boolean => MENTIONS_SECRET.test(line),
  namesSecret: (line: string): boolean => NAMES_SECRET.test(line),
  isConfirm: (line: string): boolean => CONFIRM.test(line) || CONFIRMING_QUESTION.test(line),
  isPager: (line: string): boolean => PAGER.test(line),
  /** It ends as prompts do. That means little unless the cursor is still on the line. */
  isQuestion: (line: string): boolean =>
    QUESTION.test(line) && !PROGRESS.test(line) || wording.isRequest(line),
  /** It asks in so many words. */
  isRequest: (line: string): boolean =>
    REQUEST.test(line) || CONFIRM.test(line) || KEY_PRESS.test(line),
  isShellPrompt: (line: string): boolean => SHELL_PROMPT.test(line),
  /** What a server or a watcher says once it is up. */
  isBanner: (line: string): boolean => BANNER.test(line),
  /** A banner or a sign of progress, and not something that is being typed behind a prompt. */
  isStatus: (line: string): boolean =>
    (BANNER.test(line) || PROGRESS.test(line)) && !/^[\w@:~/.>-]*[>$#] /.test(line),
};
