const views = new WeakMap<Uint8Array, Int32Array>();

/**
 * The whole buffer behind `bytes` as 32-bit words, so `bytes[at]` is in word
 * `(bytes.byteOffset + at) >> 2`. Views are kept, since making one costs as much as reading a line.
 */
export function wordsOf(bytes: Uint8Array): Int32Array {
  let words = views.get(bytes);
  if (!words) {
    words = new Int32Array(bytes.buffer, 0, bytes.buffer.byteLength >> 2);
    views.set(bytes, words);
  }
  return words;
}
