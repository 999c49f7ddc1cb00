# shellcheck shell=sh
# Waits on one tmux channel for as long as its server lives, and records each signal in a file.
# A `wait-for` client that is killed eats the next signal, so this is the only one that we start.
server=$1 channel=$2 signals=$3
shift 3
umask 077
# A server that is no longer kept wakes its waiters as its last session closes, but lets them go only
# at its next event. So we never start to wait on one, and give it an event when a session closes.
"$@" set-hook -g 'session-closed[100]' 'run-shell -b true'
round=0
while :; do
  # A server that is about to exit wakes every waiter, but drops every lock too. So the unlock
  # fails, and the list stops with it, unless the waking was a signal's.
  lock="~relay-$$-$round"
  woken=$("$@" show -sv @kept \; wait-for -L "$lock" \; set -s "@relay-$channel" "$$ waiting" \; \
    wait-for "$channel" \; set -s "@relay-$channel" "$$ busy" \; \
    wait-for -U "$lock" \; display -p signalled 2>/dev/null)
  if [ "${woken%signalled}" != "$woken" ]; then
    printf . >>"$signals"
  else
    round=$((round + 1))
    PATH=$PATH:/usr/bin:/bin sleep 0.1
    [ "$("$@" display -p '#{pid} #{@kept}' 2>/dev/null)" = "$server 1" ] || exit 0
  fi
done
