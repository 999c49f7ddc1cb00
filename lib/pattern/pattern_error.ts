/** A pattern that can't be used. The message names the fault in plain words. */
export class PatternError extends Error {
  override name = "PatternError";
}
