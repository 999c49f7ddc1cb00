import { assertEquals } from "@std/assert";
import { classify, mayBePrompt, QUIET_MS } from "../../../lib/recorder/questions/classify.ts";

const COOKED = { lineMode: true, echo: true };
const HIDDEN = { lineMode: true, echo: false };
const RAW = { lineMode: false, echo: false };

/** A line that ends in a newline leaves the cursor at column 0. */
function evidence(job, tty, line, more = {}) {
  const midLine = /[^\n]$/.test(line);
  return { job, tty, line: line.replace("\n", ""), midLine, quietMs: Infinity, ...more };
}

const reads = (more) => ({ interest: "reads", alone: true, ...more });
const polls = (more) => ({ interest: "polls", ...more });
const UNKNOWN = { interest: "unknown" };
const TIMED = { timed: true };

/** Each row: the kind, with `?` if it is not certain, then the quiet that it needs. */
const PROMPTS = {
  "a bare read": ["line", "blocked", reads(), COOKED, ""],
  "a read with no stty": ["line", "blocked", reads(), undefined, "x"],
  "a hidden read": ["secret", "blocked", reads(), HIDDEN, "Widget "],
  "a visible password": ["secret", "blocked", reads(), COOKED, "Password for ada: "],
  "a password's length": ["line", "blocked", reads(), COOKED, "Password length: "],
  "a masked password": ["secret", "polling", polls(), RAW, "パスワード: ***"],
  "a token": ["secret", "blocked", reads(), COOKED, "GITHUB_TOKEN (from the settings): "],
  "a key's file": [
    "line",
    "blocked",
    reads(),
    COOKED,
    "Enter file in which to save the key (id): ",
  ],
  "a key at a REPL": ["line", "blocked", reads(), RAW, ">>> for key in table:"],
  "a folder called secret": ["line", "blocked", reads(), RAW, "ada@host ~/secret> "],
  "a mask alone": ["secret", "polling", polls(), RAW, "Widget ••••"],
  "stars for show": ["line", "blocked", reads(), RAW, "*** Pick one ***"],
  "no echo": ["secret", "blocked", polls(), RAW, "Widget: ", { unechoed: true }],
  "a key above a box": ["secret", "polling", polls(), RAW, "Esc to go back\n", {
    cursorHidden: true,
    rows: ["Paste your API key:", "╭──╮", "│  │", "╰──╯", "Esc to go back"],
  }],
  "a menu about a password": ["line", "polling", polls(), RAW, "└\n", {
    cursorHidden: true,
    rows: ["◆  What to do with the password?", "│  ● Keep", "│  ○ Reset", "└"],
  }],
  "a question after a password": ["line", "polling", polls(), RAW, "└\n", {
    cursorHidden: true,
    rows: ["◇  Password", "│  ▪▪▪▪", "◆  Town", "│  _", "└"],
  }],
  "a pager that reads lines": ["pager", "blocked", reads(), COOKED, "Return for more, q to quit:"],
  "a REPL with a far-off timer": ["line", "blocked", polls({ ...TIMED, limitMs: 8000 }), RAW, "> "],
  "a far-off timer": ["line", "polling", polls({ ...TIMED, limitMs: 8000 }), RAW, "> half typed"],
  "a German question": ["confirm", "blocked", reads(), COOKED, "Fortfahren? [J/n] "],
  "rm in French": ["confirm", "blocked", reads(), COOKED, "rm : supprimer 'x' ? "],
  "unzip": ["confirm", "blocked", reads(), COOKED, "replace a? [y]es, [n]o, [A]ll: "],
  "less": ["pager", "blocked", reads({ program: "less" }), RAW, ":"],
  "a read with a time limit": ["line", "polling", reads(TIMED), COOKED, ""],
  "a server's question": ["line", "polling", reads({ serves: true }), COOKED, "Which one?\n"],
  "an event loop's REPL": ["line", "blocked", polls(), RAW, "> "],
  "the same with a timer": ["line", "polling", polls(TIMED), RAW, "> "],
  "a timer and no question": ["line", "ticking", polls(TIMED), RAW, "> half typed"],
  "a half-typed address": ["line", "polling", polls(), RAW, '> get("http://a'],
  "a last key press": ["line", "blocked", polls(), RAW, "Press any key to exit"],
  "a menu": ["line", "polling", polls(), RAW, "  salted\n", { cursorHidden: true }],
  "an editor": ["fullscreen", "polling", polls(TIMED), RAW, "", { alternateScreen: true }],
  "a request on its own line": ["line?", "wording", polls(), COOKED, "Enter your name:\n"],
  "a setuid program": ["secret", "polling", UNKNOWN, HIDDEN, "Mot de passe : "],
  "wording alone": ["line?", "wording", UNKNOWN, COOKED, "Name: "],
  "a far shell": ["line?", "wording", polls({ program: "ssh" }), RAW, "host:~$ "],
  "a relay's own question": ["confirm", "blocked", reads({ program: "docker" }), COOKED, "[y/N] "],
};

const NOT_PROMPTS = {
  "a sleep": [{ interest: "none" }, HIDDEN, "Password: "],
  "computing": [{ ...UNKNOWN, busy: true }, COOKED, "Continue? "],
  "shortcut keys": [polls(), RAW, "up\n"],
  "shortcut keys beside a socket": [reads({ serves: true }), COOKED, "Press Enter to stop\n"],
  "shortcut keys beside a loop": [reads({ ticks: true }), COOKED, "up\n"],
  "shortcut keys under a banner": [reads({ threaded: true }), COOKED, "at http://localhost\n"],
  "a watcher that hides the cursor": [polls(), RAW, "press q to quit\n", { cursorHidden: true }],
  "a banner with no newline": [polls(), RAW, "Serving on http://localhost, q to quit"],
  "a spinner": [polls(TIMED), RAW, "⠋ Installing"],
  "a percentage": [polls(), RAW, "[==  ] 40% "],
  "a relay that always reads": [reads({ program: "docker" }), RAW, "building\n"],
  "an unnamed relay": [polls({ relays: true }), RAW, "working"],
  "an old bash's loop": [reads({ program: "bash" }), RAW, "Watching, q to quit\n"],
  "a display of tasks": [polls({ supervises: true }), RAW, "", { alternateScreen: true }],
  "a wait on the network": [{ interest: "selects" }, COOKED, "Reply: "],
  "the old prompt after a silent line": [polls(TIMED), RAW, "> ", { unanswered: true }],
  "the same, by wording": [UNKNOWN, COOKED, "Name: ", { unanswered: true }],
};

Deno.test("each grade of evidence gives a prompt once it has had its quiet", () => {
  for (const [name, [kind, grade, ...facts]] of Object.entries(PROMPTS)) {
    const enough = { ...evidence(...facts), quietMs: QUIET_MS[grade] };
    const prompt = classify(enough);
    assertEquals(`${prompt?.kind}${prompt?.certain ? "" : "?"}`, kind, name);
    assertEquals(mayBePrompt({ ...enough, tty: undefined }), true, name);
    assertEquals(classify({ ...enough, quietMs: enough.quietMs - 1 }), undefined, name);
  }
});

Deno.test("no length of quiet makes a prompt of a program that is not asking", () => {
  for (const [name, facts] of Object.entries(NOT_PROMPTS)) {
    assertEquals(classify(evidence(...facts)), undefined, name);
  }
});
