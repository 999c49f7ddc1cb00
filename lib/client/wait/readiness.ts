import { systemCertificates } from "../../system/certificates.ts";
import { badArgs, causeOf, messageOf, sandboxError } from "../../system/errors.ts";
import { attempt, userPath } from "../../system/files.ts";
import { tcpListeners } from "../../system/listeners.ts";
import { currentSandbox } from "../../system/sandbox.ts";
import { decode, encode } from "../../system/text.ts";
import { abortable, within } from "../../system/time.ts";
import { watchFolder } from "../../system/watch.ts";
import { dirname } from "../../vendor/path.js";

/** Something outside the terminal that becomes ready. */
export interface Readiness {
  /** Names it in `ReadyBefore`. */
  key: string;
  /** Names it for the reader. */
  flag: string;
  sample(signal: AbortSignal): Promise<Sample>;
  /** Calls back when a sample is worth taking early. Returns how to stop. */
  watch?(onChange: () => void): () => void;
}

/** A fingerprint that changes if the thing is replaced, or else why it is not ready. */
type Sample = { fingerprint?: string; failure?: string };

interface Address {
  host: string;
  port: number;
}

/** One attempt may hang on a dropped packet or a server that is half up. */
const ATTEMPT_MS = { connect: 2000, http: 10_000 };
const QUICK_CONNECT_MS = 50;
export const NO_ANSWER = "no answer yet";

export function fileReadiness(given: string): Readiness {
  const path = userPath(given);
  return {
    key: `file ${path}`,
    flag: "file",
    sample() {
      try {
        const { ino, size, mtime } = Deno.statSync(path);
        return Promise.resolve({ fingerprint: `${ino} ${size} ${mtime?.getTime()}` });
      } catch (error) {
        return Promise.resolve({ failure: causeOf(error) });
      }
    },
    watch: (onChange) => watchFolder(dirname(path), onChange),
  };
}

export function portReadiness(address: Address): Readiness {
  const reach = async (signal: AbortSignal): Promise<void> =>
    (await connect(address, signal)).close();
  return {
    key: `port ${address.port}`,
    flag: "port",
    sample: (signal) => sampleServer(address, { reach, ms: ATTEMPT_MS.connect, signal }),
  };
}

/** @param options `reach` throws the reason why the server is not ready. */
async function sampleServer(
  address: Address,
  { reach, ms, signal }: {
    reach(signal: AbortSignal): Promise<void>;
    ms: number;
    signal: AbortSignal;
  },
): Promise<Sample> {
  try {
    const answered = await within(ms, (signal) => reach(signal).then(() => true), signal);
    return answered ? { fingerprint: listenerOf(address) } : { failure: NO_ANSWER };
  } catch (error) {
    signal.throwIfAborted();
    const sandbox = currentSandbox();
    if (sandbox && messageOf(error).includes("(os error 1)")) {
      throw sandboxError("denies network connections, which --port and --http need");
    }
    const doubt = sandbox && error instanceof Deno.errors.ConnectionRefused
      ? ` (asked from inside ${sandbox.name}, which may have a network of its own)`
      : "";
    return { failure: causeOf(error) + doubt };
  }
}

/** Asks directly: `fetch` would go through $HTTP_PROXY, and keep its connection afterwards. */
export function httpReadiness(url: URL): Readiness {
  const secure = url.protocol === "https:";
  const host = url.hostname.replace(/[[\]]/g, "");
  const address = { host, port: Number(url.port || (secure ? 443 : 80)) };
  // A URL's parts are ASCII, with every other byte escaped. `btoa` takes a character for a byte.
  const login = `${url.username}:${url.password}`
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  if (address.port === 0) throw badArgs("bad --http: a port is from 1 to 65535");
  const request = [
    `GET ${url.pathname}${url.search} HTTP/1.1`,
    `Host: ${url.host}`,
    ...url.username ? [`Authorization: Basic ${btoa(login)}`] : [],
    "Accept: */*\r\nUser-Agent: pairmux\r\nConnection: close\r\n\r\n",
  ].join("\r\n");

  let caCerts: string[] | undefined;
  const reach = async (signal: AbortSignal): Promise<void> => {
    if (secure) caCerts ??= await systemCertificates(signal);
    const plain = await connect(address, signal);
    let connection: Deno.Conn = plain;
    try {
      if (secure) connection = await Deno.startTls(plain, { hostname: host, caCerts });
      const status = await abortable(statusOf(connection, request), signal);
      if (!/^[23]/.test(status)) {
        throw new Error(status ? `status ${status}` : "the answer is not HTTP");
      }
    } finally {
      attempt(() => connection.close());
    }
  };
  return {
    key: `http ${address.port}${url.pathname}`,
    flag: "http",
    sample: (signal) => sampleServer(address, { reach, ms: ATTEMPT_MS.http, signal }),
  };
}

async function statusOf(connection: Deno.Conn, request: string): Promise<string> {
  const bytes = encode(request);
  for (let done = 0; done < bytes.length;) done += await connection.write(bytes.subarray(done));
  const buffer = new Uint8Array(4096);
  for (let text = ""; text.length < 16 * buffer.length;) {
    const count = await connection.read(buffer);
    if (count === null) break;
    text += decode(buffer.subarray(0, count));
    // A 1xx is not the answer yet.
    const status = /^HTTP\/[\d.]+ ([2-9]\d\d)/m.exec(text)?.[1];
    if (status) return status;
  }
  return "";
}

async function connect(
  { host, port }: Address,
  signal: AbortSignal,
): Promise<Deno.TcpConn> {
  let failure: unknown;
  for (const hostname of host === "localhost" ? ["127.0.0.1", "::1"] : [host]) {
    const cancel = new AbortController();
    const connecting = Deno.connect(
      { hostname, port, signal: cancel.signal } as Deno.ConnectOptions,
    );
    try {
      const connection = await abortable(connecting, signal);
      // With nobody listening, a socket that is given that very port connects to itself.
      if (connection.localAddr.port !== port) return connection;
      connection.close();
    } catch (error) {
      // The first, because a machine without IPv6 would blame that.
      failure ??= error;
      // Deno leaks a socket that connects just as it is cancelled, so it first gets a moment to
      // finish.
      const closed = connecting.then((late) => late.close(), () => {});
      await within(QUICK_CONNECT_MS, (signal) => abortable(closed, signal));
      cancel.abort();
      signal.throwIfAborted();
    }
  }
  throw failure ?? new Error("Connection refused");
}

function listenerOf({ port }: Address): string {
  return `sockets ${tcpListeners().filter((one) => one.port === port).map(({ inode }) => inode)}`;
}
