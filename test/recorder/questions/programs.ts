/** Real programs, and small ones written in the usual ways, with what each must be taken for. */

const TOOLS = Deno.env.get("PAIRMUX_TEST_TOOLS") ??
  new URL("../../../.tools", import.meta.url).pathname;
const VITE = `${TOOLS}/node_modules/vite/bin/vite.js`;
const VITEST = `${TOOLS}/node_modules/vitest/vitest.mjs`;

/** Files that the rows use, by their path in the working directory. */
export const FILES = {
  "victim": "x\n",
  "long.txt": "line\n".repeat(500),
  "site/index.html": "<p>hi</p>\n",
  "suite/sum.test.js": `test("sum", () => expect(1 + 1).toBe(2));\n`,
  "menu.js": `process.stdin.setRawMode(true).on("data", () => process.exit());
    console.log("\\x1b[?25lFlavour\\n> plain\\n  salted");`,
};

const python = (code) => `python3 -c '${code.replaceAll(/\n {4}/g, "\n")}'`;
const node = (code) => `node -e '${code}'`;

const NODE_SERVER = `require("http").createServer().listen(0, "127.0.0.1");`;
const PYTHON_SOCKET = `s = socket.create_server(("127.0.0.1", 0))`;

/**
 * `text` is the prompt's. `needs` defaults to the command's first word. `user` rows are for an
 * ordinary user alone. `needsSyscall` marks a known limit of the fallback.
 */
export const WAITING = [
  { command: "read -p 'pick › ' x", kind: "line", text: "pick › ", needs: [] },
  { command: "read -t 99 x", kind: "line", text: "", needs: [] },
  { command: "read -t 99 -p 'Dein Name ' x", kind: "line", text: "Dein Name ", needs: [] },
  { command: "read -n1 -p 'Fortfahren? [J/n] ' x", kind: "confirm", needs: [] },
  { command: "read -p '続けますか (y/N) ' x", kind: "confirm", needs: [] },
  { command: "read -sn1 -p 'Press any key to continue...'", kind: "line", needs: [] },
  { command: "printf 'Widget: '; read -s x", kind: "secret", text: "Widget: ", needs: [] },
  { command: "read -s -n 40 -p 'Пароль: ' x", kind: "secret", needs: [] },
  { command: "read -p 'Path of the password file: ' x", kind: "line", needs: [] },
  { command: "select x in a b; do break; done", kind: "line", text: "#? ", needs: [] },
  { command: "sleep 1; cat", kind: "line", text: "" },
  { command: "cat", kind: "line", text: "" },
  { command: "script -qc cat /dev/null", kind: "line" },
  { command: "cat | sort", kind: "line" },
  { command: "python3 -q", kind: "line", text: ">>> " },
  { command: "node", kind: "line", text: "> " },
  // This is how Go's runtime waits, so that whatever is printed to the tty wakes it.
  {
    command: python(`import select, tty
    tty.setcbreak(0)
    print("\\x1b[?1049hFinder", end="", flush=True)
    poller = select.epoll()
    poller.register(0, select.EPOLLIN | select.EPOLLOUT | select.EPOLLET)
    while not poller.poll()[0][1] & select.EPOLLIN: pass`),
    kind: "fullscreen",
  },
  { command: "sqlite3", kind: "line", text: "sqlite> " },
  { command: "bc -q", kind: "line" },
  { command: "ed", kind: "line" },
  { command: "gdb -q -nx", kind: "line", text: "(gdb) " },
  { command: "python3 -c 'breakpoint(); pass'", kind: "line", text: "(Pdb) " },
  { command: "perl -e 'print q(Quel âge ); <STDIN>'", kind: "line", text: "Quel âge " },
  { command: "dash", kind: "line", isShell: true },
  { command: "zsh -f", kind: "line", isShell: true },
  { command: "rm -i victim", kind: "confirm" },
  { command: "cp -i long.txt victim", kind: "confirm" },
  {
    command: "git init -q repo && touch repo/junk && git -C repo clean -i",
    kind: "line",
    text: "What now> ",
  },
  { command: "seq 500 | less", kind: "pager", needs: ["less"] },
  { command: "more long.txt", kind: "pager" },
  { command: "vim -u NONE -n", kind: "fullscreen" },
  { command: "nano", kind: "fullscreen" },
  { command: "top", kind: "fullscreen" },
  { command: "node menu.js", kind: "line" },
  { command: python(`import getpass; getpass.getpass("Clé : ")`), kind: "secret" },
  { command: "ssh-keygen -q -t ed25519 -f key", kind: "secret" },
  { command: "openssl enc -aes-128-cbc -pbkdf2 -in victim", kind: "secret" },
  { command: "passwd", kind: "secret", user: true },
  { command: "su root", kind: "secret", user: true },
  {
    command: node(`require("readline").createInterface(process.stdin, process.stdout)
      .question("名前 ", () => {})`),
    kind: "line",
  },
  {
    // As Java, Go and Rust programs do: the read is on another thread, and the first waits for it.
    command: python(`import sys, threading
    t = threading.Thread(target=sys.stdin.readline, daemon=True); t.start(); t.join()`),
    kind: "line",
  },
  {
    command: python(`import select, sys
    print("Name: ", end="", flush=True); select.select([sys.stdin], [], [], 99)`),
    kind: "line",
    needsSyscall: true,
  },
];

