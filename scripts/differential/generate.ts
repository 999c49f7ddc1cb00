/** Makes scripts whose output, exit code and files depend on nothing but the shell's meaning. */
import { quote } from "../../lib/shell/quote.ts";

export type ShellName = "bash" | "zsh" | "dash";
type Pick = (below: number) => number;

/** Every error that a script provokes has one of these in its message. */
export const ERROR_WORDS = /UNSET|nosuch|no such file|hi: command/;

/** Output that a careless recorder would take for a prompt, for news of a job or for its own. */
const LOOK_ALIKES = [
  "[1] 100",
  "[1] 39",
  "[2] 12345 12346",
  "[1]+  Done                    sleep 0.01",
  "[1]-  Exit 3                  sh -c 'exit 3'",
  "[1]  + done       sleep 0.01",
  "[1] + Done                       sleep 0.01",
  "[1]+  Terminated              sleep 9",
  "(wd now: ~)",
  "root@host:~# ",
  "$ ls",
  "> ",
  "exit",
  "^C",
  "…",
  "",
  "   ",
  ' { \\_pm_begin;} &>/dev/null;\\eval "$_pm" #',
  " _pm_run",
  '{ \\_pm_abandon "$?" "$_"; } >/dev/null 2>&1 #',
  "a=1&b=2 hi!zz 日本語",
];

export class Generator {
  constructor(readonly shell: ShellName, readonly pick: Pick) {}

  script(): string {
    const lines = Array.from({ length: 1 + this.pick(7) }, () => this.#line());
    return lines.join("\n");
  }

  #one<T>(choices: T[]): T {
    return choices[this.pick(choices.length)]!;
  }

  /** Several statements, or one that has to stand on lines of its own. */
  #line(): string {
    if (this.pick(3) === 0) return this.#one(this.#blocks())();
    return Array.from({ length: 1 + this.pick(3) }, () => this.#statement(2)).join("; ");
  }

  #statement(depth: number): string {
    const inner = (): string => this.#statement(depth - 1);
    const compound = [
      () => `${this.#simple()} && ${this.#simple()}`,
      () => `${this.#simple()} || ${this.#simple()}`,
      () => `if ${this.#simple()}; then ${inner()}; else ${inner()}; fi`,
      () => `for i in 1 2; do ${inner()}; done`,
      () => `{ ${inner()}; ${inner()}; }`,
      () => `( ${this.#simple()}; ${this.#simple()} )`,
      () => `case $v in 1) ${inner()};; *) ${inner()};; esac`,
      () => `f${depth}() { ${inner()}; return ${this.pick(3)}; }; f${depth} a b`,
    ];
    const kind = this.pick(10);
    if (kind < 3 && depth > 0) return this.#one(compound)();
    return kind < 5 ? this.#one(this.#effects())() : this.#simple();
  }

  #simple(): string {
    const word = `w${this.pick(100)}`;
    return this.#one([
      () => `echo ${word}`,
      () => `echo ${word} >&2`,
      () => `printf %s ${word}`,
      () => `printf '%s\\n' ${quote(this.#one(LOOK_ALIKES))}`,
      () => `env printf '%s\\n' ${quote(this.#one(LOOK_ALIKES))}`,
      () => 'echo "status $?"',
      () => 'echo "v=${v-none}"',
      () => "true",
      () => "false",
      () => `(exit ${this.pick(200)})`,
      () => `sh -c 'exit ${this.pick(5)}'`,
      () => `echo ${word} | tr w W`,
      () => "false | true",
      () => `echo ${word} >>file${this.pick(2)}`,
      () => `[ -e file${this.pick(2)} ]`,
      () => `echo "$(echo ${word}; false)"`,
    ])();
  }

  /** Statements that change the shell's state, start jobs or stop the script. */
  #effects(): (() => string)[] {
    const { shell } = this;
    const common = [
      () => `v=${this.pick(3)}`,
      () => "mkdir -p sub; cd sub",
      () => `set ${this.#one(["-e", "+e", "-f", "-a", "-C", "+a"])}`,
      () => 'cd "${UNSET:?}"',
      () => "nosuch",
      () => 'set -- a b; echo "$# $2"',
      () => "IFS=0123456789",
      () => `trap 'echo caught' USR1; kill -USR1 "$$"; trap - USR1`,
      () => `sleep 0.01 & ${this.#simple()}; wait`,
      () => `true & ${this.#simple()}; wait`,
      () => `sh -c 'sleep 0.02; exit ${this.pick(3)}' & wait "$!"`,
      () => "sleep 0.01 | cat & sleep 0.01 & wait",
      () => `{ for j in 1 2; do echo $j >>job; done; } & wait`,
      () => "sleep 0.01 & sleep 0.04",
    ];
    const pipes = shell === "bash" ? "${PIPESTATUS[*]}" : "$pipestatus";
    return shell === "dash" ? common : [
      ...common,
      () => "set -o pipefail",
      () => `(exit 2) | true; echo "${pipes}"`,
      () => `: w${this.pick(9)}; echo "$_"`,
      () => shell === "bash" ? "shopt -s nocasematch" : "setopt ksh_arrays sh_word_split",
      () => shell === "bash" ? "set -k" : "setopt no_multios rc_quotes",
    ];
  }

  #blocks(): (() => string)[] {
    const line = (): string => this.#statement(1);
    const common = [
      () => `cat <<'E'\n${this.#one(LOOK_ALIKES)}\n$v }\nE`,
      () => `cat >>here <<E\n\tv=\${v-} \\\nmore\nE`,
      () => `# ${this.#one(LOOK_ALIKES)}\n`,
      () => `if ${this.#simple()}\nthen\n  ${line()}\nfi`,
      () => `g() {\n  ${line()}\n}\ng`,
      () => `${this.#simple()} &&\n  ${this.#simple()}`,
      () => `echo "two\nlines" \\\n  and more`,
      () => `echo one \\\n  two \\\n  three`,
      () => `{ echo one; echo two; } \\\n  | tr o O`,
      () => `cat <<E \\\n; echo after\nbody\nE`,
      () => `x=$(\n${this.#simple()}\n)\nprintf '[%s]\\n' "$x"`,
    ];
    return this.shell !== "bash" ? common : [
      ...common,
      () => `alias hi='echo hello'\nhi there`,
      () => "[[ a == a &&\n  -e file0\n]] || echo none",
      () => "shopt -s extglob\necho ab@(c|d)",
      () => 'false | true\necho "${PIPESTATUS[*]} $?"',
      () => 'true last\necho "$_ $LINENO"',
      // Only at the top level: pairmux has errtrace on.
      () => `trap 'echo "failed $?"' ERR\nfalse\ntrue\ntrap - ERR`,
    ];
  }
}
