/** Quotes text as one word for a POSIX shell. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** As `quote`, in one piece: bash takes quadratic time over a word of many pieces. */
export function quoteLong(text: string): string {
  return `"${text.replace(/[\\"$`]/g, "\\$&")}"`;
}

/** Quotes text as one word for fish, where a backslash is special inside single quotes. */
export function quoteFish(text: string): string {
  return `'${text.replace(/[\\']/g, "\\$&")}'`;
}

/** Quotes only if needed, for command lines that people read. */
export function quoteIfNeeded(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : quote(word);
}
