/** What the table of conditions loads on use. It is one module because each costs a call time. */
export { ExternalConditions } from "./external.ts";
export { preparePattern } from "./line_match.ts";
export { humanCheck, noteCheck } from "./person.ts";
export { prepareScreen } from "./screen_match.ts";
export { settledCheck } from "./settled.ts";
export { watchedCommandCheck } from "./watched_command.ts";
