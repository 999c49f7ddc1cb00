/** Other agent terminals from npm, each driven in the quickest way that its own manual gives. */
import { quote } from "../../lib/shell/quote.ts";
import { bareRoundTrip } from "./calls.ts";
import { type Flood, headlineFloods, recorded } from "./floods.ts";
import { McpClient } from "./mcp_client.ts";
import { check, medians, type Rig, type Row } from "./rig.ts";

const PACKAGES = { "@mariozechner/terminalcp": "1.3.3", "tuistory": "0.11.0" };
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
}

let serial = 0;

function terminalcpCli(rig: Rig): Peer {
  return {
    name: "terminalcp",
    run(command) {
      const { line, mark } = marked(command, ++serial);
      // It has no wait, so its screen is read until the mark shows.
      return rig.sh(`${TERMINALCP} stdin t ${quote(line)} ::Enter
        until screen=$(${TERMINALCP} stdout t 10); [[ $screen == *${mark}* ]]; do :; done; echo "$screen"`);
    },
  };
}

function tuistoryCli(rig: Rig): Peer {
  return {
    name: "tuistory",
    run(command) {
      const { line, mark } = marked(command, ++serial);
      // A newline in the text saves a call of `press`, and `wait` prints the lines around its match.
      return rig.sh(
        `${TUISTORY} -s t type ${
          quote(line + "\n")
        }; ${TUISTORY} -s t wait ${mark} --timeout 600000`,
      );
    },
  };
}

function terminalcpMcp(client: McpClient): Peer {
  const call = async (args: object): Promise<string> =>
    (await client.call("terminalcp", { args: { id: "t", ...args } })).content[0]?.text ?? "";
  return {
    name: "terminalcp",
    async run(command) {
      const { line, mark } = marked(command, ++serial);
      await call({ action: "stdin", data: `${line}\r` });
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
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  Deno.env.set("TUISTORY_PORT", `${listener.addr.port}`);
  Deno.env.set("TUISTORY_LOG_FILE_PATH", `${rig.dir}/tuistory.log`);
}

export async function* peers(rig: Rig): AsyncGenerator<Row> {
  await install(rig);
  try {
    await rig.sh(
      `${TERMINALCP} start t 'bash --norc'; ${TUISTORY} -s t --cols 200 --rows 50 -- bash --norc`,
    );
    yield* compare(rig);
  } finally {
    // By its pid: tuistory's own `daemon-stop` also kills whatever else has its port.
    await rig.sh(`set +e; ${TERMINALCP} kill-server; ${TUISTORY} -s t close
      kill "$(cat "/tmp/tuistory/relay-$TUISTORY_PORT.pid")"; :`);
  }
}

async function* compare(rig: Rig): AsyncGenerator<Row> {
  const terminal = await rig.open("t");
  const clis = [terminalcpCli(rig), tuistoryCli(rig)];
  function* against(
    peers: Peer[],
    row: { work: string; atMost: number },
    [ours, ...times]: number[],
  ): Generator<Row> {
    for (const [index, { name }] of peers.entries()) {
      yield { ...row, ours: ours!, unit: "ms", baseline: { name, value: times[index]! } };
    }
  }

  const ourCli = {
    name: "pairmux",
    run: (command: string) => rig.sh(`pairmux run t ${quote(command)}`),
  };
  const trips = await medians(21, [ourCli, ...clis].map((peer) => () => echoes(peer)));
  yield* against(clis, { work: "`echo hi`, CLI against CLI", atMost: 1 / 15 }, trips);

  await using ourServer = await McpClient.start([rig.bin, "mcp", "serve"], rig.dir);
  await using theirServer = await McpClient.start([`${rig.dir}/${TERMINALCP}`, "--mcp"], rig.dir);
  const ourMcp: Peer = {
    name: "pairmux",
    run: async (command) =>
      `${
        (await ourServer.call("pairmux_run", { terminal: "t", command })).structuredContent!.output
      }`,
  };
  const theirMcp = terminalcpMcp(theirServer);
  const times = await medians(500, [ourMcp, theirMcp].map((peer) => () => echoes(peer)));
  const work = "`echo hi`, MCP against MCP";
  yield* against([theirMcp], { work, atMost: 0.5 }, times);
  const baseline = { name: "bare tmux", value: await bareRoundTrip(rig) };
  yield { work, ours: times[0]!, unit: "ms", baseline, atMost: 0.5 };

  const flooding = (flood: Flood): (() => unknown)[] => [
    () => recorded(rig, terminal, flood),
    ...clis.map((peer) => () => peer.run(flood.command)),
  ];
  for (const flood of headlineFloods(rig)) {
    yield* against(clis, { work: flood.name, atMost: 0.5 }, await medians(3, flooding(flood)));
  }
}
