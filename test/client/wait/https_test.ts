import { assertEquals, assertMatch } from "@std/assert";
import { assertFields, test } from "../../support/sandbox.ts";
import { BWRAP, NEEDS_BWRAP } from "../../support/bubblewrap.ts";
import { serve } from "../../support/waits.ts";

const MAKE_CERTIFICATES = `set -e
  printf 'basicConstraints=critical,CA:TRUE\\n' >ca.ext
  printf 'subjectAltName=DNS:localhost\\n' >site.ext
  for one in ca site; do
    openssl req -new -newkey rsa:2048 -nodes -subj /CN=$one -keyout $one.key -out $one.csr
  done
  mkdir trusted
  openssl x509 -req -sha256 -in ca.csr -signkey ca.key -extfile ca.ext -out trusted/ca.pem
  openssl x509 -req -sha256 -in site.csr -CA trusted/ca.pem -CAkey ca.key -set_serial 2 \\
    -extfile site.ext -out site.pem`;

/** A loopback server whose certificate comes from an authority of its own, as mkcert's does. */
async function serveSecurely(box) {
  assertFields(await box.shell(MAKE_CERTIFICATES), { code: 0 });
  const [cert, key] = ["pem", "key"].map((end) => Deno.readTextFileSync(`${box.work}/site.${end}`));
  const options = { hostname: "127.0.0.1", port: 0, cert, key, onListen() {} };
  return Deno.serve(options, () => new Response("ok"));
}

test("--http trusts the authorities that the environment names, and says why not", async (box) => {
  await using server = await serveSecurely(box);
  const wait = (host, timeout, env) =>
    box.json("wait", `--http=https://${host}:${server.addr.port}`, "--timeout", timeout, { env });
  const file = { SSL_CERT_FILE: "trusted/ca.pem" };
  box.write("trusted/bad.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
  const [untrusted, misnamed] = await Promise.all([
    wait("localhost", "2s", {}),
    wait("127.0.0.1", "2s", file),
  ]);
  assertMatch(untrusted.last_failure, /^http: .*UnknownIssuer/);
  assertMatch(misnamed.last_failure, /^http: .*not valid for name/);
  for (const bin of [box.bin, Deno.env.get("PAIRMUX_TEST_COMPILED") ?? box.bin]) {
    box.bin = bin;
    for (const env of [file, { SSL_CERT_DIR: "missing:trusted" }]) {
      assertFields(await wait("localhost", "10s", env), { status: "ready" });
    }
  }
}, { needs: ["openssl"] });

test("--http trusts the system's own store", async (box) => {
  await using server = await serveSecurely(box);
  const store = "/etc/ssl/certs";
  const { stdout } = await box.exec([
    ...BWRAP,
    ...["--tmpfs", store, "--ro-bind", "trusted/ca.pem", `${store}/ca-certificates.crt`],
    ...[box.bin, "wait", `--http=https://localhost:${server.addr.port}`, "--timeout=10s"],
  ]);
  assertEquals(stdout, "ready\n");
}, { needs: ["openssl"], ...NEEDS_BWRAP });

test("a run that outlasts its deadline gives the status that the URL last had", async (box) => {
  await using server = serve(0, () => new Response("", { status: 503 }));
  const url = `--http=http://127.0.0.1:${server.addr.port}`;
  await box.open();
  const { stdout } = await box.cli("run", "t", "sleep 900", url, "--timeout=1s");
  assertMatch(stdout, /^t: running\n(.*\n)*last failure: http: status 503\n/);
});
