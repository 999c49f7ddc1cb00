import { alertFile, troubleIn } from "../protocol/alerts.ts";
import type { TerminalState } from "../protocol/state.ts";
import { attempt, makeFolder, writePrivate } from "../system/files.ts";
import { dirname } from "../vendor/path.js";

/** Returns what to call with each state before it is published. It raises one alert for each trouble. */
export function alerter(folder: string): (state: TerminalState) => void {
  const file = alertFile(folder);
  // Every reply looks there, and to find no folder costs it more than to find an empty one.
  attempt(() => makeFolder(dirname(file)));
  let raised: string | undefined;
  return (state) => {
    const trouble = troubleIn(state);
    const which = `${trouble} ${trouble === "asks" ? state.question?.id : state.last?.id}`;
    if (!trouble || which === raised) return;
    raised = which;
    attempt(() => {
      makeFolder(dirname(file));
      writePrivate(file, "");
    });
  };
}
