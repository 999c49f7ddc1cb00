# Deno won't start unless it can name a cache folder. With an unusable one it caches in memory.
if [ -z "${HOME-}${XDG_CACHE_HOME-}${DENO_DIR-}" ]; then
  export DENO_DIR=/dev/null PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS DENO_DIR"
fi
# glibc would grow the heap in dozens of small steps as Deno starts.
if [ -z "${GLIBC_TUNABLES+set}" ]; then
  export GLIBC_TUNABLES=glibc.malloc.top_pad=8000000:glibc.malloc.mmap_threshold=8000000
  PAIRMUX_LAUNCHER_VARS="$PAIRMUX_LAUNCHER_VARS GLIBC_TUNABLES"
fi
# Called by its own path, this forks nothing.
_pairmux_app=${0%/bin/pairmux}/lib/pairmux/@BUILD@
if [ ! -x "$_pairmux_app/deno" ] || [ -z "${0##*..*}" ]; then
  _pairmux_app=$(command -p readlink -f -- "$0")
  _pairmux_app=${_pairmux_app%/*/*}/lib/pairmux/@BUILD@
fi
# A command that is used often has an entry that starts sooner.
_pairmux_entry=${1-}
[ "$_pairmux_entry" != --json ] || _pairmux_entry=${2-}
case $_pairmux_entry in *[!a-z]* | recorder) _pairmux_entry=main ;; esac
[ -f "$_pairmux_app/$_pairmux_entry.js" ] || _pairmux_entry=main
# lib/system/self.ts gives the reasons for the V8 flags.
exec "$_pairmux_app/deno" run -A -q --no-config --no-lock --no-npm --no-remote \
  --v8-flags=@V8_FLAGS@ "$_pairmux_app/$_pairmux_entry.js" "$@"
