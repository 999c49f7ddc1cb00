/** Journals made from a script, beside a plain model of what they should hold. */
import * as fc from "fast-check";
import { JournalReader } from "../../lib/journal/reader.ts";
import { JournalWriter } from "../../lib/journal/writer.ts";
import { decode, encode } from "../../lib/system/text.ts";

/** Runs of output, each the output of a command if it has a code. */
export const scripts = fc.array(
  fc.record({
    count: fc.oneof(fc.nat(3), fc.nat(400)),
    width: fc.oneof(fc.nat(8), fc.nat(300)),
    code: fc.option(fc.nat(255), { nil: undefined, freq: 4 }),
  }),
  { minLength: 1, maxLength: 14, size: "max" },
);

export function openWriter(folder, options = {}) {
  const onRefused = () => {
    throw new Error("the disk refused a write");
  };
  return new JournalWriter(folder, { maxBytes: 0, onRefused, ...options });
}

/** Returns the model: every line, the offset after each count of lines, and the commands. */
export function writeScript(folder, script, maxBytes = 0) {
  const writer = openWriter(folder, { maxBytes });
  const lines = [];
  const commands = [];
  for (const { count, width, code } of script) {
    const text = `job ${commands.length + 1}`;
    if (code !== undefined) {
      writer.begin({ text, cwd: "/" });
      lines.push(`$ ${text}`);
    }
    const first = lines.length;
    for (let at = 0; at < count; at++) lines.push(`${lines.length + 1}é${"x".repeat(width)}`);
    for (let at = first; at < lines.length; at += 50) {
      const some = lines.slice(at, at + 50);
      writer.append(encode(some.join("\n") + "\n"), some.length);
    }
    if (code === undefined) continue;
    writer.finish(code);
    commands.push({ id: commands.length + 1, text, code, first, last: lines.length });
  }
  writer.close();
  const offsets = [0];
  for (const line of lines) offsets.push(offsets.at(-1) + encode(line).length + 1);
  return { lines, offsets, commands };
}

export function linesBetween(reader, from, to) {
  return Array.from(reader.blocks(from, to), ({ bytes }) => decode(bytes)).join("")
    .split("\n").slice(0, -1);
}

export function reading(folder, work) {
  const reader = new JournalReader(folder);
  try {
    return work(reader);
  } finally {
    reader.close();
  }
}

export function inTempFolder(work) {
  const folder = Deno.makeTempDirSync({ prefix: "pmx" });
  try {
    work(folder);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

/** What a folder takes on a disk of 4 KiB blocks, itself included. */
export function diskUse(folder) {
  let total = 4096;
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    const path = `${folder}/${name}`;
    total += isDirectory ? diskUse(path) : Math.ceil(Deno.lstatSync(path).size / 4096) * 4096;
  }
  return total;
}

export const damages = fc.record({
  how: fc.constantFrom("delete", "cut", "flip", "zero", "noise"),
  where: fc.double({ min: 0, max: 0.999, noNaN: true }),
  noise: fc.uint8Array({ minLength: 1, maxLength: 300, size: "max" }),
});

export function damage(path, { how, where, noise }) {
  if (how === "delete") return Deno.removeSync(path);
  const bytes = Deno.readFileSync(path);
  const at = Math.floor(where * bytes.length);
  if (how === "flip") bytes[at] ^= 1 << noise[0] % 8;
  if (how === "zero") bytes.fill(0, at, at + noise.length);
  if (how === "noise") bytes.set(noise.subarray(0, bytes.length - at), at);
  Deno.writeFileSync(path, how === "cut" ? bytes.subarray(0, at) : bytes);
}
