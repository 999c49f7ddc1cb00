/** Brings a menu to where Enter gives the answer that is wanted. */
import { notDelivered } from "../delivery/refusals.ts";
import type { PairmuxError } from "../../system/errors.ts";
import { listed, resolve, wholeMatches } from "./labels.ts";
import { type Direction, menuChanged, type MenuDriver } from "./menu_driver.ts";
import { trySpace } from "./space_trial.ts";

/** A list is searched for this many options, one key at a time. */
const MOST_OPTIONS = 500;

/** All the options of a list, in order, and those that are ticked. */
interface Survey {
  labels: string[];
  ticked: string[];
}

/** @returns Whether Enter is still needed. */
export async function select(driver: MenuDriver, wanted: string[]): Promise<boolean> {
  const start = driver.label;
  const takesMany = await probe(driver);
  // A part of a label may also be part of one that is out of sight, and so may a tick.
  const showsIt = (): boolean =>
    !takesMany && wholeMatches(driver.menu.labels, wanted[0]!).length > 0;
  let found = await survey(driver, () => driver.menu.axis === "horizontal" || showsIt());
  let chosen: string[];
  try {
    // Space can't be tried for several, as it might answer with the first alone.
    if (wanted.length > 1 && !takesMany) throw takesOne(found.labels, !!driver.menu.marks);
    const among = showsIt() ? driver.menu.labels : found.labels;
    chosen = wanted.map((one) => among[resolve(among, one)]!);
  } catch (error) {
    await goTo(driver, start, found.labels);
    throw error;
  }
  if (takesMany) await tickOnly(driver, chosen, found);
  // Some multiple choices add the option that Enter is pressed on.
  await goTo(driver, chosen.at(-1)!, found.labels);
  if (!takesMany && driver.menu.ticks && !driver.isTicked) await toggle(driver);
  if (!driver.menu.ticks && driver.menu.marks) {
    const effect = await trySpace(driver);
    if (effect === "answered") return false;
    if (effect === "ticked") {
      driver.takeMarksForTicks();
      found = await survey(driver, () => false);
      await tickOnly(driver, chosen, found);
    }
    await goTo(driver, chosen[0]!, found.labels);
  }
  await driver.requireStill();
  return true;
}

async function tickOnly(driver: MenuDriver, chosen: string[], found: Survey): Promise<void> {
  const toClear = found.ticked.filter((label) => !chosen.includes(label));
  // In the order given, which some programs keep.
  for (const label of [...toClear, ...chosen.filter((label) => !found.ticked.includes(label))]) {
    await goTo(driver, label, found.labels);
    if (driver.isTicked !== chosen.includes(label)) await toggle(driver);
  }
  // One box may bear on others, as one for a whole group does.
  const { labels, ticks } = driver.menu;
  const wrong = labels.find((label, at) => ticks![at] !== chosen.includes(label));
  if (wrong !== undefined) throw unmoved(`the box of "${wrong}" follows another`);
}

async function toggle(driver: MenuDriver): Promise<void> {
  const { label, menu: { tickKey } } = driver;
  if (!await driver.toggle()) throw unmoved(`${tickKey} does not tick "${label}"`);
}

export function takesOne(labels: string[], mayHideBoxes = false): PairmuxError {
  const doubt = mayHideBoxes ? "; if it takes more, though it has no boxes, use --key Space" : "";
  return notDelivered("E_BAD_ARGS", `this question takes one answer, of ${listed(labels)}${doubt}`);
}

function unmoved(cause: string): PairmuxError {
  return notDelivered("E_BAD_ARGS", `${cause}, so nothing was confirmed`);
}

/**
 * Proves by one move that this is a menu, and no text that looks like one.
 * @returns Whether any number of its boxes can be ticked.
 */
async function probe(driver: MenuDriver): Promise<boolean> {
  const before = driver.menu;
  if (before.labels.length === 1) return false;
  const direction = before.selected < before.labels.length - 1 ? 1 : -1;
  // Between two options, a late first key would pass for the second.
  const mayTurn = before.labels.length > 2;
  if (!await driver.move(direction) && !(mayTurn && await driver.move(-direction as Direction))) {
    throw unmoved("the arrow keys don't move the selection");
  }
  const tickIsPointer = [before, driver.menu].every(({ ticks, selected }) =>
    ticks?.every((isTicked, at) => isTicked === (at === selected))
  );
  return !!before.ticks && !before.isExclusive && !tickIsPointer;
}

/** Goes to each end of the list, or once around it, unless it has seen enough before. */
async function survey(driver: MenuDriver, isEnough: () => boolean): Promise<Survey> {
  const found: Survey = { labels: [], ticked: [] };
  const note = (direction: Direction): void => {
    const { labels, ticks } = driver.menu;
    const known = found.labels;
    // A label that is there twice has to stay so, since it is ambiguous.
    const fresh = labels.filter((label) => !known.includes(label));
    found.labels = direction > 0 ? [...known, ...fresh] : [...fresh, ...known];
    found.ticked.push(...labels.filter((label, at) => ticks?.[at] && fresh.includes(label)));
  };
  note(1);
  for (const direction of [1, -1] as const) {
    const visited = new Set<string>();
    while (!isEnough()) {
      const place = JSON.stringify([driver.menu.labels, driver.menu.selected]);
      if (visited.has(place)) return found;
      if (visited.add(place).size > MOST_OPTIONS) {
        throw unmoved(`the list has over ${MOST_OPTIONS} options; narrow it with --text first`);
      }
      if (!await driver.move(direction)) break;
      note(direction);
    }
  }
  return found;
}

/** @param order The list's options, as far as they are known. */
async function goTo(driver: MenuDriver, label: string, order: string[]): Promise<void> {
  const visited = new Set<string>();
  while (true) {
    const { labels, selected } = driver.menu;
    const at = labels.indexOf(label);
    if (at === selected) return;
    const distance = at >= 0 ? at - selected : order.indexOf(label) - order.indexOf(driver.label);
    const place = JSON.stringify([labels, selected]);
    if (distance === 0) throw menuChanged();
    if (visited.has(place) || !await driver.move(distance > 0 ? 1 : -1)) {
      throw unmoved(`the selection does not stop at "${label}"`);
    }
    visited.add(place);
  }
}
