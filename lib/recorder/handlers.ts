import { untilSize } from "../system/tty_modes.ts";
import { unreadNotes } from "../protocol/state.ts";
import { badArgs } from "../system/errors.ts";
import { MAX_UNREAD_NOTES } from "../system/limits.ts";
import type { Cast } from "./output/cast.ts";
import type { Addressees } from "./delivery/addressees.ts";
import type { Dispatcher } from "./delivery/dispatcher.ts";
import type { Redactor } from "./output/redactor.ts";
import type { QuestionWatch } from "./questions/question_watch.ts";
import type { Shaper } from "../shape/shaper.ts";
import type { Sender } from "./delivery/sender.ts";
import { endTerminal } from "./ending.ts";
import type { Chooser } from "./menus/chooser.ts";
import type { Pane } from "./pane.ts";
import { askTmux, type Screens } from "./screens.ts";
import type { Handlers } from "./server.ts";
import type { Store } from "./store.ts";

/** Read notes stay a little longer, for a listener that has yet to see them. */
const KEPT_READ_NOTES = 4;

export interface HandlerParts {
  dispatcher: Dispatcher;
  sender: Sender;
  chooser: Chooser;
  addressees: Addressees;
  questions: QuestionWatch;
  redactor: Redactor;
  shaper: Pick<Shaper, "resize">;
  screens: Screens;
  cast?: Cast;
  pane: Pick<Pane, "tty" | "cwdFound">;
}

/** What the recorder does for each request. */
export function handlersFor(store: Store, parts: HandlerParts): Handlers {
  const { dispatcher, sender, addressees, questions, redactor, shaper, screens, cast, pane } =
    parts;
  const { state, spec } = store;

  return {
    state: () => questions.refresh().then(() => null),
    // A command is stored with the directory that the last one left.
    run: (request, signal) =>
      pane.cwdFound?.then(() => dispatcher.run(request, signal)) ?? dispatcher.run(request, signal),
    send: (request, signal) => sender.send(request, signal),
    sendSteps: (request, signal) => sender.send(request, signal),
    choose: (request, signal) =>
      sender.send(request, signal, (keyboard) => parts.chooser.choose(request, keyboard, signal)),
    unsubscribe: () => null,
    unstored: () => ({ secrets: spec.secrets, envSums: spec.envSums }),
    end: ({ daemons }, callerLeft) => endTerminal({ ...spec, state }, { daemons, callerLeft }),
    screen: ({ ansi }) => screens.capture(ansi),
    fullScreen: () => screens.fullScreen(),

    async resize({ columns, rows }) {
      await askTmux(store, ["resize-window", "-x", `${columns}`, "-y", `${rows}`]);
      shaper.resize(columns, rows);
      cast?.resize({ columns, rows });
      state.size = { columns, rows };
      store.commit();
      // Soon after another resize, tmux is slow to tell the tty.
      await untilSize(pane.tty, { columns, rows });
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
      for (const key of ["command", "prompt", "answer", "drawn"] as const) {
        if (told[key] !== undefined) state.reported[key] = told[key];
      }
      // A search of old lines makes no later one unread.
      if (told.text && told.text.offset >= (state.reported.text?.offset ?? 0)) {
        state.reported.text = told.text;
      }
      if (told.screen !== undefined) screens.markOld(told.screen);
      addressees.onReport(told.shown, questions.current);
      parts.chooser.onReport(told.shown);
      store.save();
      return null;
    },
  };
}
