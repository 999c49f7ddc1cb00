/** Tasks with menus and full screens. */
import { quote } from "../../../lib/shell/quote.ts";
import { check } from "../rig.ts";
import type { Agent } from "./agent.ts";
import type { Task } from "./scenes.ts";

/** A question, the option to give it, and the keys that lead there from where it starts. */
type Answer = [question: RegExp, label: string, keys?: string[]];

const LOOK = "peek t --screen";

/** An agent without `--choose` is spared the look that would tell it which keys it needs. */
async function answer(agent: Agent, answers: Answer[]): Promise<void> {
  for (const [question, label, keys = []] of answers) {
    await agent.learn([question], LOOK);
    const input = agent.knows("--choose")
      ? `--choose ${quote(label)}`
      : [...keys.map((key) => `--key ${key}`), "--enter"].join(" ");
    await agent.call(`send t ${input} --done`);
  }
}

async function requireResult(agent: Agent, test: string): Promise<void> {
  const result = await agent.unpaid(`${test} && echo right`);
  check(result.endsWith("right\n"), `${test}, after:\n${agent.reply}`);
}

const down = (count: number): string[] => Array(count).fill("Down");

export const INTERACTIVE_TASKS: Task[] = [
  {
    name: "`create-vite`: five menus",
    files: {},
    async play(agent) {
      await agent.call("run t 'create-vite demo' --create");
      await answer(agent, [
        [/framework/, "React", down(2)],
        [/variant/, "JavaScript", down(2)],
        [/linter/, "ESLint", down(1)],
        [/DevTools/, "No"],
        [/Install/, "No", ["Right"]],
      ]);
      await requireResult(agent, "ls demo/src/App.jsx demo/eslint.config.js");
    },
  },
  {
    name: "`create-next-app`: two menus and nine toggles",
    files: {
      // It would have npm install the project, and would keep its answers in the real HOME.
      npm: "#!/bin/sh\n",
      "new-app": "chmod +x npm; unset XDG_CONFIG_HOME\n" +
        "HOME=$PWD PATH=$PWD:$PATH NEXT_TELEMETRY_DISABLED=1 create-next-app demo\n",
    },
    async play(agent, port) {
      // It looks for a newer version of itself.
      await using _registry = Deno.serve(
        { hostname: "127.0.0.1", port, onListen() {} },
        () => new Response(null, { status: 404 }),
      );
      agent.edit(".npmrc", `registry=http://127.0.0.1:${port}/\n`);
      await agent.call("run t 'sh new-app' --create");
      const no = (question: RegExp): Answer => [question, "No", ["Left"]];
      await answer(agent, [
        [/defaults/, "customize", down(1)],
        no(/TypeScript\?/),
        [/linter/, "Biome", down(1)],
        ...[/Compiler\?/, /Tailwind CSS\?/, /directory\?/].map(no),
        [/App Router\?/, "Yes"],
        ...[/Cache Components\?/, /alias/, /AGENTS/, /feedback/].map(no),
      ]);
      await requireResult(agent, "ls demo/jsconfig.json demo/biome.json demo/app");
    },
  },
  {
    name: "whiptail: a menu, then yes or no",
    files: {
      setup: "whiptail --menu Region 12 40 3 America '' Asia '' Europe '' 2>region\n" +
        "whiptail --yesno 'Restart now?' 8 40 || echo later >restart\n",
    },
    async play(agent) {
      await agent.call("run t 'sh setup' --create");
      await answer(agent, [[/Region/, "Europe", down(2)], [/Restart/, "No", ["Right"]]]);
      await requireResult(agent, "grep Europe region && grep later restart");
    },
  },
  {
    name: "Squash two commits with `git rebase -i` in vim",
    files: {},
    async play(agent) {
      await agent.unpaid(`git init -q
        git config user.name Me; git config user.email me@example.com; git config commit.gpgsign no
        for n in one two three; do echo $n >$n; git add $n; git commit -qm $n; done`);
      await agent.call("run t 'GIT_EDITOR=\"vim -u NONE -i NONE\" git rebase -i HEAD~2' --create");
      await agent.learn([/pick \w+ .*three/], LOOK);
      await agent.call("send t --text ':2s/pick/squash/|wq' --enter --done");
      await agent.learn([/combination of 2 commits/], LOOK);
      await agent.call("send t --text :wq --enter --done");
      await requireResult(agent, "[ $(git rev-list --count HEAD) = 2 ] && ls three");
    },
  },
];
