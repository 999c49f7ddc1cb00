import { untilSize } from "../system/tty_modes.ts";
import { unreadNotes } from "../protocol/state.ts";
import { badArgs, PairmuxError } from "../system/errors.ts";
import { MAX_UNREAD_NOTES } from "../system/limits.ts";
import { within } from "../system/time.ts";
import { runOnPane } from "../tmux/pane.ts";
import type { Cast } from "./cast.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { InputParts } from "./parts.ts";
import { Sender } from "./sender.ts";
import type { Handlers } from "./server.ts";
import { ShellPrompt } from "./shell_prompt.ts";

const TMUX_PATIENCE_MS = 3000;
/** Read notes stay a little longer, for a listener that has yet to see them. */
const KEPT_READ_NOTES = 4;

/** What the recorder does for each request. */
export function handlersFor(parts: InputParts, cast: Cast | undefined): Handlers {
  const { store, transcript, prompts, redactor } = parts;
  const { state, spec } = store;
  const shellPrompt = new ShellPrompt(parts);
  const dispatcher = new Dispatcher(parts, shellPrompt);
  const sender = new Sender(parts, shellPrompt);
  const tmux = async (command: string, args: string[]): Promise<string> => {
    const output = await within(
      TMUX_PATIENCE_MS,
      (signal) => runOnPane(spec, [command, ...args], signal),
    );
    if (output === undefined) throw new PairmuxError("E_TMUX", "the tmux server does not answer");
    return output;
  };

  return {
    state: () => prompts.refresh().then(() => null),
    run: (request, signal) => dispatcher.run(request, signal),
    send: (request, signal) => sender.send(request, signal),
    unstored: () => ({ secrets: spec.secrets, envSums: spec.envSums }),

    async screen({ ansi }) {
      const screen = await tmux("capture-pane", ansi ? ["-p", "-e", "-N"] : ["-p"]);
      const { masked, held } = redactor.maskDrawn(screen.replace(/(?<![ \n])[ \n]+$/, ""));
      // What may be the start of a secret is withheld, unless it is too short to tell anything.
      const shown = held.trim().length < 3 ? masked + held : masked;
      return store.resume.secretSentTo === undefined ? shown : redactor.maskPieces(shown);
    },

    async resize({ columns, rows }) {
      await tmux("resize-window", ["-x", `${columns}`, "-y", `${rows}`]);
      transcript.shaper.resize(columns, rows);
      cast?.resize({ columns, rows });
      state.size = { columns, rows };
      store.commit();
      // Soon after another resize, tmux is slow to tell the tty.
      await untilSize(parts.pane.tty, { columns, rows });
      return null;
    },

    note({ text }) {
      const unread = unreadNotes(state).length;
      if (unread >= MAX_UNREAD_NOTES) {
        throw badArgs(`${MAX_UNREAD_NOTES} notes are unread already, which is the limit`);
      }
      const id = (state.notes.at(-1)?.id ?? 0) + 1;
      state.notes = [...state.notes.slice(-unread - KEPT_READ_NOTES), {
        id,
        text: redactor.mask(text),
      }];
      store.commit();
      return null;
    },

    takeNotes() {
      const notes = unreadNotes(state);
      state.reported.note = notes.at(-1)?.id ?? state.reported.note;
      store.commit();
      return notes.map((note) => note.text);
    },

    report(told) {
      for (const key of ["command", "prompt", "answer"] as const) {
        state.reported[key] = told[key] ?? state.reported[key];
      }
      store.save();
      return null;
    },
  };
}
