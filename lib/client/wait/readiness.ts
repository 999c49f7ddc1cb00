import { badArgs } from "../../system/errors.ts";
import { attempt, userPath } from "../../system/files.ts";
import { tcpListeners } from "../../system/listeners.ts";
import { decode, encode } from "../../system/text.ts";
import { abortable, within } from "../../system/time.ts";
import { watchFolder } from "../../system/watch.ts";
import { dirname } from "../../vendor/path.js";

/** Something outside the terminal that becomes ready. */
export interface Readiness {
  /** Names it in `ReadyBefore`. */
  key: string;
  /** `undefined` if it is not ready; else a fingerprint that changes if it is replaced. */
  sample(signal: AbortSignal): Promise<string | undefined>;
  /** Calls back when a sample is worth taking early. Returns how to stop. */
  watch?(onChange: () => void): () => void;
}

interface Address {
  host: string;
  port: number;
}

/** One attempt may hang on a dropped packet or a server that is half up. */
const ATTEMPT_MS = { connect: 2000, http: 10_000 };
const QUICK_CONNECT_MS = 50;

export function fileReadiness(given: string): Readiness {
  const path = userPath(given);
  return {
    key: `file ${path}`,
    sample() {
      const info = attempt(() => Deno.statSync(path));
      return Promise.resolve(info && `${info.ino} ${info.size} ${info.mtime?.getTime()}`);
    },
    watch: (onChange) => watchFolder(dirname(path), onChange),
  };
}

export function portReadiness(address: Address): Readiness {
  return {
    key: `port ${address.port}`,
    async sample(signal) {
      const connection = await within(
        ATTEMPT_MS.connect,
        (signal) => connect(address, signal),
        signal,
      );
      connection?.close();
      return connection && listenerOf(address);
    },
  };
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

  const ask = async (signal: AbortSignal): Promise<boolean> => {
    const plain = await connect(address, signal);
    if (!plain) return false;
    let connection: Deno.Conn = plain;
    try {
      if (secure) connection = await Deno.startTls(plain, { hostname: host });
      return /^[23]/.test(await abortable(statusOf(connection, request), signal));
    } catch {
      signal.throwIfAborted();
      return false;
    } finally {
      attempt(() => connection.close());
    }
  };
  return {
    key: `http ${address.port}${url.pathname}`,
    sample: async (signal) =>
      await within(ATTEMPT_MS.http, ask, signal) ? listenerOf(address) : undefined,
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
): Promise<Deno.TcpConn | undefined> {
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
    } catch {
      // Deno leaks a socket that connects just as it is cancelled, so it first gets a moment to
      // finish.
      const closed = connecting.then((late) => late.close(), () => {});
      await within(QUICK_CONNECT_MS, (signal) => abortable(closed, signal));
      cancel.abort();
      signal.throwIfAborted();
    }
  }
  return undefined;
}

function listenerOf({ port }: Address): string {
  return `sockets ${tcpListeners().filter((one) => one.port === port).map(({ inode }) => inode)}`;
}
