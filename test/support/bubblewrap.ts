import { ifAble } from "./faults.ts";

/** Changes nothing, until a test adds its own mounts and namespaces. */
export const BWRAP = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"];

export const NEEDS_BWRAP = ifAble("run bubblewrap", [...BWRAP, "--unshare-pid", "true"]);
