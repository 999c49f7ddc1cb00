import { assertEquals } from "@std/assert";
import { listFolder } from "../../lib/system/files.ts";
import { listProcFolder, readProcFile } from "../../lib/system/proc_table.ts";
import { allProcesses, argumentsOf } from "../../lib/system/processes.ts";
import { openFilesOf } from "./processes.ts";
import { eventually } from "./sandbox.ts";

/** Shell text that blocks until the test writes this file. */
export function gate(file) {
  return `until [ -e ${file} ]; do sleep 0.02; done`;
}

/** Runs a hint as printed, and returns its reply. */
export async function follow(box, hint) {
  const { stdout, stderr } = await box.shell(`${hint} --json`);
  assertEquals(stderr, "");
  return JSON.parse(stdout);
}

/** Runs pairmux with `--check`. Its reply gains the process's exit `code`. */
export async function checked(box, ...args) {
  const { code, stdout } = await box.cli("--json", "--check", ...args);
  return { ...JSON.parse(stdout), code };
}

/** Waits until exactly this many channel waits are in place. Each holds the server, and watches a folder. */
export function untilChannelWaiters(box, count) {
  const hold = `${box.state}/default/run/hold`;
  return eventually(() =>
    allProcesses().flatMap(({ pid }) => {
      if (pid !== Deno.pid && !argumentsOf(pid).includes("wait")) return [];
      return watchesChannel(box, pid) ? openFilesOf(pid).filter((path) => path === hold) : [];
    }).length === count
  );
}

/** An inotify descriptor alone proves nothing: Deno keeps it open once anything has been watched. */
function watchesChannel(box, pid) {
  const channels = `${box.state}/default/channels`;
  const watches = listProcFolder(`${pid}/fdinfo`).map((fd) => readProcFile(`${pid}/fdinfo/${fd}`))
    .join("");
  return listFolder(channels).some((name) =>
    watches.includes(` ino:${Deno.statSync(`${channels}/${name}`).ino.toString(16)} `)
  );
}

/** The live processes that have this text in an argument. */
export function processesWith(text) {
  return allProcesses().filter(({ pid }) => argumentsOf(pid).some((arg) => arg.includes(text)));
}

/** A loopback HTTP server. `answer` gives each request's response. */
export function serve(port, answer = () => new Response("ok"), hostname = "127.0.0.1") {
  return Deno.serve({ hostname, port, onListen() {} }, answer);
}

/** The library's options for a terminal that has the sandbox's folders and none of the user's. */
export function inSandbox(box, options = {}) {
  const setup = { cwd: box.work, shell: box.env.SHELL, noRc: true, env: { HOME: box.home } };
  return { stateDir: box.state, project: box.work, ...setup, ...options };
}
