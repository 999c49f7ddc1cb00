/** Questions for real programs to ask, and a way to answer them all and see what they received. */
import { assertEquals } from "@std/assert";
import { assertFields } from "../../support/sandbox.ts";
import { drive } from "../../support/shells.ts";

const FRUITS = ["Apple", "Banana split", "Cherry"];
const MANY = Array.from({ length: 12 }, (_, at) => `Item ${at + 1}`);

/** One question for each option from each starting place. */
export function everyWay(kind, labels = FRUITS) {
  return labels.flatMap((selected, start) =>
    labels.map((label) => ({
      kind,
      labels,
      start,
      shows: { options: labels, selected },
      choose: label.toUpperCase(),
      answer: labels.length === 2 ? /^yes$/i.test(label) : label,
    }))
  );
}

/** A list that is longer than its window: to below it, back above it, and to a part of a label. */
export const SCROLLING = [
  { start: 0, choose: "item 12", answer: "Item 12" },
  { start: 5, choose: "item 1", answer: "Item 1" },
  { start: 0, choose: "m 9", answer: "Item 9" },
  { labels: ["Node (LTS)", ...MANY, "Node"], start: 0, choose: "lts", answer: "Node (LTS)" },
].map((question) => ({ kind: "list", labels: MANY, ...question }));

/** The answer is just what is named, whatever was ticked, in sight or not. */
export const BOXES = [
  { labels: FRUITS, ticked: [], choose: ["banana", "cherry"], answer: ["Banana split", "Cherry"] },
  { labels: FRUITS, ticked: ["Apple", "Cherry"], choose: "apple", answer: ["Apple"] },
  {
    labels: MANY,
    ticked: ["Item 10"],
    choose: ["Item 2", "Item 12"],
    answer: ["Item 2", "Item 12"],
  },
].map((question) => ({
  kind: "boxes",
  start: 0,
  shows: question.labels === FRUITS ? { options: FRUITS, ticked: question.ticked } : {},
  ...question,
}));

/** Lists that look alike, with a tick only on what is ticked. Just the first two take one answer. */
export const WITHOUT_BOXES = [
  { kind: "list", choose: "banana", answer: "Banana split" },
  { kind: "list", ticked: ["Cherry"], choose: "apple", answer: "Apple" },
  { choose: "banana", answer: ["Banana split"] },
  { ticked: ["Apple"], choose: "apple", answer: ["Apple"] },
  { ticked: ["Apple", "Banana split"], choose: "cherry", answer: ["Cherry"] },
  { labels: MANY, ticked: ["Item 10"], choose: "Item 2", answer: ["Item 2"] },
].map((question) => ({ kind: "boxes", labels: FRUITS, ...question }));

/** Gives each question its own words, so that no reply can pass for the next one's. */
export function numbered(questions) {
  return questions.map((question, at) => ({ message: `Question ${at + 1}?`, ...question }));
}

/** Runs a program that asks these and appends each answer to `answers`, and answers each in one call. */
export async function answerAll(box, command, questions) {
  // Opened by the CLI, so that no NO_COLOR or CI of the tests' own changes what is drawn.
  await box.open();
  const { terminal } = await drive(box);
  let reply = await terminal.run(command);
  for (const { message, shows, choose, text, isLine } of questions) {
    assertFields(reply, { status: "awaiting-input" });
    // A line keeps its marks and its list of keys.
    if (isLine) assertEquals(reply.prompt.text.includes(message), true, reply.prompt.text);
    assertFields(reply.prompt, { ...!isLine && { text: message }, ...shows });
    reply = await terminal.send({ ...choose ? { choose } : { text, enter: true }, done: true });
  }
  assertFields(reply, { status: "done", exit_code: 0 });
  return Deno.readTextFileSync(`${box.work}/answers`).trimEnd().split("\n");
}
