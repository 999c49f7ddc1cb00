import { assertEquals } from "@std/assert";
import { testWithLibraries } from "../../support/interactive.ts";
import { ROOT } from "../../support/sandbox.ts";
import { answerAll, BOXES, everyWay, numbered, SCROLLING, WITHOUT_BOXES } from "./questions.ts";

const asLines = (questions) => questions.map((question) => ({ ...question, isLine: true }));
const TEXT = { kind: "text", text: "demo", answer: "demo", shows: { options: undefined } };
const CONFIRMS = asLines(everyWay("confirm", ["yes", "no"]));

const LONG = `Long${" and longer".repeat(14)}`;
/** The way to the last option leads over one that is disabled, wrapped or worded like help. */
const AWKWARD = ["Off", LONG, "Space: the frontier"].map((label) => ({
  kind: "list",
  labels: ["First", label, "Last"],
  disabled: "Off",
  start: 0,
  shows: { options: label === "Off" ? ["First", "Last"] : ["First", label, "Last"] },
  choose: "last",
  answer: "Last",
}));

const QUESTIONS = {
  prompts: [...everyWay("toggle", ["No", "Yes"]), ...CONFIRMS, ...BOXES],
  inquirer: [
    ...AWKWARD,
    ...CONFIRMS,
    ...asLines(everyWay("numbers").slice(0, 3))
      .map((question) => ({ ...question, shows: { options: question.labels } })),
    ...BOXES,
  ],
  clack: [
    ...everyWay("toggle", ["Yes", "No"]),
    ...BOXES,
    TEXT,
    { ...TEXT, kind: "password", message: "Your password", shows: { kind: "secret" } },
  ],
  // Each answered menu stays on the screen, above the next question.
  ink: [TEXT],
};

async function checkLibrary(box, library, unnumbered) {
  const questions = numbered(unnumbered);
  box.write("questions.json", JSON.stringify(questions));
  Deno.copyFileSync(`${ROOT}/test/fixtures/menus/ask.mjs`, `${box.work}/ask.mjs`);
  const answers = await answerAll(box, `node ask.mjs ${library}`, questions);
  assertEquals(
    answers.map((line) => JSON.parse(line)),
    questions.map(({ answer }) => answer),
  );
}

for (const [library, own] of Object.entries(QUESTIONS)) {
  testWithLibraries(
    `${library} gets every option from every starting place`,
    (box) => checkLibrary(box, library, [...everyWay("list"), ...SCROLLING, ...own]),
  );
}

testWithLibraries(
  "a multiple choice that draws no empty boxes gets just the option that is named",
  (box) => checkLibrary(box, "inkui", WITHOUT_BOXES),
);
