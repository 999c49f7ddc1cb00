import { assert, assertEquals } from "@std/assert";
import { quote } from "../../../lib/shell/quote.ts";
import { assertFields, exists, test } from "../../support/sandbox.ts";
import { canLogIn, SSH_PROGRAMS, startSshd } from "../../support/sshd.ts";
import { answerAll, BOXES, everyWay, numbered, SCROLLING } from "./questions.ts";

const words = (list) => list.map(quote).join(" ");

/** Has one script ask them all, with the line that `ask` gives for each. */
async function checkScript(box, unnumbered, ask) {
  const questions = numbered(unnumbered);
  box.write("ask.sh", questions.map((question) => `${ask(question)}\n`).join(""));
  assertEquals(
    await answerAll(box, "bash ask.sh", questions),
    questions.flatMap(({ answer }) => answer).map(String),
  );
}

test("whiptail gets every option from every starting place", (box) => {
  const questions = [
    ...everyWay("list"),
    ...SCROLLING,
    ...BOXES,
    ...everyWay("radio").slice(3, 6),
    ...everyWay("buttons", ["Yes", "No"]),
    { kind: "text", text: "demo", answer: "demo", shows: { options: undefined } },
  ];
  return checkScript(box, questions, ({ kind, message, labels = [], start, ticked }) => {
    const isOn = (label) => (ticked ?? [labels[start]]).includes(label) ? "on" : "off";
    const items = labels.flatMap((label) => [label, "", ...kind === "list" ? [] : [isOn(label)]]);
    const list = `${quote(message)} 14 50 5 ${words(items)} 2>>answers`;
    return {
      list: `whiptail --default-item ${quote(labels[start] ?? "")} --menu ${list}; echo >>answers`,
      boxes: `whiptail --separate-output --checklist ${list}`,
      radio: `whiptail --radiolist ${list}; echo >>answers`,
      buttons: `whiptail ${start ? "--defaultno" : ""} --yesno ${quote(message)} 8 40 &&
        echo true >>answers || echo false >>answers`,
      text: `whiptail --inputbox ${quote(message)} 8 40 2>>answers; echo >>answers`,
    }[kind];
  });
}, { needs: ["whiptail"] });

test("fzf gets every option from every starting place, in each layout", (box) => {
  // Its own layout has the first option at the bottom.
  const upwards = everyWay("").map((question) => ({
    ...question,
    shows: { ...question.shows, options: question.labels.toReversed() },
  }));
  const questions = [
    ...upwards,
    ...upwards.slice(0, 3).map((question) => ({ ...question, kind: "--height 8" })),
    ...BOXES.map(({ shows: _, ...question }) => ({ ...question, kind: "--multi --height 8" })),
    ...SCROLLING.map((question) => ({ ...question, kind: "--height 8 --reverse --border" })),
  ];
  return checkScript(
    box,
    questions,
    ({ kind, message, labels, start }) =>
      `printf '%s\\n' ${words(labels)} | fzf --sync ${kind} --prompt ${quote(`${message} `)} ` +
      `--bind ${quote(`load:pos(${start + 1})`)} >>answers`,
  );
}, { needs: ["fzf"] });

test("bash's select gets the number of each option, also in columns and when asked again", async (box) => {
  const labels = Array.from({ length: 14 }, (_, at) => `Fruit ${"abcdefghijklmn"[at]}`);
  const questions = labels.map((choose) => ({
    message: "#? ",
    shows: { options: labels },
    choose,
  }));
  const command = `select fruit in ${words(labels)}; do echo "$fruit" >>answers
    [ "$REPLY" != 14 ] || break; done`;
  assertEquals(await answerAll(box, command, questions), labels);
});

test("ssh's question about a host key takes the hints that it is given", async (box) => {
  const { command } = await startSshd(box, { shell: "echo in" });
  const knownHosts = box.write("../ssh/known_hosts", "");
  for (const [hint, exit_code] of [[1, 255], [0, 0]]) {
    const { prompt, next } = await box.run(command, "--create");
    assertFields(prompt, { kind: "confirm", options: ["yes", "no"], selected: undefined });
    const { stdout } = await box.shell(`${next[hint]} --json`);
    assertFields(JSON.parse(stdout), { status: "done", exit_code });
    assertEquals(Deno.readTextFileSync(knownHosts) !== "", exit_code === 0);
  }
}, { needs: SSH_PROGRAMS, ignore: !canLogIn() });

test("a menu beyond ssh is read and answered", async (box) => {
  box.write("~/ask", "whiptail --menu Which 12 40 3 one '' two '' three '' 2>answer\n");
  const { command } = await startSshd(box, { shell: "sh ask" });
  assertFields((await box.run(command, "--create")).prompt, { options: ["one", "two", "three"] });
  assertFields(await box.json("send", "t", "--choose", "three", "--done"), { exit_code: 0 });
  assertEquals(Deno.readTextFileSync(`${box.home}/answer`), "three");
}, { needs: [...SSH_PROGRAMS, "whiptail"], ignore: !canLogIn() });

/** Answers each question as `answers` says for the first of its keys that is in the question. */
async function scaffold(box, command, answers) {
  let reply = await box.run(command, "--create");
  for (let left = 20; reply.status === "awaiting-input" && left > 0; left--) {
    const { text, options } = reply.prompt;
    const [, answer] = Object.entries(answers).find(([words]) => text.includes(words)) ?? [];
    const input = options ? ["--choose", answer ?? "no"] : ["--text", answer, "--enter"];
    reply = await box.json("send", "t", ...input, "--done");
  }
  assertFields(reply, { status: "done", exit_code: 0 });
}

test("create-vite makes the project that was chosen", async (box) => {
  await scaffold(box, "create-vite", {
    "Project name": "demo",
    "framework": "react",
    "variant": "javascript",
    "linter": "eslint",
  });
  const { dependencies } = JSON.parse(Deno.readTextFileSync(`${box.work}/demo/package.json`));
  assert("react" in dependencies && exists(`${box.work}/demo/src/App.jsx`));
}, { needs: ["node", "create-vite"] });

test("create-next-app's toggles get the no and the yes that were chosen", async (box) => {
  // It looks for a newer version of itself, and has npm install the project.
  const registry = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(null, { status: 404 }),
  );
  box.write("~/.npmrc", `registry=http://127.0.0.1:${registry.addr.port}/\n`);
  box.write("bin/npm", "#!/bin/sh\n", 0o755);
  try {
    await scaffold(box, "PATH=$PWD/bin:$PATH NEXT_TELEMETRY_DISABLED=1 create-next-app demo", {
      "defaults": "customize",
      "linter": "biome",
      "src/": "yes",
      "App Router": "yes",
    });
  } finally {
    await registry.shutdown();
  }
  const files = ["tsconfig.json", "jsconfig.json", "postcss.config.mjs", "biome.json", "src/app"];
  assertEquals(
    files.filter((file) => exists(`${box.work}/demo/${file}`)),
    ["jsconfig.json", "biome.json", "src/app"],
  );
}, { needs: ["node", "create-next-app"] });
