import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { renderSvg } from "../../../lib/client/screen/svg.ts";

const SIZE = { columns: 20, rows: 3 };

function elements(ansi, name) {
  const pattern = new RegExp(`<${name} ([^>]*)>([^<\n]*)`, "g");
  return [...renderSvg(ansi, SIZE).matchAll(pattern)].map(([, attributes, text]) => ({
    ...Object.fromEntries([...attributes.matchAll(/([\w-]+)="([^"]*)"/g)].map((m) => m.slice(1))),
    text,
  }));
}
const texts = (ansi) => elements(ansi, "text");
/** All but the screen's background. */
const boxes = (ansi) => elements(ansi, "rect").slice(1);
const bounds = (ansi) =>
  boxes(ansi).map((box) => [box.x, box.y, box.width, box.height].map(Number));

Deno.test("the image has the screen's size, whatever the text", () => {
  assertMatch(renderSvg("", SIZE), /^<svg [^>]*width="196" height="70"/);
  const overflowing = texts(`${"x".repeat(30)}\nb\nc\nd\n`);
  assertEquals(overflowing.map(({ text }) => text), ["x".repeat(20), "b", "c"]);
});

Deno.test("16, 256 and true colours are drawn", () => {
  const codes = ["31", "91", "38;5;1", "38;5;208", "38;5;244", "38;2;1;2;3", "38:2::1:2:4", "39"];
  assertEquals(
    texts(codes.map((code) => `\x1b[${code}mx`).join("")).map(({ fill }) => fill),
    ["#e0555f", "#ff7b84", "#e0555f", "#ff8700", "#808080", "#010203", "#010204", undefined],
  );
  assertEquals(boxes("\x1b[48;5;21m \x1b[102m ").map(({ fill }) => fill), ["#0000ff", "#86dc8b"]);
});

Deno.test("attributes are drawn, and carry across rows", () => {
  const [bold, italic, dim] = texts("\x1b[1;58;5;3ma\n\x1b[3mb\x1b[0;2;38;2;255;0;0;48;5;16mc");
  assertEquals([bold["font-weight"], bold["font-style"]], ["bold", undefined]);
  assertEquals([italic["font-weight"], italic["font-style"]], ["bold", "italic"]);
  assertEquals([dim["font-weight"], dim.fill], [undefined, "#990000"]);
  assertEquals(bounds("\x1b[4:3mab\x1b[4:0;9mc\x1b[29md"), [[0, 16, 18, 1], [18, 9, 9, 1]]);
  assertEquals([texts("\x1b[7ma")[0].fill, boxes("\x1b[7ma")[0].fill], ["#16181d", "#d8dade"]);
  assertEquals(texts("\x1b[8msecret"), []);
});

Deno.test("wide characters, marks and tabs keep later text on the grid", () => {
  assertEquals(
    texts("日😀e\u0301\tx").map(({ text, x }) => [text, x]),
    [["日", "9"], ["😀", "27"], ["e\u0301", "40.5"], ["   x", "45"]],
  );
});

Deno.test("box drawing meets at the cells' edges, also between SO and SI", () => {
  assertEquals(bounds("┌┐\n└"), [
    [4, 8, 5, 1],
    [4, 8, 1, 10],
    [13, 8, 1, 10],
    [9, 8, 5, 1],
    [4, 18, 1, 9],
    [4, 26, 5, 1],
  ]);
  assertEquals(renderSvg("\x0elk\nm\x0fq", SIZE), renderSvg("┌┐\n└q", SIZE));
  assertEquals(bounds("█▄▐"), [[0, 0, 9, 18], [9, 9, 9, 9], [22.5, 0, 4.5, 18]]);
});

Deno.test("text stays text", () => {
  assertStringIncludes(
    renderSvg("</text><a>&lt;]]>", SIZE),
    "&lt;/text&gt;&lt;a&gt;&amp;lt;]]&gt;",
  );
  const link = '\x1b]8;;file:///"><x\x1b\\link\x1b]8;;\x07';
  assertEquals(renderSvg(link, SIZE), renderSvg("link", SIZE));
});

Deno.test("nothing that XML forbids gets through", () => {
  const svg = renderSvg("a\0\x01\x7f\x9b\ud800\ufffe\uffff\x1b[38;5;999m\x1b[38;2mb\x1b", SIZE);
  assert(!/(?!\n)[\p{Cc}\p{Cs}\ufffe\uffff]|NaN|undefined/u.test(svg), svg);
  assertEquals(texts("a\0\ud800\uffffb").map(({ text }) => text), ["ab"]);
});

Deno.test("a real tmux capture is drawn as the text that was printed", async () => {
  const folder = await Deno.makeTempDir();
  const tmux = async (...args) => {
    const { stdout } = await new Deno.Command("tmux", {
      args: ["-u", "-f", "/dev/null", "-S", `${folder}/socket`, ...args],
      env: { HOME: folder, LC_ALL: "C.UTF-8" },
    }).output();
    return new TextDecoder().decode(stdout);
  };
  try {
    const text = "\x1b[1;38;5;208mone\n\x1b[44mtwo\x1b[0m日\x1b(0lq\x1b(B end";
    await tmux("new", "-d", "-x", "20", "-y", "3", "sh", "-c", 'printf %s "$0"; cat', text);
    const deadline = AbortSignal.timeout(10_000);
    let capture = "";
    while (!capture.includes("end") && !deadline.aborted) {
      capture = await tmux("capture-pane", "-p", "-e");
    }
    assertEquals(renderSvg(capture, SIZE), renderSvg(text.replace("\x1b(0lq\x1b(B", "┌─"), SIZE));
  } finally {
    await tmux("kill-server");
    await Deno.remove(folder, { recursive: true });
  }
});
