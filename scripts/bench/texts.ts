/** Made-up output, a line for each index. */

const WORDS =
  ("request handler worker cache queue session token client parser module router stream " +
    "buffer socket thread record schema update delete commit resolve compile linking loading")
    .split(" ");

/** Spreads consecutive indexes, the same way in every run. */
function scatter(index: number): number {
  const mixed = Math.imul(index ^ index >>> 15, 0x2c1b3c6d);
  return Math.imul(mixed ^ mixed >>> 12, 0x297a2d39) >>> 4;
}

function words(index: number, count: number): string {
  return Array.from({ length: count }, (_, at) => WORDS[scatter(index * 31 + at) % WORDS.length])
    .join(" ");
}

/** A server's log. About one line in 5,000 is an error, and one in 20 is Chinese. */
export function logLine(index: number): string {
  const roll = scatter(index);
  if (roll % 5000 === 0) {
    return `${index} error: ${words(index, 4)} TimeoutException (555-${1000 + roll % 9000})`;
  }
  if (roll % 5000 === 1) {
    return `    at ${words(index, 1)}.FAIL (${words(index + 1, 1)}.js:${roll % 900})`;
  }
  if (roll % 20 === 2) return `${index} 正在处理请求，请稍候 ${words(index, 2)}`;
  return `12:${roll % 60}:${index % 60} INFO [${words(index, 1)}] ${
    words(index + 1, 3 + roll % 7)
  } in ${roll % 997}ms`;
}

export function colouredLine(index: number): string {
  return `\x1b[1;32m   Compiling\x1b[0m ${words(index, 3)} \x1b[38;5;${index % 256}mv1.${
    index % 97
  }.0\x1b[0m ` +
    `\x1b[2m(src/module_${index}/lib.rs)\x1b[0m`;
}

export function denseColourLine(index: number): string {
  return [...words(index, 6)].map((letter, at) => `\x1b[38;2;${index % 256};${at};99m${letter}`)
    .join("") + "\x1b[0m";
}

export function cjkLine(index: number): string {
  return `${index} 正在编译模块，请稍候。テストを実行しています。빌드가 완료되었습니다`;
}

export function giantLine(index: number): string {
  return words(index, 20).repeat(8000).slice(0, 1_000_000);
}

export function progressLine(index: number): string {
  return Array.from(
    { length: 101 },
    (_, done) => `\r\x1b[K${index} [${"#".repeat(done >> 1).padEnd(50)}] ${done}%`,
  ).join("");
}
