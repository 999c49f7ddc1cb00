/** Every case, by name. The slow ones come first. */
import { CLAUDE_CODE, type Client, CODEX, converse, GEMINI_CLI, OPENCODE } from "./clients.ts";
import { blocksUnder, unattendedCommand } from "./recipes.ts";
import * as settings from "./sandbox_cases.ts";
import { expect, expectIn, HOME, shell } from "./shell.ts";
import { argumentForms, coreLoop, largeLog, longWait, staysConfined } from "./tool_scripts.ts";

type Case = () => Promise<void>;

async function plainMcp(client: Client): Promise<void> {
  // Some clients pass this to a server, and some don't.
  const env = { XDG_STATE_HOME: `${HOME}/state` };
  const printed = await converse(client, { recipes: [client.name], env }, async (agent) => {
    for (const script of [coreLoop, argumentForms, largeLog, longWait]) await script(agent);
  });
  expect(!/strict mode/.test(printed), `the client warned of a schema: ${printed}`);
  expectIn(await shell("pairmux run build 'echo $step'", env), /^3$/m);
}

async function confinedMcp(client: Client): Promise<void> {
  const asPerson = "PAIRMUX_STATE_DIR=/tmp/pairmux-confined pairmux";
  await converse(client, { recipes: [`Confined terminals in ${client.name}`] }, async (agent) => {
    for (const script of [coreLoop, largeLog, staysConfined]) await script(agent);
    expectIn(await shell(`${asPerson} ls`), /^confined +idle/m);
    expectIn(await shell(`${asPerson} run confined 'echo kept-$kept'`), "kept-yes");
  });
  expectIn(await shell(`${asPerson} wait confined --note --timeout 30s`), "confined: dead");
}

async function exemption(client: Client): Promise<void> {
  const recipes = [`An exemption in ${client.name}`];
  // The model is let run one other command, to show that the sandbox is on.
  const command = unattendedCommand(client.name).replace("mcp__pairmux", "'Bash(sh write_home)'");
  await converse(client, { recipes, command }, async (agent) => {
    await shell("echo 'touch ~/own' >write_home");
    expectIn(await agent.shell("sh write_home"), "Read-only file system");
    expectIn(await agent.shell("pairmux run t kept=yes --create"), "done (exit 0");
    expectIn(await agent.shell("pairmux run t 'touch ~/outside && echo kept-$kept'"), "kept-yes");
    expectIn(await agent.shell("cd . && pairmux new --name inside"), "E_SANDBOX");
  });
}

async function skill(client: Client): Promise<void> {
  await shell("pairmux skill install --target all");
  const recipes = client === CODEX ? ["The skill in Codex"] : [];
  await converse(client, { recipes }, async ({ model }) => {
    expectIn(await model.context(), "- pairmux: ", "slow, interactive or long-lived");
  });
}

const WAKING = "Being woken when a long command ends";

function wakingCommand(word: RegExp): string {
  return blocksUnder(WAKING).find(({ text }) => word.test(text))!.text.trim();
}

const BUILD = "until [ -e go ]; do sleep 0.1; done; echo built $((6 * 7))";
const START_BUILD = { terminal: "build", command: BUILD, create: true, timeout: "200ms" };

async function wokenInBackground(): Promise<void> {
  const command = `${unattendedCommand(CLAUDE_CODE.name).trim()} 'Bash(pairmux *)'`;
  await converse(CLAUDE_CODE, { recipes: [CLAUDE_CODE.name], command }, async ({ call, model }) => {
    expectIn(await call("run", START_BUILD), "running");
    const wait = { command: wakingCommand(/^pairmux wait [^|]*$/), run_in_background: true };
    const file = /\/\S+\.output/.exec(await model.call("Bash", wait))?.[0];
    await model.pause();
    await shell("touch go");
    expectIn(await model.context(), "<status>completed</status>");
    expectIn(await model.call("Read", { file_path: file }), "done (exit 0", "built 42");
  });
}

async function wokenByResuming(): Promise<void> {
  const command = unattendedCommand(CODEX.name) + wakingCommand(/resume/);
  await converse(CODEX, { recipes: [CODEX.name], command }, async ({ call, model }) => {
    expectIn(await call("run", START_BUILD), "running");
    await model.pause();
    await shell("touch go");
    expectIn(await model.context(), "Do the task.", "build: done (exit 0", "built 42");
  });
}

async function wokenByEvents(): Promise<void> {
  // Nothing says when this stream has begun, so commands are run until it reports one.
  const runs = "while :; do pairmux run build false --create; done >/dev/null & runs=$!";
  const heard = await shell(`${runs}\n${wakingCommand(/events/)} --max 1\nkill $runs`);
  expectIn(heard, '"event":"finished"', '"exit_code":1');
}

function forEach<T extends { name: string }>(
  subjects: T[],
  title: string,
  body: (subject: T) => Promise<void>,
): Record<string, Case> {
  return Object.fromEntries(subjects.map((one) => [`${one.name}: ${title}`, () => body(one)]));
}

export const CASES: Record<string, Case> = {
  ...forEach([CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE], "MCP", plainMcp),
  ...forEach([CLAUDE_CODE, CODEX], "confined terminals", confinedMcp),
  ...forEach([CLAUDE_CODE, CODEX], "an exemption", exemption),
  ...forEach([CLAUDE_CODE, CODEX], "the skill", skill),
  ...forEach(settings.SANDBOXES, "by default", settings.byDefault),
  ...forEach(settings.SANDBOXES, "sockets allowed", settings.socketsAllowed),
  ...forEach(settings.SANDBOXES, "outer terminals, no sockets", settings.outsideWithSocketsDenied),
  ...forEach(settings.SANDBOXES, "outer terminals, sockets", settings.outsideWithSocketsAllowed),
  "Claude Code: woken by a background wait": wokenInBackground,
  "Codex: woken by resuming": wokenByResuming,
  "a script: woken by events": wokenByEvents,
};
