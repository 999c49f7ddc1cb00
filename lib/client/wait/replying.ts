/** What `run` and `send` need only once their input is on its way, and so load in the meantime. */
export { awaitReply } from "./await_reply.ts";
export { explainRefusal, inNestedShell } from "./refusal.ts";
export { TerminalWait } from "./terminal_wait.ts";
