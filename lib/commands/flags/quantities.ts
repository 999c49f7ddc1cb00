/** Parsers for amounts. Each throws an `Error` that says what is expected. */

const MILLISECONDS: Record<string, number> = {
  ...{ ns: 1e-6, us: 1e-3, "µs": 1e-3, "μs": 1e-3, ms: 1, s: 1000, sec: 1000 },
  ...{ m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 },
};
const NUMBER = String.raw`(?:\d+(?:\.\d*)?|\.\d+)`;
const LONGEST = 100;

const DURATION_PART = new RegExp(`(${NUMBER}) *([a-zµμ]*) *`, "y");

/** Go's durations, and days: `500ms`, `1.5s`, `1m30s`, `2d`. Gives milliseconds. */
export function parseDuration(given: string): number {
  const text = given.length > LONGEST ? "" : given.trim().toLowerCase();
  let total = 0;
  const start = DURATION_PART.lastIndex = text.startsWith("+") ? 1 : 0;
  do {
    const [part, amount, unit = ""] = DURATION_PART.exec(text) ?? [];
    if (part === text.slice(start) && unit === "") {
      if (/^0+$/.test(amount!)) return 0;
      throw new Error(`it needs a unit: ${amount}s or ${amount}ms`);
    }
    if (!Object.hasOwn(MILLISECONDS, unit)) {
      throw new Error("write a duration such as 500ms, 30s, 1m30s, 2h or 7d");
    }
    total += Number(amount) * MILLISECONDS[unit]!;
  } while (DURATION_PART.lastIndex < text.length);
  return total;
}

/** `4096`, `64k`, `64M`, `2GiB`: every multiple is of 1024. Gives bytes. */
export function parseSize(text: string): number {
  const [, amount, unit = ""] =
    new RegExp(`^(${NUMBER}) ?(?:([kmgt])i?)?b?$`, "i").exec(text.trim().slice(0, LONGEST)) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** ("_kmgt".indexOf(unit.toLowerCase() || "_")));
  if (!Number.isSafeInteger(bytes)) throw new Error("write a size such as 4096, 64K, 64M or 2GiB");
  return bytes;
}

export function parseWhole(text: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  const number = /^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : NaN;
  if (number >= least && number <= most) return number;
  const bounds = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  throw new Error(`write a whole number, ${bounds}`);
}

/** `A:B`, `A-B`, `A:end`, `A:`, `:B` or one line. */
export function parseRange(text: string): { first: number; last: number } {
  const match = /^\s*(\d*) *(?:(:|-|\.\.) *(\d*|end|\$))?\s*$/.exec(
    text.slice(0, LONGEST).toLowerCase(),
  );
  if (!match || !match[1] && !match[3]) throw new Error("write A:B or A:end, such as 400:460");
  const first = Number(match[1] || 1);
  const last = match[2] ? parseInt(match[3]!) : first;
  if (first < 1) throw new Error("lines are numbered from 1");
  if (last < first) throw new Error("it ends before it starts");
  return { first, last: Number.isNaN(last) ? Infinity : last };
}
