import { exists, ROOT, test } from "./sandbox.ts";

const TOOLS = Deno.env.get("PAIRMUX_TEST_TOOLS") ?? `${ROOT}/.tools`;

/** Declares a test whose scripts can import the prompt libraries that `scripts/test` installs. */
export function testWithLibraries(name, body, { needs = [], ...options } = {}) {
  test(name, (box, steps) => {
    const modules = `${TOOLS}/interactive/node_modules`;
    if (exists(modules)) Deno.symlinkSync(modules, `${box.work}/node_modules`);
    return body(box, steps);
    // It is installed together with the libraries, and unlike them it is on PATH.
  }, { needs: ["node", "create-vite", ...needs], ...options });
}

/** Writes a script that keeps the value of an expression in the file `got`, and gives its command. */
export function asker(box, expression) {
  box.write(
    "ask.mjs",
    `import fs from "node:fs"; fs.writeFileSync("got", JSON.stringify(await (${expression})));`,
  );
  return "node ask.mjs";
}

/** What that script received. */
export function answerOf(box) {
  return JSON.parse(Deno.readTextFileSync(`${box.work}/got`));
}

/** An expression that asks with Ink's text input. */
export function inkInput(label, props = {}) {
  return `Promise.all(["react", "ink", "ink-text-input"].map((name) => import(name)))
    .then(([{ createElement: h, useState }, ink, { default: Input }]) => new Promise((resolve) => {
      const app = ink.render(h(() => {
        const [value, onChange] = useState("");
        const onSubmit = (text) => (resolve(text), app.unmount());
        return h(ink.Box, null, h(ink.Text, null, ${JSON.stringify(label)}),
          h(Input, { value, onChange, onSubmit, ...${JSON.stringify(props)} }));
      }));
    }))`;
}
