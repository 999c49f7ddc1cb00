# shellcheck shell=sh
# The pane's pipe. It holds the pipe open while a recorder that was killed is started again.
# The lines before these set hold, and define record() and close_pane().
cd / || exit
export DENO_NO_UPDATE_CHECK=1 DENO_DISABLE_NODE_SHIM=1
# For lib/recorder/memory_trim.ts. With one arena, V8's threads keep no free memory apart.
export DENO_USR2_MEMORY_TRIM=1 MALLOC_ARENA_MAX=1
# The channel server runs for as long as anyone has this open.
# shellcheck disable=SC2154
if [ -p "$hold" ]; then command exec 4<>"$hold"; fi
failures=0
while [ "$failures" -lt 5 ]; do
  record "$@" 4>&-
  case $? in
    0) exit 0 ;;
    # Killed from outside, or failed after a healthy while: neither is a crash loop.
    75 | 129 | 130 | 137 | 143) ;;
    *) failures=$((failures + 1)) ;;
  esac
done
close_pane
