export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

export const MAX_INPUT_BYTES = 16 * MIB;
export const MAX_PATTERN_BYTES = 64 * KIB;
export const MAX_LINE_BYTES = MIB;
export const MAX_NOTE_BYTES = 16 * KIB;
export const MAX_UNREAD_NOTES = 64;
export const MAX_REDACTED_BYTES = 16 * KIB;
export const MIN_JOURNAL_BYTES = 64 * KIB;
export const DEFAULT_JOURNAL_BYTES = 2 * GIB;
/** Agents' clients cut a larger reply, and its hints with it. */
export const DEFAULT_INLINE_BYTES = 16 * KIB;
/** For `--raw` with `--head` or `--tail`, whose reader is a program. */
export const DEFAULT_RAW_BYTES = 64 * KIB;
