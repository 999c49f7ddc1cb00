/** What a line's words suggest. It names a prompt's kind, and is the last resort for finding one. */

const SECRET_WORDS = [
  "pass(word|phrase|code|wort)|\\bpin\\b|\\botp\\b|(verification|security|2fa) code",
  "(api|secret|access|auth)[ _-]?(key|token)|mot de passe|phrase secrète|contraseña|senha",
  "kennwort|wachtwoord|lösenord|hasło|пароль|密码|密碼|口令|パスワード|암호|비밀번호",
].join("|");
const SECRET = new RegExp(`(${SECRET_WORDS}).*[:：?›>]\\s*[*•●]*\\s*$`, "i");

const YES = "y|yes|j|ja|o|oui|s|s[íi]|sim|д|да";
const NO = "n|no|nein|non|n[ãa]o|н|нет";
const CONFIRM = new RegExp(
  `(^|[\\s[(])\\[?((${YES})\\]?\\s*(/|,|or)\\s*\\[?(${NO})|(${NO})\\s*/\\s*(${YES}))($|[\\s\\])/,?:])`,
  "i",
);
const CONFIRMING_QUESTION =
  /\b(remove|delete|overwrite|replace|descend|continue|proceed|sure)\b.*\?\s*(\(y\)\s*)?$/i;

const PAGER = /^:$|\(END\)|--\s?More\s?--|\blines \d+-\d+|press (h for help or )?q to quit\)/i;
const QUESTION = /([:：?？>›❯»]|[$#%] |[\])] )\s*$|press (enter|return|any key)/i;
const SHELL_PROMPT = /(?<![=\-'"(*!])[$#]\s*$|(?<!\d)%\s*$|[❯λ]\s*$|^➜ /;

export const wording = {
  isSecret: (line: string): boolean => SECRET.test(line),
  isConfirm: (line: string): boolean => CONFIRM.test(line) || CONFIRMING_QUESTION.test(line),
  isPager: (line: string): boolean => PAGER.test(line),
  isQuestion: (line: string): boolean => QUESTION.test(line) || CONFIRM.test(line),
  isShellPrompt: (line: string): boolean => SHELL_PROMPT.test(line),
};
