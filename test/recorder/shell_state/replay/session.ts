/** One sitting at a shell. `record.ts` plays it on the real thing, and the tests on its bytes. */
import { ROOT } from "../../../support/sandbox.ts";

export const RECORDINGS = `${ROOT}/test/fixtures/replays`;

/**
 * Each step is a `run`, a `send`, a `person`'s tmux keys, or the work of a `job` that has been let
 * go. A `run` that `clears` begins with an interrupt, for what was left typed. `gives` is what it adds to the journal, with `$` where a command begins and `=` where it ends.
 */
export const STEPS = [
  { run: "echo one; echo; echo two", gives: ["$ run", "one", "", "two", "= 0"] },
  { run: "printf unfinished", gives: ["$ run", "unfinished", "= 0"] },
  { run: "sh -c 'exit 7'", gives: ["$ run", "= 7"] },
  {
    run: "printf '%s\\n' 'at> ' '[1]+  Done  make' '_pm_run' exit",
    gives: ["$ run", "at> ", "[1]+  Done  make", "_pm_run", "exit", "= 0"],
  },
  { send: { text: "echo sent", enter: true }, gives: ["$ echo sent", "sent", "= 0"] },
  { send: { enter: true }, gives: [] },
  { person: ["echo typed", "Enter"], gives: ["$ echo typed", "typed", "= 0"] },
  { person: ["touch never"], gives: [] },
  { run: "echo instead", clears: true, gives: ["$ run", "instead", "= 0"] },
  { send: { text: "touch never" }, gives: [] },
  { send: { key: ["C-c"] }, gives: [] },
  { run: "head -n1", gives: ["$ run"] },
  { send: { text: "answer", enter: true }, gives: ["answer", "answer", "= 0"] },
  { run: "sh -c '(cat go; cat stop) &'", gives: ["$ run", "= 0"] },
  { job: "late\n", gives: ["late"] },
  { run: "echo beside", gives: ["$ run", "beside", "= 0"] },
];

/** The prompt has two rows and colour, and no name of the machine that it was recorded on. */
export const RC = {
  bash: "PS1='top row\\n\\[\\e[32m\\]at>\\[\\e[m\\] '",
  zsh: "PROMPT=$'top row\\n%F{green}at>%f ' RPROMPT=right",
  fish:
    "function fish_prompt; echo top row; set_color green; echo -n 'at> '; set_color normal; end",
  dash: undefined,
  busybox: undefined,
};
