/**
 * A key names a terminal's folder. It is `NAME@TAG`, where the tag stands for a project. In a flat
 * set, and for a terminal of format 1, it is the name alone. An address is how a user writes a key.
 */
import { fingerprint } from "../../system/text.ts";

/** Written without the `i` flag, whose first use would cost every call 0.3 ms. */
export const NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;
export const NAME_RULE = "1 to 64 letters, digits, _ . or -, starting with a letter or digit";

/** In an address, this stands for a key that has no tag. */
const UNTAGGED = "@v1";

/** Whether this is a name, a key or an address. */
export function namesTerminal(text: string): boolean {
  const [name, ...tags] = text.split("@");
  return NAME.test(name!) && tags.length < 2 && tags.every((tag) => NAME.test(tag));
}

export function bareName(key: string): string {
  return key.split("@", 1)[0]!;
}

export function keyIn(root: string, name: string): string {
  if (root !== latest?.root) latest = { root, tag: tagOf(root) };
  return `${name}@${latest.tag}`;
}

/** A listing asks for the same project's tag once for each terminal. */
let latest: { root: string; tag: string } | undefined;

/** It starts with the project's last folder, so that a reader can tell which one it is. */
function tagOf(root: string): string {
  const folder = root.slice(root.lastIndexOf("/") + 1).toLowerCase();
  const label = folder.replace(/[^a-z0-9]+/g, "").slice(0, 16) || "root";
  return `${label}-${(fingerprint(root) % 36 ** 8).toString(36)}`;
}

export function addressOfKey(key: string): string {
  return key.includes("@") ? key : key + UNTAGGED;
}

export function keyOfAddress(address: string): string {
  return address.endsWith(UNTAGGED) ? bareName(address) : address;
}
