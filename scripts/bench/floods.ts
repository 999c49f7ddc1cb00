/** How fast output gets through, against tmux's own pace. */
import type { Terminal } from "../../lib/mod.ts";
import { quote } from "../../lib/shell/quote.ts";
import { check, medians, type Rig, type Row } from "./rig.ts";
import { cjkLine, colouredLine, denseColourLine, giantLine, progressLine } from "./texts.ts";

export interface Flood {
  name: string;
  command: string;
  lines: number;
}

export function headlineFloods(rig: Rig): Flood[] {
  return [
    {
      name: "50 MB of coloured output",
      command: "cat coloured",
      lines: rig.writeLines("coloured", 50e6, colouredLine),
    },
    { name: "`seq 1000000`", command: "seq 1000000", lines: 1e6 },
  ];
}

/** Runs a flood through the CLI, and checks that the journal has every line. */
export async function recorded(
  rig: Rig,
  terminal: Terminal,
  { command, lines }: Flood,
): Promise<void> {
  await rig.sh(`pairmux run ${terminal.name} ${quote(command)} --check --timeout 10m`);
  const [last] = await terminal.commands({ tail: 1 });
  check(last!.last_line - last!.first_line === lines, `every line of ${command}`);
}

export async function* floods(rig: Rig): AsyncGenerator<Row> {
  const terminal = await rig.open("t");
  const tmux = rig.bareTmux;
  await rig.sh(`${tmux} new -d -x 200 -y 50 'bash --norc' \\; pipe-pane 'cat >>${rig.dir}/piped'`);
  const headlines = headlineFloods(rig);
  const others = Object.entries({
    "CJK": cjkLine,
    "dense colour": denseColourLine,
    "1 MB lines": giantLine,
    "progress bars": progressLine,
  })
    .map(([name, line], index) => ({
      name: `20 MB of ${name}`,
      command: `cat flood${index}`,
      lines: rig.writeLines(`flood${index}`, 20e6, line),
    }));
  for (const flood of [...headlines, ...others]) {
    const [bare, ours] = await medians(5, [
      () =>
        rig.sh(
          `: >piped; ${tmux} send ${
            quote(`${flood.command}; tmux wait-for -S done`)
          } Enter \\; wait-for done`,
        ),
      () => recorded(rig, terminal, flood),
    ]);
    const baseline = { name: "bare pane piped to cat", value: bare! };
    yield { work: flood.name, ours: ours!, unit: "ms", baseline, atMost: 1.25 };
  }
}
