import { open, type Terminal } from "../../lib/mod.ts";
import { readState } from "../../lib/protocol/state_file.ts";
import type { Resume } from "../../lib/recorder/store.ts";
import { findProgram } from "../../lib/system/files.ts";
import { signalProcess } from "../../lib/system/processes.ts";
import { after, poll, sleep } from "../../lib/system/time.ts";
import { Home } from "../../lib/client/connect/home.ts";
import { commandOf, type Job, JOB_SCRIPT, judge, makeJob, seeded } from "./jobs.ts";
import { Worker } from "./worker.ts";

export interface Sizes {
  seed: number;
  commands: number;
  kills: number;
  clients: number;
  terminals: number;
}

/** Well past a client's own deadline. */
const HANG_MS = 45_000;
const MOST_FAULTS = 10;
const SHELLS = ["bash", "zsh", "fish", "dash"];

/** Runs jobs from many clients at once while clients and recorders are killed. */
export class Storm {
  readonly counts: Record<string, number> = {};
  readonly faults: string[] = [];
  readonly #projects: string[];
  readonly #places: Pick<Job, "project" | "terminal">[];
  /** In the order of `#places`. */
  readonly #terminals: Terminal[] = [];
  readonly #workers: Worker[] = [];
  /** Jobs whose client was killed: each may have run once, or not at all. */
  readonly #orphans = new Set<Job>();
  readonly #jobs: Job[];
  readonly #pick: (below: number) => number;
  #taken = 0;
  #finished = 0;

