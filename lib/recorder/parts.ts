import type { CommandSlot } from "./command_slot.ts";
import type { Commands } from "./commands.ts";
import type { Fence } from "./fence.ts";
import type { Pane } from "./pane.ts";
import type { PromptWatch } from "./questions/prompt_watch.ts";
import type { Redactor } from "./redactor.ts";
import type { ShellWatch } from "./shell_watch.ts";
import type { Store } from "./store.ts";
import type { Transcript } from "./transcript.ts";
import type { Turns } from "./turns.ts";

/** What it takes to follow the pane. */
export interface Parts {
  store: Store;
  transcript: Transcript;
  pane: Pane;
  fence: Fence;
  commands: Commands;
  redactor: Redactor;
}

/** What it takes to type into it too. */
export interface InputParts extends Parts {
  shell: ShellWatch;
  prompts: PromptWatch;
  slot: CommandSlot;
  turns: Turns;
}
