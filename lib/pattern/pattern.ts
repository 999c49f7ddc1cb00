export class PatternError extends Error {}

export interface Pattern {
  readonly source: string;
  scan(block: Uint8Array, onLine: (start: number, end: number) => boolean | void): void;
  test(line: string, after?: number): boolean;
}

/** Compiles an RE2 pattern, or throws a `PatternError`. */
export async function compilePattern(
  source: string,
  options: { fixed?: boolean; ignoreCase?: boolean } = {},
): Promise<Pattern> {
  if (new TextEncoder().encode(source).length > 65536) {
    throw new PatternError("the pattern is longer than 64 KiB");
  }
  // deno-lint-ignore no-import-prefix -- the library must import without our map
  const { RE2JS } = await import("npm:re2js@2.12.0");
  let regex: ReturnType<typeof RE2JS.compile>;
  try {
    const flags = options.ignoreCase ? RE2JS.CASE_INSENSITIVE : 0;
    regex = RE2JS.compile(
      options.fixed ? RE2JS.quote(source) : source,
      flags | RE2JS.LONGEST_MATCH,
    );
  } catch (error) {
    throw new PatternError((error as Error).message);
  }
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return {
    source,
    scan(block, onLine) {
      for (let start = 0, end; start < block.length; start = end + 1) {
        end = block.indexOf(10, start);
        if (
          regex.test(decoder.decode(block.subarray(start, end))) && onLine(start, end) === false
        ) return;
      }
    },
    test(line, after) {
      if (after === undefined) return regex.test(line);
      const matcher = regex.matcher(line);
      while (matcher.find()) if (matcher.end() > after) return true;
      return false;
    },
  };
}
