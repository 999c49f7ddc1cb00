import { readProc } from "./processes.ts";

/** The TCP sockets that are listening. Empty where there is no /proc. */
export function tcpListeners(): { port: number; inode: string }[] {
  const tables = `${readProc("net/tcp") ?? ""}${readProc("net/tcp6") ?? ""}`;
  return [...tables.matchAll(/^\s*\d+: \w+:(\w+) \S+ 0A(?:\s+\S+){5}\s+(\d+)/gm)]
    .map(([, port, inode]) => ({ port: parseInt(port!, 16), inode: inode! }));
}