/** `ready` is printed by the time that the program has gone quiet. */
export const QUIET = [
  { command: "printf 'Total: '; sleep 99", ready: "Total", needs: [] },
  { command: "printf 'Password: '; sleep 99", ready: "Password", needs: [] },
  {
    command: "printf 'Continue? '; nice -n 19 sh -c 'while :; do :; done'",
    ready: "Continue",
    needs: [],
  },
  { command: "echo go; sleep 99 | cat", ready: "go", needs: [] },
  { command: "echo go; sleep 99 & wait", ready: "go", needs: [] },
  { command: "mkfifo pipe; printf '> '; read x <pipe", ready: ">", needs: [] },
  { command: `script -qc "printf 'Total: '; sleep 99" /dev/null`, ready: "Total" },
  { command: "tail -f victim", ready: "x" },
  { command: "watch -n 99 date", screen: "Every" },
  { command: "python3 -u -m http.server -b 127.0.0.1 0", ready: "Serving" },
  { command: "redis-server --port 0 --unixsocket redis.sock", ready: "ready to accept" },
  {
    command: `node ${VITE} site --host 127.0.0.1 --port 0`,
    ready: "to show help",
    needs: ["node", VITE],
  },
  {
    command: `node ${VITEST} --watch --globals --root suite --no-cache`,
    ready: "to show help",
    needs: ["node", VITEST],
  },
  { command: node(`process.stdout.write("Total: "); setTimeout(() => {}, 99e3)`), ready: "Total" },
  {
    command: python(`import socket
    a, b = socket.socketpair(); a.settimeout(99); print("Reply: ", end="", flush=True); a.recv(1)`),
    ready: "Reply",
  },
  ...["", NODE_SERVER].flatMap((server) =>
    ["process.stdin.setRawMode(true)", "process.stdin"].map((input) => ({
      command: node(`${server} ${input}.on("data", () => process.exit()); console.log("up")`),
      ready: "up",
    }))
  ),
  ...["", PYTHON_SOCKET].flatMap((server) =>
    [
      "threading.Thread(target=sys.stdin.readline, daemon=True).start()\nwhile 1: time.sleep(1)",
      "while 1: select.select([sys.stdin], [], [], 1)",
    ].map((loop) => ({
      command: python(
        `import select, socket, sys, threading, time\n${server}\nprint("up")\n${loop}`,
      ),
      ready: "up",
    }))
  ),
  {
    command: python(`import socket, sys, threading
    ${PYTHON_SOCKET}; threading.Thread(target=s.accept, daemon=True).start()
    print("Press Enter to stop"); sys.stdin.readline()`),
    ready: "stop",
  },
  {
    command: "echo 'Watching, q to quit'; until read -t 1 -n1; do :; done",
    ready: "Watching",
    needs: [],
  },
  ...[80, 500].map((ms) => ({
    command: node(`process.stdin.setRawMode(true).on("data", () => process.exit()); let n = 0;
      setInterval(() => process.stdout.write("\\x1b[?25l\\r" + "|/-"[n++ % 3] + " build"), ${ms})`),
    ready: "build",
  })),
  {
    command: node(`process.stdin.resume(); process.stdout.write("Compiling... ")`),
    ready: "Compiling",
  },
];
