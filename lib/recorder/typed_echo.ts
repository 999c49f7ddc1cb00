/** Tells the echo of a line typed at the prompt from what background jobs printed around it. */

/** What fish draws around a prompt that is too wide, and what a tty shows for control keys. */
const DECORATION = /^(?:\s|…|\^[CU\]])*$/;

function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Drops runs of lines that spell out `text`: a line editor may break it at the pane's edge. */
function withoutSpellings(lines: string[], text: string): string[] {
  const whole = squeeze(text);
  const dropped = new Set<number>();
  let run: number[] = [];
  let spelt = 0;
  lines.forEach((line, index) => {
    const piece = squeeze(line);
    if (piece === "") return;
    if (!whole.startsWith(piece, spelt)) {
      if (!whole.startsWith(piece)) return;
      [run, spelt] = [[], 0];
    }
    run.push(index);
    spelt += piece.length;
    if (spelt < whole.length) return;
    for (const member of run) dropped.add(member);
    [run, spelt] = [[], 0];
  });
  return lines.filter((_, index) => !dropped.has(index));
}

/** Takes out `text` where it was echoed bit by bit, each bit at the start of a job's line. */
function withoutScattered(lines: string[], text: string): string[] {
  let spelt = 0;
  const kept = lines.map((line) => {
    let length = 0;
    while (length < line.length && line[length] === text[spelt + length]) length++;
    spelt += length;
    return line.slice(length);
  });
  return spelt === text.length ? kept : lines;
}

export function isDecoration(line: string): boolean {
  return DECORATION.test(line);
}

/** Takes out one of our own lines, which nothing else prints, wherever it stands. */
export function withoutOwnEcho(lines: string[], text: string): string[] {
  const cut = lines.flatMap((line) => {
    if (!line.includes(text)) return [line];
    // A job's text can share the line, on either side.
    const rest = line.replaceAll(` ${text}`, "").replaceAll(text, "");
    return isDecoration(rest) || /^\++(?:\S*>)? /.test(line) ? [] : [rest];
  });
  const kept = withoutSpellings(cut, text);
  const wasFound = kept.length < cut.length || lines.some((line) => line.includes(text));
  return wasFound ? kept : withoutScattered(kept, ` ${text}`);
}

/** Takes out a person's command, whose text a job's line may also happen to hold. */
export function withoutTypedEcho(lines: string[], text: string): string[] {
  const kept = withoutSpellings(lines, text);
  if (kept.length < lines.length) return kept;
  const shared = kept.findLastIndex((line) => line.startsWith(text));
  if (shared >= 0) kept[shared] = kept[shared]!.slice(text.length);
  return kept;
}

/** Takes out any piece of `text`: the leavings of a redraw, when no job can have printed them. */
export function withoutPieces(lines: string[], text: string): string[] {
  const whole = squeeze(text);
  return lines.filter((line) => !whole.includes(squeeze(line)));
}
