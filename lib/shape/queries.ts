// The sequences that a terminal answers on the program's input.

const WINDOW_REPORTS = new Set([11, 13, 14, 15, 16, 18, 19, 20, 21]);

/** DSR, DA, XTVERSION, DECRQM, the keyboard protocol's query and window reports. */
export function isCsiQuery(name: string, parameter: number): boolean {
  switch (name) {
    case "n":
      return parameter === 5 || parameter === 6;
    case "c":
    case ">c":
    case "=c":
    case ">q":
      return parameter === 0;
    case "?n":
    case "$p":
    case "?$p":
    case "?u":
      return true;
    case "t":
      return WINDOW_REPORTS.has(parameter);
    default:
      return false;
  }
}

/** OSC colour and clipboard queries, DECRQSS and XTGETTCAP. */
export function isStringQuery(kind: string, body: string): boolean {
  if (kind === "]") return /^(?:4|5|1\d|52);(?:.*;)?\?(?:;|$)/.test(body);
  return kind === "P" && /^[$+]q/.test(body);
}
