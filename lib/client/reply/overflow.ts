/**
 * Cuts a result that less output can't make fit, as with long notes or many terminals. No journal
 * holds those, so the whole result is saved in a file.
 */
import type { Home } from "../connect/home.ts";
import type { Reply } from "./reply.ts";
import { LEAST_OUTPUT_BYTES } from "./shared_room.ts";
import { quoteIfNeeded } from "../../shell/quote.ts";
import { attempt, listFolder, makeFolder, remove, writePrivate } from "../../system/files.ts";
import { byteLength, characterBoundary, decode, encode, fingerprint } from "../../system/text.ts";
import { dirname } from "../../vendor/path.js";
import { fits, largestFitting, type Room } from "./room.ts";
import { textOf } from "./text_form.ts";

const KEPT_MS = 7 * 86_400_000;
const ELISION = "\n…\n";

/** A part of one of these would name something else, or run something else. */
const NEVER_CUT = ["next", "get_full", "hint", "for_human", "cursor", "cwd", "project", "address"];
const LISTS = ["results", "terminals", "commands", "notes", "survivors", "lost"] as const;

export function withoutOverflow(reply: Reply, room: Room, home: Home | undefined): Reply {
  if (fits(reply, room)) return reply;
  return (home && withRestInFile(reply, room, home)) ?? reply;
}

/** Shortens the longest texts, and if that is not enough, the lists too. */
function withRestInFile(reply: Reply, room: Room, home: Home): Reply | undefined {
  const whole = `${textOf(reply)}\n`;
  const file = `${home.folder}/replies/${fingerprint(whole).toString(36)}.txt`;
  const marked = { ...reply, truncated: { get_full: `cat ${quoteIfNeeded(file)}` } };
  const shortened = (bytes: number): Reply => withTextsOf(marked, bytes) as Reply;
  const shortest = shortened(LEAST_OUTPUT_BYTES);
  const cut = largestFitting(shortened, [LEAST_OUTPUT_BYTES, room.bytes], room) ??
    largestFitting((count) => withListsOf(shortest, count), [1, room.bytes], room);
  return cut && attempt(() => (save(file, whole), cut));
}

function withTextsOf(value: unknown, bytes: number): unknown {
  if (typeof value === "string") return ends(value, bytes);
  if (Array.isArray(value)) return value.map((item) => withTextsOf(item, bytes));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map((
      [key, item],
    ) => [key, NEVER_CUT.includes(key) ? item : withTextsOf(item, bytes)]),
  );
}

function withListsOf(reply: Reply, count: number): Reply {
  const lists = LISTS.flatMap((key) => reply[key] ? [[key, reply[key].slice(0, count)]] : []);
  return { ...reply, ...Object.fromEntries(lists) };
}

/** A text's start and end, in whole lines where one fits, and else whole characters. */
function ends(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text;
  const bytes = encode(text);
  if (bytes.length <= maxBytes) return text;
  const half = (maxBytes - byteLength(ELISION)) >> 1;
  const head = decode(bytes.subarray(0, characterBoundary(bytes, half)));
  const tail = decode(bytes.subarray(characterBoundary(bytes, bytes.length - half, 1)));
  const headEnd = head.lastIndexOf("\n");
  return (headEnd > 0 ? head.slice(0, headEnd) : head) + ELISION +
    tail.slice(tail.indexOf("\n") + 1);
}

function save(file: string, text: string): void {
  const folder = dirname(file);
  makeFolder(folder);
  for (const old of listFolder(folder).map((name) => `${folder}/${name}`)) {
    const written = attempt(() => Deno.statSync(old).mtime!.getTime()) ?? Date.now();
    if (Date.now() - written > KEPT_MS) remove(old);
  }
  writePrivate(file, text);
}
