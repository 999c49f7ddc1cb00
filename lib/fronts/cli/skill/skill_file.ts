/** The skill as installed. Its last line is a checksum of the rest, by which an edit shows. */
import { checksum, encode } from "../../../system/text.ts";
import skill from "./SKILL.md" with { type: "text" };

export type Standing = "missing" | "current" | "outdated" | "edited";

const STAMP = /\n<!-- Installed by pairmux, checksum \w+ -->\n$/;

export function stamped(text: string = skill): string {
  return `${text}\n<!-- Installed by pairmux, checksum ${
    checksum(encode(text)).toString(16)
  } -->\n`;
}

/** A file that pairmux didn't write counts as edited. */
export function standingOf(found: string | undefined): Standing {
  if (found === undefined) return "missing";
  if (found === stamped()) return "current";
  return found === stamped(found.replace(STAMP, "")) ? "outdated" : "edited";
}
