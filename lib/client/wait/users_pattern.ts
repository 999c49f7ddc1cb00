import { compilePattern, type Pattern, PatternError } from "../../pattern/pattern.ts";
import { badArgs } from "../../system/errors.ts";
import { clip } from "../../system/text.ts";

export interface PatternOptions {
  fixed?: boolean;
  ignoreCase?: boolean;
}

/** Compiles a user's pattern under `--fixed` and `--ignore-case`. */
export async function usersPattern(
  source: string,
  { fixed, ignoreCase }: PatternOptions,
): Promise<Pattern> {
  try {
    return await compilePattern(source, { fixed, ignoreCase });
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw badArgs(
      `bad pattern ${
        JSON.stringify(clip(source, 80))
      }: ${error.message} (--fixed takes it literally)`,
    );
  }
}
