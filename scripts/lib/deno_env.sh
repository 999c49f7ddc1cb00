# Settings for which Deno has no flag. The names added here are listed in PAIRMUX_LAUNCHER_VARS, so
# that the program can give terminals the caller's own environment.
export PAIRMUX_LAUNCHER_VARS=
if [ -z "${DENO_NO_UPDATE_CHECK+set}" ]; then
  export DENO_NO_UPDATE_CHECK=1 PAIRMUX_LAUNCHER_VARS="DENO_NO_UPDATE_CHECK"
fi
# Where there is no node, Deno would put an imitation of it on PATH.
if [ -z "${DENO_DISABLE_NODE_SHIM+set}" ]; then
  export DENO_DISABLE_NODE_SHIM=1 PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS DENO_DISABLE_NODE_SHIM"
fi
# Deno won't start in a deleted directory.
if [ ! -d "$PWD" ] && cd /; then
  export PAIRMUX_CWD_GONE=1 PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS PAIRMUX_CWD_GONE"
fi
# Deno would preload what NODE_OPTIONS names. It is meant for the caller's node, so it goes around.
if [ -n "${NODE_OPTIONS-}" ]; then
  export PAIRMUX_NODE_OPTIONS="$NODE_OPTIONS"
  unset NODE_OPTIONS
fi
