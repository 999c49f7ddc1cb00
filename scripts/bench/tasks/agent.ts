/** A scripted agent. It reads only what its calls print, and pays for each call and each token. */
import { getEncoding } from "js-tiktoken";
import { decode } from "../../../lib/system/text.ts";
import { check } from "../rig.ts";

const tokenizer = getEncoding("o200k_base");

export interface Cost {
  calls: number;
  tokens: number;
}

export class Agent implements Cost {
  calls = 0;
  tokens = 0;
  /** What the latest call printed. */
  reply = "";
  /** All that calls have printed since the last edit. */
  #read = "";

  /** @param setting `skill` is the text of the skill that came with the `pairmux` in `env.PATH`. */
  constructor(readonly setting: { cwd: string; env: Record<string, string>; skill: string }) {}

  knows(flag: string): boolean {
    return this.setting.skill.includes(flag);
  }

  /** Calls pairmux in the form that the skill's examples have. */
  call(args: string): Promise<void> {
    return this.follow(`pairmux ${args}`);
  }

  follow(hint: string): Promise<void> {
    const json = this.knows("pairmux --json run");
    return this.shell(json ? hint.replace(/^pairmux/, "pairmux --json") : hint);
  }

  async shell(line: string): Promise<void> {
    this.reply = await this.unpaid(line);
    this.#read += this.reply;
    this.calls++;
    this.tokens += tokenizer.encode(line).length + tokenizer.encode(this.reply).length;
  }

  /** For setting the scene, which is the same for every agent. */
  async unpaid(line: string): Promise<string> {
    const { cwd, env } = this.setting;
    const args = ["-c", `exec 2>&1; ${line}`];
    return decode((await new Deno.Command("bash", { args, cwd, env }).output()).stdout);
  }

  /** Changes a file, after which nothing that was read before counts. */
  edit(file: string, text: string): void {
    Deno.writeTextFileSync(`${this.setting.cwd}/${file}`, text);
    this.#read = "";
  }

  get cursor(): string {
    return /cursor"?: ?"?([\w.]+)/.exec(this.reply)?.[1] ?? "cmd";
  }

  /** The latest reply's first hint to use this command. */
  hint(command: string): string | undefined {
    const hints: string[] = this.reply.startsWith("{")
      ? JSON.parse(this.reply).next ?? []
      : this.reply.match(/(?<=^next: ).*/gm) ?? [];
    return hints.find((hint) => hint.startsWith(`pairmux ${command} `));
  }

  /** Makes as few of these further calls as it takes to have read all the facts. */
  async learn(facts: RegExp[], ...calls: (string | undefined)[]): Promise<void> {
    const unknown = (): RegExp[] => facts.filter((fact) => !fact.test(this.#read));
    for (const call of calls) {
      if (call && unknown().length > 0) await this.call(call.replace(/^pairmux /, ""));
    }
    check(unknown().length === 0, `never read ${unknown()} in:\n${this.#read.slice(-2000)}`);
  }
}
