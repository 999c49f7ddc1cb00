/** Options that arrow keys move between, as far as the screen shows them. */
export interface Menu {
  labels: string[];
  selected: number;
  axis: "vertical" | "horizontal";
  /** Set if its options have boxes to tick. */
  ticks?: boolean[];
  /** Set if it shows no empty box, and Space may tick all the same: which options have a tick. */
  marks?: boolean[];
  /** How each option is drawn, with its styles. */
  looks?: string[];
  /** What ticks a box. In a finder Space would go into the search. */
  tickKey?: "Space" | "Tab";
  /** Only one of the boxes can be ticked. */
  isExclusive?: boolean;
  /** The screen shows that there are more options. */
  scrolls?: boolean;
  /** The rows that it takes up. */
  top: number;
  bottom: number;
  /** The words before a toggle, on its own row. */
  lead?: string;
}

const LABEL_CHARACTERS = 200;

export function asLabel(text: string): string {
  return text.trim().replace(/\s+/g, " ").slice(0, LABEL_CHARACTERS).toWellFormed();
}
