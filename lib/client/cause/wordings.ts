/** The kinds of wording that tell, in any tool's output, how near a line is to a failure's cause. */

/** Each is tested on the line in lower case, apart from `shouted`. */
export const WORDINGS = {
  errorLabel: /(?:^|[\s[(:])(?:\w*error|fatal|panic)(?:\[\w+\]| [a-z]*\d+)?(?::|\]| -|$)/,
  shouted:
    /\b(?:FAIL(?:ED|URES?)?|ERRORS?|FATAL|CRITICAL)\b|\w(?:Error|Exception):|^Traceback|panicked at|Segmentation fault/,
  failMark: /[✗✘✕✖×●❌⨯]|^\s*(?:not ok|e {2,}|\d+\) |! )/,
  errorWord: /\berrors?\b/,
  failWord: /\bfail(?:ed|s|ures?|ing)?\b/,
  crash: /exception\b|traceback|panicked|segmentation|\babort|\bkilled|core dump|out of memory/,
  refusal: /cannot|can't|could ?n[o']t|unable to|not found|no such|denied|refused|does ?n[o']t/,
  fault: /undefined|invalid|missing|unknown|unresolved|mismatch|conflict|timed out|illegal/,
  assertion: /expect|assert|\bactual\b|\breceived\b|\bgot\b|\bwant\b/,
  location: /\w\.[a-z]\w{0,5}(?::\d|\(\d+[,)]|", line \d)|\bline \d|^\s*\d+:\d+ /,
  excerpt: /^\s*>? ?\d* +\||\^[~^]*\s*$|^\s*-->|^> {2}/,
  diff: /^\s*\d*[+-](?![+-])|^(?:@@|[+-]{3}) /,
  frame: /^\s+(?:at|from) \S|^\s*#\d+ /,
  exit: /\bexit(?:ed)? (?:with|code|status)|non-?zero|\*\*\* /,
  heading: /^\W*(?:_{4}|={4}|-{4}|#{4}|⎯{4})/,
  warning: /warn|deprecat|\bnote:/,
  passed:
    /\b(?:ok|pass(?:ed|ing)?|success\w*|skip\w*|xfail\w*)\b|[✓✔√]|expected fail|\b(?:0|no) (?:fail|error)/,
  progress:
    /\b(?:download|install|fetch|compil|build|unpack|resolv|check|clon)ing\b|\d%|\d ?[km]i?b\b/,
  link: /https?:\/\//,
  command: /^\$ | --?[a-z]\S* .* --?[a-z]/,
  indented: /^\s+\S/,
  blank: /^\s*$/,
} satisfies Record<string, RegExp>;

export type Wording = keyof typeof WORDINGS;

/** The wordings that say outright that something went wrong. */
export const ALARMS: Wording[] = ["errorLabel", "shouted", "failMark"];
