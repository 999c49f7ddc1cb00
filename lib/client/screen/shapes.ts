// Fonts leave seams between rows, so lines and blocks are drawn as rectangles.

export const CELL_WIDTH = 9;
export const CELL_HEIGHT = 18;

/** A rectangle within a cell, in the cell's ink unless it is cut out of an earlier one. */
export interface Shape {
  x: number;
  y: number;
  width: number;
  height: number;
  cutOut?: boolean;
  opacity?: number;
}

/**
 * The arms of U+2500 to U+257F, in the order up, right, down, left: 1 light, 2 heavy, 3 double.
 * Dashes and diagonals have none, and are left to the font.
 */
const ARMS = (
  "0101 0202 1010 2020 0000 0000 0000 0000 0000 0000 0000 0000 0110 0210 0120 0220 " +
  "0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120 " +
  "2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212 " +
  "0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212 " +
  "2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0000 0000 0000 0000 " +
  "0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130 " +
  "3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001 " +
  "1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010 "
).split(" ");
const DOUBLE = "3";

/** The filled quarters of U+2596 to U+259F: 1 and 2 are the upper ones, 4 and 8 the lower. */
const QUADRANTS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

/** The rectangles that make up a box-drawing or block character. None for any other text. */
export function shapesOf(text: string): Shape[] {
  const code = text.length === 1 ? text.charCodeAt(0) : 0;
  if (code < 0x2500 || code > 0x259f) return [];
  return code < 0x2580 ? lines(ARMS[code - 0x2500]!) : blocks(code);
}

function lines(arms: string): Shape[] {
  const solid: Shape[] = [];
  const cutOuts: Shape[] = [];
  [...arms].forEach((weight, direction) => {
    if (weight !== "0") solid.push(arm(direction, weight === "1" ? 1 : 3));
    // Hollowing out a heavy line makes a double one whose corners and junctions are right.
    if (weight === DOUBLE) cutOuts.push({ ...arm(direction, 1), cutOut: true });
  });
  return [...solid, ...cutOuts];
}

/** From the cell's edge to just past its centre. */
function arm(direction: number, thickness: number): Shape {
  const x = (CELL_WIDTH - thickness) / 2;
  const y = (CELL_HEIGHT - 1 - thickness) / 2;
  if (direction === 0) return { x, y: 0, width: thickness, height: y + thickness };
  if (direction === 1) return { x, y, width: CELL_WIDTH - x, height: thickness };
  if (direction === 2) return { x, y, width: thickness, height: CELL_HEIGHT - y };
  return { x: 0, y, width: x + thickness, height: thickness };
}

function blocks(code: number): Shape[] {
  if (code === 0x2580) return [eighths([0, 0], [8, 4])];
  if (code <= 0x2588) return [eighths([0, 0x2588 - code], [8, 8])];
  if (code <= 0x258f) return [eighths([0, 0], [0x2590 - code, 8])];
  if (code === 0x2590) return [eighths([4, 0], [8, 8])];
  if (code <= 0x2593) return [{ ...eighths([0, 0], [8, 8]), opacity: (code - 0x2590) / 4 }];
  if (code === 0x2594) return [eighths([0, 0], [8, 1])];
  if (code === 0x2595) return [eighths([7, 0], [8, 8])];
  return [0, 1, 2, 3].filter((bit) => QUADRANTS[code - 0x2596]! & (1 << bit)).map((bit) => {
    const [x, y] = [(bit & 1) * 4, (bit >> 1) * 4];
    return eighths([x, y], [x + 4, y + 4]);
  });
}

/** The rectangle between two corners that are given in eighths of a cell. */
function eighths([left, top]: [number, number], [right, bottom]: [number, number]): Shape {
  return {
    x: left * CELL_WIDTH / 8,
    y: top * CELL_HEIGHT / 8,
    width: (right - left) * CELL_WIDTH / 8,
    height: (bottom - top) * CELL_HEIGHT / 8,
  };
}
