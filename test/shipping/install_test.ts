import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { coreLoop } from "../support/core_loop.ts";
import { runExamples } from "../support/examples.ts";
import { exists, ROOT, test, which } from "../support/sandbox.ts";

const NOBODY = 65534;

async function succeed(box, line) {
  const { code, stdout, stderr } = await box.shell(`set -e; ${line}`, { env: { ROOT } });
  assertEquals(code, 0, stdout + stderr);
  return stdout;
}

/** Clones the working tree, as it is now, into `source` through a git URL. */
function cloneSource(box) {
  return succeed(
    box,
    `mkdir origin; tar -C "$ROOT" --exclude=./.tools --exclude=./.git --exclude=./dist -cf - . | tar -C origin -xf -
    git -C origin init -q; git -C origin add -A
    git -C origin -c user.name=test -c user.email=test@localhost commit -qm source
    git clone -q "file://$PWD/origin" source; rm -rf origin`,
  );
}

/**
 * Runs the README's examples, and then the core loop as an ordinary user, who has no Deno, no cache
 * and only tmux and bash on PATH.
 */
async function useAsStranger(box, bin) {
  box.bin = bin;
  await runExamples(box, "README.md");
  const path = `${box.dir}/path`;
  Deno.mkdirSync(path);
  for (const program of ["tmux", "bash"]) Deno.symlinkSync(which(program), `${path}/${program}`);
  // The loop's own commands need sleep and seq. pairmux doesn't get to see this PATH.
  box.write("~/.bashrc", "PATH=/usr/bin:/bin\n");
  const user = Deno.uid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) await succeed(box, `chown ${NOBODY}:${NOBODY} .. . ~; chmod 755 ..`);
  const env = {
    PATH: path,
    DENO_DIR: undefined,
    PAIRMUX_STATE_DIR: undefined,
    PAIRMUX_TMUX: undefined,
  };
  const call = (...args) => box.json(...args, { env, ...user });
  try {
    await coreLoop(call);
    assert(exists(`${box.home}/.local/state/pairmux-ts`));
  } finally {
    await call("kill", "--all");
  }
}

test("an install from a git URL works once the source is gone", async (box) => {
  await cloneSource(box);
  await succeed(box, "source/scripts/install --prefix 'my prefix' --bundle; rm -rf source");
  await useAsStranger(box, `${box.work}/my prefix/bin/pairmux`);
}, { needs: ["git"] });

test(
  "a release archive checks out against its sum, and works wherever it is unpacked",
  async (box) => {
    await cloneSource(box);
    const listing = await succeed(
      box,
      `source/scripts/release --host-only --bundle --out dist; rm -rf source
    (cd dist; if command -v sha256sum; then sha256sum -c SHA256SUMS; else shasum -a 256 -c SHA256SUMS; fi)
    mkdir opt; tar -C opt --strip-components=1 -xzvf dist/*.tar.gz 2>&1; rm -r dist`,
    );
    for (
      const file of ["pairmux.1", "_pairmux", "pairmux.fish", "/LICENSE", "THIRD_PARTY_LICENSES"]
    ) {
      assertStringIncludes(listing, file);
    }
    await useAsStranger(box, `${box.work}/opt/bin/pairmux`);
  },
  { needs: ["git"] },
);

test("a compile that fails is told in one line, and the bundle is installed", async (box) => {
  const script = `#!/bin/sh
[ "$1" != eval ] || case $3 in *execPath*) echo "$0"; exit ;; esac
[ "$1" = compile ] || exec '${Deno.execPath()}' "$@"
printf 'Download denort\\n\\033[31merror\\033[0m: Writing\\n\\nCaused by:\\n' >&2
printf '    0: Setting up\\n    1: no route\\n\\nStack backtrace:\\n   0: <unknown>\\n' >&2
exit 1`;
  box.write("path/deno", script, 0o755);
  const env = { PATH: `${box.work}/path:${box.env.PATH}` };
  const { code, stderr } = await box.exec([`${ROOT}/scripts/install`, "--prefix=opt"], { env });
  assertEquals(code, 0, stderr);
  assertMatch(stderr, /^pairmux: installing the bundle.*: no route\n$/);
});
