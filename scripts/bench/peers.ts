/** Other agent terminals from npm, each driven in the quickest way that its own manual gives. */
import { quote } from "../../lib/shell/quote.ts";
import { headlineFloods, recorded } from "./floods.ts";
import { McpClient } from "./mcp_client.ts";
import { check, elapsed, medians, type Rig, type Row } from "./rig.ts";

const PACKAGES = { "@mariozechner/terminalcp": "1.3.3", "tuistory": "0.11.0" };
const GIVE_UP_S = 45;
const TERMINALCP = "peers/node_modules/.bin/terminalcp";
const TUISTORY = "peers/node_modules/.bin/tuistory";

/** Neither peer knows when a command has ended, so it prints a word that its echo doesn't hold. */
function marked(command: string, serial: number): { line: string; mark: string } {
  return { line: `${command}; echo END$((${serial}))X`, mark: `END${serial}X` };
}

interface Peer {
  name: string;
  /** Runs a command to its end, and returns the end of its output. */
  run(command: string): Promise<string>;
  /** Starts it afresh, after a job that it choked on. */
  restart?(): Promise<void>;
}

let serial = 0;

/** terminalcp's manual presses Enter, which it delays by 200 ms. A bare newline gets round that. */
function terminalcpName(newline: boolean): string {
  return newline ? "terminalcp with an undocumented newline" : "terminalcp";
}

function terminalcpCli(rig: Rig, { newline = false } = {}): Peer {
  return {
    name: terminalcpName(newline),
    run(command) {
      const { line, mark } = marked(command, ++serial);
      // It has no wait, so its screen is read until the mark shows.
      return rig.sh(
        `${TERMINALCP} stdin t ${newline ? quote(line + "\n") : `${quote(line)} ::Enter`}
        until screen=$(${TERMINALCP} stdout t 10); [[ $screen == *${mark}* ]]; do :; done; echo "$screen"`,
      );
    },
  };
}

async function startTuistory(rig: Rig): Promise<void> {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  Deno.env.set("TUISTORY_PORT", `${listener.addr.port}`);
  Deno.env.set("TUISTORY_LOG_FILE_PATH", `${rig.dir}/tuistory.log`);
  await rig.sh(`${TUISTORY} -s t --cols 200 --rows 50 -- bash --norc`);
}

/** By its pid: tuistory's own `daemon-stop` also kills whatever else has its port. */
async function stopTuistory(rig: Rig): Promise<void> {
  await rig.sh(`file=/tmp/tuistory/relay-$TUISTORY_PORT.pid
    [ ! -e "$file" ] || { kill -KILL "$(cat "$file")"; rm "$file"; }`);
}

function tuistoryCli(rig: Rig): Peer {
  return {
    name: "tuistory",
    restart: () => stopTuistory(rig).then(() => startTuistory(rig)),
    run(command) {
      const { line, mark } = marked(command, ++serial);
      // A newline in the text saves a call of `press`, and `wait` prints the lines around its match.
      return rig.sh(
        `${TUISTORY} -s t type ${
          quote(line + "\n")
        }; timeout ${GIVE_UP_S} ${TUISTORY} -s t wait ${mark} --timeout 600000`,
      );
    },
  };
}

function terminalcpMcp(client: McpClient, { newline = false } = {}): Peer {
  const call = async (args: object): Promise<string> =>
    (await client.call("terminalcp", { args: { id: "t", ...args } })).content[0]?.text ?? "";
  return {
    name: terminalcpName(newline),
    async run(command) {
      const { line, mark } = marked(command, ++serial);
      await call({ action: "stdin", data: line + (newline ? "\n" : "\r") });
      let output = "";
      while (!output.includes(mark)) output += await call({ action: "stream", since_last: true });
      return output;
    },
  };
}

async function echoes(peer: Peer): Promise<void> {
  check(/^\s*hi\s*$/m.test(await peer.run("echo hi")), `${peer.name}'s echo`);
}

async function install(rig: Rig): Promise<void> {
  Deno.mkdirSync(`${rig.dir}/peers`);
  // node-pty, which terminalcp needs, is built by its install script.
  const manifest = { dependencies: PACKAGES, allowScripts: { "node-pty": true } };
  Deno.writeTextFileSync(`${rig.dir}/peers/package.json`, JSON.stringify(manifest));
  await rig.sh("cd peers; npm install --no-audit --no-fund", { realHome: true });
}

export async function* peers(rig: Rig): AsyncGenerator<Row> {
  await install(rig);
  try {
    await rig.sh(`${TERMINALCP} start t 'bash --norc'`);
    await startTuistory(rig);
    yield* compare(rig);
  } finally {
    await Promise.allSettled([rig.sh(`${TERMINALCP} kill-server`), stopTuistory(rig)]);
  }
}

/** Runs `echo hi` through ours and each peer in turn. */
async function* roundTrips(
  [ours, ...others]: Peer[],
  { work, rounds, atMost }: { work: string; rounds: number; atMost: number },
): AsyncGenerator<Row> {
  const times = await medians(rounds, [ours!, ...others].map((peer) => () => echoes(peer)));
  for (const [index, { name }] of others.entries()) {
    const baseline = { name, value: times[index + 1]! };
    yield { work, ours: times[0]!, unit: "ms", baseline, atMost };
  }
}

async function* compare(rig: Rig): AsyncGenerator<Row> {
  const terminal = await rig.open("t");
  const clis = [terminalcpCli(rig), tuistoryCli(rig)];
  const ourCli = {
    name: "pairmux",
    run: (command: string) => rig.sh(`pairmux run t ${quote(command)}`),
  };
  yield* roundTrips([ourCli, ...clis, terminalcpCli(rig, { newline: true })], {
    work: "`echo hi`, CLI against CLI",
    rounds: 11,
    atMost: 1 / 15,
  });

  await using ourServer = await McpClient.start([rig.bin, "mcp", "serve"], rig.dir);
  await using theirServer = await McpClient.start([`${rig.dir}/${TERMINALCP}`, "--mcp"], rig.dir);
  const ourMcp: Peer = {
    name: "pairmux",
    run: async (command) =>
      `${
        (await ourServer.call("pairmux_run", { terminal: "t", command })).structuredContent!.output
      }`,
  };
  const work = "`echo hi`, MCP against MCP";
  yield* roundTrips([ourMcp, terminalcpMcp(theirServer, { newline: true })], {
    work,
    rounds: 500,
    atMost: 0.5,
  });
  yield* roundTrips([ourMcp, terminalcpMcp(theirServer)], { work, rounds: 21, atMost: 0.5 });

  for (const flood of headlineFloods(rig)) {
    const [ours] = await medians(3, [() => recorded(rig, terminal, flood)]);
    for (const peer of clis) {
      let name = peer.name;
      const value = await elapsed(() =>
        peer.run(flood.command).catch(() => name += ", unfinished")
      );
      yield { work: flood.name, ours: ours!, unit: "ms", baseline: { name, value }, atMost: 0.5 };
      if (name !== peer.name) await peer.restart?.();
    }
  }
}
