/** What every case needs: a shell, files in HOME, checks and a transcript. */

export const HOME = "/home/agent";

export function record(heading: string, text: string): void {
  let bytes = new TextEncoder().encode(`=== ${heading}\n${text}\n`);
  while (bytes.length > 0) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
}

export function expect(holds: unknown, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}

export function expectIn(text: string, ...wanted: (string | RegExp)[]): void {
  for (const one of wanted) {
    const found = typeof one === "string" ? text.includes(one) : one.test(text);
    expect(found, `expected ${one} in: ${text.slice(0, 1500)}`);
  }
}

/** Runs a script as the person would, and gives all that it printed. It must succeed. */
export async function shell(script: string, env: Record<string, string> = {}): Promise<string> {
  const { success, stdout } = await new Deno.Command("bash", {
    args: ["-ec", `exec 2>&1\n${script}`],
    env,
    stdin: "null",
  }).output();
  const output = new TextDecoder().decode(stdout);
  record(`$ ${script}`, output);
  expect(success, `this failed: ${script}\n${output.slice(-1500)}`);
  return output;
}

/** Adds to a file under HOME, named as `~/…`. */
export function append(path: string, text: string): void {
  const file = path.replace(/^~/, HOME);
  Deno.mkdirSync(file.replace(/\/[^/]*$/, ""), { recursive: true });
  Deno.writeTextFileSync(file, text, { append: true });
}

export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
