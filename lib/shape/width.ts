// East Asian Wide and Fullwidth, which regular expressions have no property for.
const WIDE_BLOCKS = "\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f" +
  "\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6" +
  "\u{16fe0}-\u{1b2ff}\u{1f200}-\u{1f265}\u{20000}-\u{3fffd}";

// Made on first use, because a regular expression with Unicode properties would slow every start.
let zeroWidth: RegExp | undefined;
let wide: RegExp | undefined;
/** Width + 1 by code point for the first two planes, 0 where not yet known. */
const known = new Uint8Array(0x20000);

/** The columns that a printable code point takes up: 0, 1 or 2. */
export function codePointWidth(codePoint: number): number {
  if (codePoint < 0x300) return 1;
  if (codePoint >= known.length) return measure(codePoint);
  return (known[codePoint] ||= measure(codePoint) + 1) - 1;
}

/** The columns that a line of printable text takes up. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += codePointWidth(character.codePointAt(0)!);
  return width;
}

function measure(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  // Combining marks, format characters, and Hangul vowels and final consonants.
  zeroWidth ??= new RegExp("[\\p{Mn}\\p{Me}\\p{Cf}\u1160-\u11ff\ud7b0-\ud7ff]", "u");
  if (zeroWidth.test(character)) return 0;
  // A flag is two regional indicators of one column each.
  wide ??= new RegExp(`(?!\\p{RI})[\\p{Emoji_Presentation}${WIDE_BLOCKS}]`, "u");
  return wide.test(character) ? 2 : 1;
}
