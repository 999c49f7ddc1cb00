# shellcheck shell=sh
# Waits on one tmux channel for as long as its server lives, and records each signal in a file.
# A `wait-for` client that is killed eats the next signal, so this is the only one that we start.
server=$1 channel=$2 signals=$3
shift 3
umask 077
while :; do
  # A server that is exiting wakes its waiters too, but it has no sessions left to list.
  woken=$("$@" set -s "@armed-$channel" 1 \; wait-for "$channel" \; \
    set -s "@armed-$channel" 0 \; list-sessions -F x 2>/dev/null)
  if [ -n "$woken" ]; then
    printf . >>"$signals"
  else
    PATH=$PATH:/usr/bin:/bin sleep 0.1
    [ "$("$@" display -p '#{pid}' 2>/dev/null)" = "$server" ] || exit 0
  fi
done
