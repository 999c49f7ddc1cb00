import { assert, assertEquals } from "@std/assert";
import {
  allProcesses,
  argumentsOf,
  environmentOf,
  identify,
  isAlive,
  processInfo,
  signalProcess,
} from "../../lib/system/processes.ts";
import { eventually, exists } from "./sandbox.ts";

export { isAlive };

/** Every process that names the sandbox in its arguments or environment. */
export function processesOf(box) {
  return allProcesses().map((process) => ({ ...process, argv: argumentsOf(process.pid) }))
    .filter(({ pid, argv }) => [...argv, ...environmentOf(pid)].join().includes(box.dir));
}

export function untilNothingRuns(box) {
  return eventually(() => (assertEquals(processesOf(box).map(({ argv }) => argv), []), true));
}

export function serversOf(box) {
  return processesOf(box).filter(({ name }) => name === "tmux: server");
}

/** The tmux server that holds a terminal. */
export function serverOf(box, name = "t") {
  return processInfo(processInfo(box.stateOf(name).processes.pane.pid).parent);
}

/** Signals a process of the test's own, which must still be that process. */
export function signal(process, name) {
  assert(signalProcess(process, name), `pid ${process.pid} has gone`);
}

/** Does some work while a process is stopped. */
export async function whileStopped(process, work) {
  signal(process, "SIGSTOP");
  try {
    return await work();
  } finally {
    signalProcess(process, "SIGCONT");
  }
}

/** Kills a terminal's recorder, and waits for the next one. */
export async function restartRecorder(box, name = "t") {
  const { recorder } = await eventually(() => box.stateOf(name).processes);
  signal(recorder, "SIGKILL");
  await eventually(() => box.stateOf(name).processes.recorder.pid !== recorder.pid);
}

/** The process whose pid a command has written to this file. */
export function processIn(box, file) {
  return eventually(() => {
    const text = Deno.readTextFileSync(`${box.work}/${file}`);
    return text.endsWith("\n") && identify(Number(text));
  });
}

export function untilFile(box, file) {
  return eventually(() => exists(`${box.work}/${file}`));
}

/** A command that blocks until the test writes the file. */
export function gate(file) {
  return `until [ -e ${file} ]; do sleep 0.02; done`;
}

export function folderOf(box, name = "t") {
  return name ? box.folderOf(name) : `${box.state}/default/terminals`;
}

export function filesUnder(folder) {
  return Array.from(Deno.readDirSync(folder)).flatMap(({ name, isDirectory }) => [
    `${folder}/${name}`,
    ...isDirectory ? filesUnder(`${folder}/${name}`) : [],
  ]).sort();
}

/** Each file's content by its path. */
export function contentsOf(folder) {
  return Object.fromEntries(
    filesUnder(folder).filter((path) => Deno.lstatSync(path).isFile)
      .map((path) => [path, Deno.readTextFileSync(path)]),
  );
}

/** Changes a terminal's stored state. Its recorder must be idle or gone. */
export function editState(box, name, changes) {
  const text = JSON.stringify({ ...box.stateOf(name), ...changes }) + "\n";
  for (const copy of ["json", "spare"]) {
    Deno.writeTextFileSync(`${folderOf(box, name)}/state.${copy}`, text.padEnd(4096, "\n"));
  }
}

export function assertError({ error, ...reply }, code, pattern = /./) {
  assert(error?.code === code && pattern.test(error.message), JSON.stringify({ error, ...reply }));
}

/** Options for a test that needs this command to work, such as one that only root may run. */
export function ifAble(what, [program, ...args]) {
  let able = false;
  try {
    able = new Deno.Command(program, { args }).outputSync().success;
  } catch {
    // There is no such program.
  }
  if (!able) Deno.stderr.writeSync(new TextEncoder().encode(`SKIPPED, cannot ${what} here\n`));
  return { ignore: !able };
}

/** For a call that is awaited later: if the test fails first, that failure is the one reported. */
export function later(promise) {
  promise.catch(() => {});
  return promise;
}
