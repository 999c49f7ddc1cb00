/** The number of `\n` bytes in `bytes` from `start` up to, but not including, `end`. */
export function countLines(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (bytes[at] === 10) count++;
  return count;
}
