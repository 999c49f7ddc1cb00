import xterm from "@xterm/headless";

/** @xterm/headless, written to synchronously. */
export function openOracle({ columns, rows }) {
  const terminal = new xterm.Terminal({
    cols: columns,
    rows,
    scrollback: 5000,
    allowProposedApi: true,
    logLevel: "off",
  });
  const buffer = terminal.buffer.normal;
  return {
    // The public `write` waits for a timer, which is too slow for a call per operation.
    write: (input) => terminal._core.writeSync(input),
    cursor: () => ({ x: buffer.cursorX, y: buffer.cursorY }),
    /** Scrollback and screen, with wrapped rows joined. */
    lines() {
      const lines = [];
      for (let y = 0; y < buffer.length; y++) {
        const row = buffer.getLine(y);
        lines.push((row.isWrapped ? lines.pop() : "") + row.translateToString(true));
      }
      return trimmed(lines);
    },
  };
}

/** Without trailing spaces and trailing empty lines, which a screen doesn't show. */
export function trimmed(lines) {
  const result = lines.map((line) => line.trimEnd());
  while (result.at(-1) === "") result.pop();
  return result;
}
