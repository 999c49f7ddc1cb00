import { assert, assertEquals } from "@std/assert";
import { parseStat, PROC_TABLE } from "../../lib/system/proc_table.ts";
import { parseCommands, parseEnvironment, parseRows, PS_TABLE } from "../../lib/system/ps_table.ts";
import { assertFields, eventually, exists, test } from "../support/sandbox.ts";

// Written in the formats of macOS's ps, not captured from a Mac.
const MACOS = `\
    1     0     1    0 Ss   ??        12:01.55 Tue Mar  3 08:00:01 2026     launchd         
  412     1   412    0 Us   ??       1234:05.10 Tue Mar  3 08:00:09 2026     Google Chrome He
  900     1   900    0 Ss   ??         0:00.03 Sat Mar 14 21:04:59 2026     tmux            
  901   900   901  950 Is   ttys003    0:00.01 Sat Mar 14 21:04:59 2026     sh              
  902   901   902  950 S    ttys003    0:00.12 Sat Mar 14 21:05:00 2026     zsh             
  950   902   950  950 R+   ttys003    0:02.50 Sat Mar 14 21:05:07 2026     python3.13      
  951   902   951  950 TN   ttys003    0:00.00 Sat Mar 14 21:05:08 2026     sleep           
  960     1   959    0 S    ??         0:00.00 Sat Mar 14 21:05:09 2026     ssh             
99998   902 99998    0 Z    ??         0:00.00 Sat Mar 14 21:05:10 2026     cat             
`;

Deno.test("macOS's ps gives identity, the tree, sessions, the foreground and CPU use", () => {
  const rows = new Map(parseRows(MACOS).map((row) => [row.pid, row]));
  assertEquals(rows.size, 9);
  assertFields(rows.get(950), {
    name: "python3.13",
    started: "ps:Mar 14 21:05:07 2026",
    state: "R",
    parent: 902,
    group: 950,
    session: 901,
    foreground: 950,
    cpuMs: 2500,
  });
  assertFields(rows.get(412), {
    name: "Google Chrome He",
    started: "ps:Mar 3 08:00:09 2026",
    state: "D",
    cpuMs: 74_045_100,
  });
  assertFields(rows.get(901), { state: "S", session: 901 });
  assertFields(rows.get(951), { state: "T", session: 901 });
  // Processes with no tty must not be taken for one session.
  assertFields(rows.get(900), { session: 900 });
  assertFields(rows.get(960), { session: 0 });
  assertFields(rows.get(99998), { state: "Z" });
});

Deno.test("Linux's ps has days in its times, and marks zombies in their names", () => {
  const [busy, zombie] = parseRows(
    "    7     1     7    -1 Ssl  ?        1-02:03:04 Sat Jan  2 14:00:00 2027 tmux: server\n" +
      "    8     7     8     8 Z+   pts/1    00:00:00 Sat Jan  2 14:00:00 2027 sh <defunct>\n",
  );
  assertFields(busy, { name: "tmux: server", cpuMs: 93_784_000, foreground: -1 });
  assertFields(zombie, { name: "sh", state: "Z", started: "ps:Jan 2 14:00:00 2027" });
});

Deno.test("an environment is told from arguments that look like one", () => {
  const command = parseCommands("  901 grep A=1 file\n").get(901);
  assertEquals(parseEnvironment("grep A=1 file B=two words C=", command), ["B=two words", "C="]);
  assertEquals(parseEnvironment("grep A=1 file", command), []);
  // It has run another program between the two listings.
  assertEquals(parseEnvironment("cat A=1", command), []);
});

Deno.test("gVisor's zeros are no start time, in /proc or through ps", () => {
  const stat = `12 (a) b) S 7 12 7 0 0 0 0 0 0 0 3 4 0 0 20 0 1 0 0 8192 2 ${"0 ".repeat(28)}`;
  assertFields(parseStat(stat, "0123abcd"), {
    name: "a) b",
    started: undefined,
    parent: 7,
    session: 7,
    foreground: 0,
    cpuMs: 70,
  });
  const listing = ["1 0 1 0 Ss", "12 1 12 0 S"]
    .map((start) => `${start} ? 00:00:00 Sat Jan  2 14:00:00 2027 sh\n`).join("");
  assertEquals(parseRows(listing).map(({ started }) => started), [undefined, undefined]);
});

test("ps and /proc agree on a terminal's processes", async (box) => {
  await box.open("t", "--env", "ODD=é x");
  await box.run("sleep 900 & sleep 901 | cat", "--timeout=1ms");
  const { pane, shell } = box.stateOf().processes;
  const view = (table) =>
    [pane.pid, shell.pid, ...table.childrenOf(shell.pid).sort()].map((pid) => {
      const { name, state, parent, group, session, foreground } = table.row(pid);
      const odd = table.environmentOf(pid).includes("ODD=é x");
      return { name, state, parent, group, session, foreground, odd, argv: table.argumentsOf(pid) };
    });
  await eventually(() => {
    assertEquals(view(PS_TABLE), view(PROC_TABLE));
    return view(PS_TABLE).filter(({ name, odd }) => odd && name !== "bash").length === 3;
  });
  assert(PS_TABLE.row(shell.pid).started);
}, { needs: ["ps"], ignore: !exists("/proc/self") });
