// Usage: reference.ts [--man]
// Writes docs/reference.md from the command records, or with --man prints the man page.
import { print, printError } from "../lib/fronts/cli/stdio.ts";
import { manPage } from "./reference/man_page.ts";
import { markdown } from "./reference/markdown.ts";
import { sections } from "./reference/sections.ts";

const flags = Deno.args.join(" ");
if (flags === "--man") print(manPage(await sections()));
else if (flags === "") {
  Deno.writeTextFileSync(
    new URL("../docs/reference.md", import.meta.url),
    markdown(await sections()),
  );
} else {
  printError("Usage: reference.ts [--man]\n");
  Deno.exit(2);
}
