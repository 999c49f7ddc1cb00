import { formatDuration } from "../reply/prose.ts";
import { attempt } from "../system/files.ts";
import { escapeControls } from "../system/text.ts";
import { after } from "../system/time.ts";
import { excerpt } from "../terminal/excerpt.ts";
import type { Link } from "../terminal/link.ts";
import { withView } from "../terminal/view.ts";
import { printError } from "./stdio.ts";

const FIRST_MS = 1000;
const EVERY_MS = 250;
const ERASE = "\r\x1b[K";

/** Shows the elapsed time and the latest line on stderr, once a call has taken a while. */
export class Progress {
  readonly #links: Link[] = [];
  readonly #started = Date.now();
  #cancel = after(FIRST_MS, () => this.#draw());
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
    const line = link &&
      attempt(() =>
        withView(link, (view) => excerpt(view, view.all, { head: 0, tail: 1, maxBytes: 1024 }).text)
      );
    const text = `[${formatDuration(Date.now() - this.#started)}] ${escapeControls(line ?? "")}`;
    // With wrapping off, the terminal itself cuts the line to its width.
    printError(`${ERASE}\x1b[?7l${text.replaceAll("\t", " ")}\x1b[?7h`);
    this.#drawn = true;
    this.#cancel = after(EVERY_MS, () => this.#draw());
  }
}
