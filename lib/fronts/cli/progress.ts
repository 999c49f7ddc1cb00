import { cut } from "./dashboard/line.ts";
import { screenSize } from "./dashboard/display.ts";
import { formatDuration } from "../../client/reply/prose.ts";
import { after } from "../../system/time.ts";
import { lastLines } from "../../client/read/last_lines.ts";
import type { Link } from "../../client/connect/link.ts";
import { printError } from "./stdio.ts";

const FIRST_MS = 1000;
const EVERY_MS = 250;
const ERASE = "\r\x1b[K";

/** Shows the elapsed time and the latest line on stderr, once a call has taken a while. */
export class Progress {
  readonly #links: Link[] = [];
  readonly #started = Date.now();
  #cancel = after(Deno.env.get("TERM") === "dumb" ? Infinity : FIRST_MS, () => this.#draw());
  #drawn = false;

  follow(link: Link): void {
    this.#links.push(link);
  }

  end(): void {
    this.#cancel();
    if (this.#drawn) printError(ERASE);
  }

  #draw(): void {
    const [link] = this.#links.sort((a, b) => b.state.lastActivity - a.state.lastActivity);
    const [line = ""] = link ? lastLines(link, 1) : [];
    const text = `[${formatDuration(Date.now() - this.#started)}] ${line}`;
    // Short of the last column: a line that wrapped could not be erased.
    printError(ERASE + cut(text, screenSize().columns - 1));
    this.#drawn = true;
    this.#cancel = after(EVERY_MS, () => this.#draw());
  }
}
