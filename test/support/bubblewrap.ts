import { ifAble } from "./faults.ts";

/** Changes nothing, until a test adds its own mounts and namespaces. */
export const BWRAP = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"];

export const NEEDS_BWRAP = ifAble("run bubblewrap", [...BWRAP, "--unshare-pid", "true"]);

const CALLS = {
  x86_64: { socket: 41, connect: 42, bind: 49 },
  aarch64: { socket: 198, connect: 203, bind: 200 },
}[Deno.build.arch];
const [LOAD, JUMP_IF_EQUAL, RETURN] = [0x20, 0x15, 0x06];
const [ALLOW, EPERM, AF_UNIX] = [0x7fff0000, 0x50001, 1];

/** Seccomp programs, as [operation, steps to skip if true, and if false, operand]. */
const FILTERS = {
  nothing: [],
  "bind and connect": [
    [LOAD, 0, 0, 0],
    [JUMP_IF_EQUAL, 1, 0, CALLS.bind],
    [JUMP_IF_EQUAL, 0, 1, CALLS.connect],
    [RETURN, 0, 0, EPERM],
  ],
  "bind": [[LOAD, 0, 0, 0], [JUMP_IF_EQUAL, 0, 1, CALLS.bind], [RETURN, 0, 0, EPERM]],
  "Unix sockets": [
    [LOAD, 0, 0, 0],
    [JUMP_IF_EQUAL, 0, 3, CALLS.socket],
    [LOAD, 0, 0, 16],
    [JUMP_IF_EQUAL, 0, 1, AF_UNIX],
    [RETURN, 0, 0, EPERM],
  ],
};

/**
 * The start of a command line that confines as an agent's client does: a PID namespace that dies
 * with the call, and nothing to write to but the working directory and `writable`.
 */
export function confined(box, { denies = "nothing", variable, writable = [] } = {}) {
  const program = [...FILTERS[denies], [RETURN, 0, 0, ALLOW]];
  const words = program.flatMap(([code, yes, no, k]) => [code | yes << 16 | no << 24, k]);
  const filter = `${box.dir}/${denies}.bpf`;
  Deno.writeFileSync(filter, new Uint8Array(Uint32Array.from(words).buffer));
  return [
    ...["sh", "-c", 'exec "$@" 9<"$0"', filter, "bwrap", "--seccomp", "9", "--die-with-parent"],
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc"],
    ...[box.work, ...writable].flatMap((folder) => ["--bind", folder, folder]),
    ...variable ? ["--setenv", variable, "1"] : [],
  ];
}
