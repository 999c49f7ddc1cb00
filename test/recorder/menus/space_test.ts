/** `--choose` tries Space in a list that has no boxes, whatever Space may do there. */
import { assertEquals } from "@std/assert";
import { quote } from "../../../lib/shell/quote.ts";
import { assertError } from "../../support/faults.ts";
import { assertFields, exists, NEEDS_PROC, ROOT, test } from "../../support/sandbox.ts";

const PYTHON = { needs: ["python3"] };
const LABELS = ["Red", "Dark green", "Blue", "Pale pink"];

async function ask(box, what, labels = LABELS) {
  const words = [`${ROOT}/test/fixtures/menus/space.py`, what, ...labels];
  const { prompt } = await box.run(`python3 ${words.map(quote).join(" ")}`, "--create");
  assertFields(prompt, { options: labels });
}

function choose(box, ...labels) {
  return box.json("send", "t", ...labels.map((label) => `--choose=${label}`), "--done");
}

function answers(box) {
  const path = `${box.work}/answers`;
  return exists(path) ? Deno.readTextFileSync(path).split("\n").slice(0, -1) : [];
}

/** The menu has had this answer, and no key has gone on to the question after it. */
async function assertAnswered(box, reply, answer) {
  assertFields(reply.prompt ?? reply, { text: "Name: " });
  assertFields(await box.json("send", "t", "--text", "Ann", "--enter", "--done"), { exit_code: 0 });
  assertEquals(answers(box), [answer, "Ann"]);
}

for (
  const [title, what, labels] of [
    ["a list that takes Space for Enter gets no Enter", "answers"],
    ["a Space that narrows a list is erased", "filters"],
    ["a Space that empties a list is erased", "filters", ["Red", "Green", "Blue"]],
    ["ticks that stand before the labels are set and cleared", "ticks"],
  ]
) {
  test(title, async (box) => {
    await ask(box, what, labels);
    await assertAnswered(box, await choose(box, "blue"), "Blue");
  }, PYTHON);
}

test("a list that takes Space for Enter in silence gets no more keys", async (box) => {
  await ask(box, "answers-slowly");
  assertFields(await box.json("send", "t", "--choose", "blue"), { ok: true });
  box.write("go", "");
  await assertAnswered(box, await box.json("wait", "t", "--done"), "Blue");
}, { ...PYTHON, ...NEEDS_PROC });

test("a list that takes Space for Enter and asks again is answered once each time", async (box) => {
  await ask(box, "repeats");
  for (const label of ["Dark green", "Dark green", "Pale pink"]) {
    assertFields((await choose(box, label)).prompt, { options: LABELS, selected: label });
  }
  assertEquals(answers(box), ["Dark green", "Dark green", "Pale pink"]);
}, PYTHON);

/** With the usual IFS, `read` gives nothing for Space, just as for Enter. */
for (const [ifs, does] of [["IFS=", "ignores Space"], ["", "takes Space for Enter"]]) {
  test(`a list that clears the screen for each frame, and ${does}, is answered once`, async (box) => {
    box.write(
      "ask",
      `labels=(Red Green Blue) at=0
      while printf '\\e[?25l\\e[H\\e[2JWhich one?\\n'; do
        for n in 0 1 2; do [ $n = $at ] && echo "> \${labels[n]}" || echo "  \${labels[n]}"; done
        ${ifs} read -rsn1 key
        [ -n "$key" ] || break
        [ "$key" = ' ' ] || read -rsn2 key
        case $key in ?B) at=$(((at + 1) % 3)) ;; ?A) at=$(((at + 2) % 3)) ;; esac
      done
      read -n3 -p $'\\e[H\\e[2J\\e[?25hName: ' name
      printf '%s\\n' "\${labels[at]}" "$name" >answers; read`,
    );
    await box.run("bash ask", "--create");
    await assertAnswered(box, await choose(box, "blue"), "Blue");
  });
}

test("several labels get no Space, which might answer with one of them", async (box) => {
  await ask(box, "answers");
  assertError(await choose(box, "red", "blue"), "E_BAD_ARGS", /--key Space.*not delivered/);
  assertEquals(answers(box), []);
}, PYTHON);

for (const what of ["colours", "skips"]) {
  test(`a list in which Space ${what} is not confirmed`, async (box) => {
    await ask(box, what);
    assertError(await choose(box, "blue"), "E_ENDED", /Enter was not pressed/);
    assertEquals(answers(box), []);
  }, PYTHON);
}
