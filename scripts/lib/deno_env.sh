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
# Deno won't start in a deleted directory. Its path still tells which project the caller was in.
if [ ! -d "$PWD" ]; then
  _pairmux_gone=$(command -p readlink /proc/self/cwd) || _pairmux_gone=${PWD:-unknown}
  cd / && export PAIRMUX_CWD_GONE="$_pairmux_gone" \
    PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS PAIRMUX_CWD_GONE"
fi
# Deno would preload what NODE_OPTIONS names. It is meant for the caller's node, so it goes around.
if [ -n "${NODE_OPTIONS-}" ]; then
  export PAIRMUX_NODE_OPTIONS="$NODE_OPTIONS"
  unset NODE_OPTIONS
fi
# dash drops a variable whose name is no identifier, such as a.b or an exported bash function, but
# the kernel still has it. Copying takes a millisecond, so only calls that may open a terminal do it.
for _pairmux_word; do
  case $_pairmux_word in new | --create | --create=* | mcp) ;; *) continue ;; esac
  # Deno raises its own limit as far as it may, which a terminal must not inherit.
  # shellcheck disable=SC3045
  PAIRMUX_OPEN_FILES=$(ulimit -S -n)
  export PAIRMUX_OPEN_FILES PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS PAIRMUX_OPEN_FILES"
  _pairmux_name='^[A-Za-z_][A-Za-z0-9_]*='
  LC_ALL=C command -p grep -qazv "$_pairmux_name" 2>/dev/null </proc/self/environ || break
  # The shell itself opens the file, which reads as empty once its process has run another program.
  {
    _pairmux_parts=$(LC_ALL=C command -p grep -azv "$_pairmux_name" | command -p base64 -w 100000)
  } 2>/dev/null </proc/self/environ
  # In parts, as Linux limits each variable to 128 KiB.
  _pairmux_count=0
  for _pairmux_part in $_pairmux_parts; do
    _pairmux_count=$((_pairmux_count + 1))
    export "PAIRMUX_DROPPED_$_pairmux_count=$_pairmux_part"
    PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS PAIRMUX_DROPPED_$_pairmux_count"
  done
  break
done
