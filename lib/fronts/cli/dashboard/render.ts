/** The dashboard's picture, as a pure function of what it shows. */
import type { Size, Status } from "../../../protocol/state.ts";
import { bareName } from "../../../client/connect/terminal_key.ts";
import { fit, line, type Piece } from "./line.ts";
import { widthOf } from "../../../shape/width.ts";

/** One terminal. */
export interface Card {
  name: string;
  /** Tells its project from the others, when there are several projects. */
  project?: string;
  /** How far below a root terminal it is. */
  depth: number;
  status: Status;
  exitCode?: number;
  /** The running command, or else the last. */
  command: string;
  /** When the running command started, or else when anything last happened. */
  since: number;
  notes: string[];
  /** Its last lines. Only the cards in view are asked. */
  tail(): string[];
}

export interface DashboardState {
  cards: Card[];
  /** Indexes into `cards`: the selected one, and the first in view in the previous frame. */
  selected: number;
  top: number;
  size: Size;
  now: number;
  styled: boolean;
  /** Shown in place of the keys. */
  message?: string;
}

/** Exactly the screen's rows, none wider than it, and the first card in view. */
export interface Frame {
  rows: string[];
  top: number;
}

export const MOST_TAIL_LINES = 12;
/** Room is kept for this many dead terminals. Any more would squeeze the live ones. */
const DEAD_IN_VIEW = 3;
const STATUS_COLUMNS = "awaiting-input".length;

const BOLD = "1", DIM = "2", RED = "31", GREEN = "32", YELLOW = "33", MAGENTA = "35", CYAN = "36";
const ALERT = "30;43";

export function render(dashboard: DashboardState): Frame {
  const { cards, selected, size: { columns, rows: height }, styled } = dashboard;
  // In a tiny window the terminals come first, then the title, then the keys.
  const margin = height >= 16 ? [[]] : [];
  const above: Piece[][] = height >= 3 ? [title(cards), ...margin] : [];
  const room = height - above.length - (height >= 4 ? 1 : 0);
  const each = rowsPerCard(cards, room);
  const count = Math.max(1, Math.floor(room / each));
  const top = Math.max(
    0,
    selected - count + 1,
    Math.min(dashboard.top, selected, cards.length - count),
  );
  const shown = cards.slice(top, top + count);
  const longestName = cards.reduce((most, card) => Math.max(most, widthOf(labelOf(card))), 0);
  const nameColumns = Math.min(longestName, Math.max(8, Math.floor(columns / 3)));
  const body: Piece[][] = cards.length === 0
    ? [[["  No terminals yet. pairmux new opens one.", DIM]]]
    : shown.flatMap((card, index) => [
      heading(card, { ...dashboard, nameColumns, isSelected: top + index === selected }),
      ...details(card, each - 1),
    ]);
  const position = shown.length < cards.length ? `${selected + 1}/${cards.length}` : "";
  const rows = [
    ...above,
    ...Array.from({ length: room }, (_, row) => body[row] ?? []),
    footer(dashboard.message, position),
  ];
  return { rows: rows.slice(0, height).map((row) => line(row, { columns, styled })), top };
}

/** Whole units, so that an old terminal's row rarely changes. */
export function formatAge(ms: number): string {
  const [unit, size] = ([["d", 86_400_000], ["h", 3_600_000], ["m", 60_000]] as const)
    .find(([, size]) => ms >= size) ?? ["s", 1000];
  return `${Math.max(0, Math.floor(ms / size))}${unit}`;
}

function rowsPerCard(cards: Card[], room: number): number {
  const dead = cards.filter(({ status }) => status === "dead").length;
  const share = Math.floor(room / (cards.length - dead + Math.min(dead, DEAD_IN_VIEW)));
  return Math.min(MOST_TAIL_LINES + 2, Math.max(room >= 8 ? 2 : 1, share));
}

function title(cards: Card[]): Piece[] {
  const having = (status: Status): Card[] => cards.filter((card) => card.status === status);
  const counts = (["running", "idle", "dead"] as const).filter((status) => having(status).length)
    .map((status) => `${having(status).length} ${status}`);
  // The waiting terminals are named, since their cards may be scrolled out of view.
  const waiting = having("awaiting-input").map(titleOf).join(", ");
  const alert: Piece[] = waiting ? [[` waiting: ${waiting} `, ALERT], ["  "]] : [];
  return [[" pairmux  ", BOLD], ...alert, [counts.join(" · "), DIM]];
}

function titleOf({ name, project }: Card): string {
  return project ? `${bareName(name)} (${project})` : name;
}

function labelOf(card: Card): string {
  return (card.depth > 0 ? `${"  ".repeat(card.depth - 1)}└ ` : "") + titleOf(card);
}

function heading(
  card: Card,
  { nameColumns, isSelected, now, size }: DashboardState & {
    nameColumns: number;
    isSelected: boolean;
  },
): Piece[] {
  const { status, exitCode, command, since } = card;
  const waits = status === "awaiting-input";
  const colour = exitCode ? RED : { running: CYAN, idle: GREEN, dead: DIM }[status as string];
  const outcome = exitCode === undefined ? status : `${status}, exit ${exitCode}`;
  const pieces: Piece[] = [
    [waits ? " ! " : status === "dead" ? " ○ " : " ● ", colour],
    [fit(labelOf(card), nameColumns) + "  ", status === "dead" && !isSelected ? undefined : BOLD],
    [fit(outcome, STATUS_COLUMNS), colour],
    [formatAge(now - since).padStart(5) + "  ", DIM],
  ];
  const used = pieces.reduce((sum, [text]) => sum + widthOf(text), 1);
  pieces.push([fit(command, size.columns - used)]);
  return [
    [isSelected ? ">" : " ", BOLD],
    ...waits ? pieces.map(([text]): Piece => [text, ALERT]) : pieces,
  ];
}

/** Exactly `count` rows: the last lines, then the latest unread note, then a gap if there is room. */
function details({ status, notes, tail }: Card, count: number): Piece[][] {
  const room = count >= 3 ? count - 1 : count;
  const waits = status === "awaiting-input";
  const bar: Piece = ["  │ ", waits ? YELLOW : DIM];
  const label = notes.length > 1 ? `${notes.length} notes` : "note";
  const rows: Piece[][] = room === 0 ? [] : [
    ...tail().map((text): Piece[] => [bar, [text, status === "dead" ? DIM : undefined]]),
    ...notes.slice(-1).map((text): Piece[] => [bar, [`${label}: ${text}`, MAGENTA]]),
  ].slice(-room);
  return Array.from({ length: count }, (_, row) => rows[row] ?? []);
}

function footer(message: string | undefined, position: string): Piece[] {
  if (message) return [[` ${message}`, RED]];
  const keys = [["q", "quit"], ["↑↓", "select"], ["Enter", "attach"], ["Tab", "next waiting"]];
  return [
    [position && ` ${position} `, DIM],
    ...keys.flatMap(([key, action]): Piece[] => [[` ${key}`, BOLD], [` ${action}  `, DIM]]),
  ];
}