  /** @param folder Holds the projects. The state dir comes from the environment. */
  constructor(readonly folder: string, readonly sizes: Sizes) {
    const pick = this.#pick = seeded(sizes.seed);
    const projects = this.#projects = ["one", "two"].map((name) => `${folder}/${name}/app`);
    const places = this.#places = Array.from(
      { length: sizes.terminals },
      (_, at) => ({ project: projects[at % 2]!, terminal: `t${at >> 1}` }),
    );
    this.#jobs = Array.from({ length: sizes.commands }, (_, id) => makeJob(id, places, pick));
  }

  async run(): Promise<void> {
    for (const project of this.#projects) {
      Deno.mkdirSync(`${project}/sub`, { recursive: true });
      const git = new Deno.Command("git", { args: ["init", "-q", project] }).outputSync();
      if (!git.success) throw new Error(`git init failed in ${project}`);
      Deno.writeTextFileSync(`${project}/job`, JOB_SCRIPT);
      Deno.writeTextFileSync(`${project}/ran`, "");
    }
    const shells = SHELLS.filter((shell) => findProgram(shell, Deno.env.get("PATH")));
    try {
      for (const [at, { project, terminal: name }] of this.#places.entries()) {
        const shell = shells[(at + (at >> 2)) % shells.length];
        this.#terminals.push(await open({ name, project, cwd: project, shell, noRc: true }));
      }
      const clients = Array.from({ length: this.sizes.clients }, (_, seat) => this.#work(seat));
      await Promise.all([...clients, this.#strike()]);
      await this.#audit();
    } finally {
      await Promise.all(this.#workers.map((worker) => worker.close()));
      await Promise.all(this.#terminals.map((terminal) => terminal.kill()));
    }
  }

  get #over(): boolean {
    return this.#finished === this.#jobs.length || this.faults.length >= MOST_FAULTS;
  }

  #count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  #fault(kind: string, job: Job | undefined, evidence: unknown): void {
    const shown = JSON.stringify(evidence).replace(/(.{500}).{100,}(.{500})/, "$1 … $2");
    this.faults.push(`${kind}: ${job ? `${job.terminal}: ${commandOf(job)}: ` : ""}${shown}`);
  }

  async #work(seat: number): Promise<void> {
    for (let job; !this.#over && (job = this.#jobs[this.#taken++]); this.#finished++) {
      if (this.#workers[seat]?.killed) await this.#workers[seat].close();
      if (this.#workers[seat]?.killed ?? true) this.#workers[seat] = new Worker();
      const worker = this.#workers[seat]!;
      const stopGuard = after(HANG_MS, () => (this.#fault("hang", job, "no reply"), worker.kill()));
      const outcome = await worker.perform(job).finally(stopGuard);
      if (!outcome) this.#orphans.add(job);
      else if (!outcome.reply) this.#fault("error", job, outcome.error);
      else if (outcome.reply.status !== "done") this.#fault("unfinished", job, outcome.reply);
      else this.#judge("replies", job, outcome.reply);
    }
  }

  #judge(source: string, job: Job, reply: Parameters<typeof judge>[1]): void {
    const verdict = judge(job, reply);
    if (verdict === "exact" || verdict === "reported gap") this.#count(`${source}, ${verdict}`);
    else this.#fault(`${verdict} (${source})`, job, reply);
  }

  /** Spreads the kills over the jobs, half on clients in mid-call and half on recorders. */
  async #strike(): Promise<void> {
    const { kills, commands, clients, terminals } = this.sizes;
    const home = new Home();
    for (let done = 0; done < kills && !this.#over; done++) {
      await poll(() => this.#over || this.#finished >= 0.9 * commands * done / kills, { max: 5 });
      await sleep(this.#pick(20));
      const first = this.#pick(clients * terminals);
      const moment = this.#pick(4);
      const killClient = (seat: number): boolean => {
        const worker = this.#workers[seat % clients];
        return !!worker?.busy && (worker.kill(), true);
      };
      const killRecorder = (at: number): boolean => {
        const state = readState<Resume>(
          home.terminalFolder(this.#terminals[at % terminals]!.address),
        );
        // Most kills wait for the moments that matter: a command is being typed, or is running.
        const ripe = [true, state?.resume?.typed, state?.running[0], state?.running[0]][moment];
        return !!ripe && !!state && signalProcess(state.processes.recorder, "SIGKILL");
      };
      const [victim, kill] = done % 2 ? ["clients", killClient] : ["recorders", killRecorder];
      for (let at = first; !this.#over; await sleep(1)) {
        if (!kill(at++)) continue;
        this.#count(`${victim} killed`);
        break;
      }
    }
  }

  /** Sets the journals against the jobs' own record of what ran. */
  async #audit(): Promise<void> {
    const journalled = new Set<Job>();
    for (const [at, terminal] of this.#terminals.entries()) {
      const idle = await terminal.wait({ idle: 300, timeout: 20_000 });
      if (idle.status !== "idle") this.#fault("hang", undefined, idle);
      for (const { id, text } of await terminal.commands()) {
        const job = this.#jobs[Number(/^sh job (\d+) /.exec(text)?.[1])];
        const isOwn = job?.terminal === terminal.name && job.project === this.#places[at]!.project;
        if (!job || !isOwn || journalled.has(job)) {
          this.#fault("stray command", job, { terminal: terminal.name, id, text });
          continue;
        }
        journalled.add(job);
        const log = terminal.log({ cmd: id });
        const output = (await Array.fromAsync(log)).join("\n");
        this.#judge("journal entries", job, { ...log.reply!, output });
      }
    }
    const signed = this.#projects.flatMap((project) =>
      Deno.readTextFileSync(`${project}/ran`).split("\n").map((id) => ({ id, project }))
    );
    const runs = Map.groupBy(signed, ({ id }) => id);
    for (const job of this.#jobs.slice(0, this.#taken)) {
      const times = runs.get(`${job.id}`)?.length ?? 0;
      const stray = runs.get(`${job.id}`)?.find(({ project }) => project !== job.project);
      if (stray) this.#fault("wrong project", job, stray);
      else if (times > 1) this.#fault("double run", job, { times });
      else if (times !== Number(journalled.has(job))) {
        this.#fault("journal differs", job, { times });
      } else if (this.#orphans.has(job)) {
        this.#count(`client killed, ran ${times ? "once" : "never"}`);
      } else if (times === 0) this.#fault("never ran", job, { times });
    }
  }
}
