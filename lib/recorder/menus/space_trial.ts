/**
 * A multiple choice that draws no empty boxes looks just like a plain list, down to the byte. Only
 * Space tells them apart. It is pressed on the very option that is wanted, so a list that takes it
 * for Enter gets the right answer too.
 */
import { PairmuxError } from "../../system/errors.ts";
import type { Menu } from "./layout/menu.ts";
import { type Direction, menuChanged, type MenuDriver, type Sight } from "./menu_driver.ts";

/** Space has `ticked` or cleared the option, has `answered` the question, or has left no trace. */
export type SpaceEffect = "ticked" | "answered" | "none";

export async function trySpace(driver: MenuDriver): Promise<SpaceEffect> {
  const { label } = driver;
  // The first redraw repeats lines that had settled, so it is no measure of what a key prints.
  if (driver.steps < 2) await stepOffAndBack(driver);
  await driver.requireStill();
  if (driver.label !== label) throw menuChanged();
  const { sight: before, menu, linesPerKey } = driver;
  const wasMarked = isMarked(menu, label);
  const looks = driver.looksOf(label);
  const seen = await driver.pressAndWatch("Space");
  if (!seen) return "answered";

  const hasTicked = isMarked(seen.menu, label) === !wasMarked;
  const asksSame = !!seen.menu && seen.text === before.text;
  const hasPrinted = seen.lines - before.lines > linesPerKey;
  if (hasTicked && asksSame) driver.accept(seen);
  else if (hasPrinted || seen.menu && !asksSame && !hasTicked) return "answered";
  else if (isNarrowed(before, seen)) return await eraseFromFilter(driver, seen);
  else if (isSame(before.rows, seen.rows)) {
    if (seen.menu?.selected !== menu.selected) throw unclear();
  } else if (seen.menu && isSame(menu.labels, seen.menu.labels)) throw unclear();
  else return "answered";

  if (!await stillFollows(driver)) return "answered";
  const isMarkedNow = isMarked(driver.menu, label);
  if (isMarkedNow === !wasMarked) return "ticked";
  // Where only a colour is the mark, there is no telling which other options have it.
  const looksOther = looks.some((look, at) => look && look !== driver.looksOf(label)[at]);
  if (looksOther || isMarkedNow === undefined) throw unclear();
  return "none";
}

function isMarked(menu: Menu | undefined, label: string): boolean | undefined {
  return menu && (menu.ticks ?? menu.marks)?.[menu.labels.indexOf(label)];
}

function isSame(one: string[], other: string[]): boolean {
  return one.join("\n") === other.join("\n");
}

/** A filter with a space in it leaves the options that have one, and so may leave none. */
function isNarrowed(before: Sight, { rows, menu }: Sight): boolean {
  if (isSame(before.rows, rows)) return false;
  return menu
    ? menu.labels.every((label) => label.includes(" "))
    : rows.every((row) => before.rows.includes(row));
}

/** Space was typed into a filter if Backspace brings the options back. */
async function eraseFromFilter(driver: MenuDriver, narrowed: Sight): Promise<SpaceEffect> {
  const seen = await driver.pressAndWatch("BSpace");
  if (!seen?.menu || seen.text !== driver.question) return "answered";
  if (isSame(narrowed.rows, seen.rows)) throw unclear();
  driver.accept(seen);
  return "none";
}

/** Keys are read in order, so a menu that follows more of them has dealt with Space, and is open. */
function stillFollows(driver: MenuDriver): Promise<boolean> {
  return stepOffAndBack(driver).catch((error) => {
    if (error instanceof PairmuxError && error.code === "E_ENDED") return false;
    throw error;
  });
}

async function stepOffAndBack(driver: MenuDriver): Promise<boolean> {
  const direction = driver.menu.selected > 0 ? -1 : 1;
  return await driver.move(direction) && await driver.move(-direction as Direction);
}

function unclear(): PairmuxError {
  return new PairmuxError(
    "E_ENDED",
    "Space, which may tick an option or answer with it, changed the menu, so Enter was not pressed",
  ).with({ delivery: "maybe-partial" });
}
