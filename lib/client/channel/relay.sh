# shellcheck shell=sh
# Waits on one tmux channel for as long as its server lives, and records each signal in a file.
# A `wait-for` client that is killed eats the next signal, so this is the only one that we start.
server=$1 channel=$2 signals=$3
shift 3
umask 077
# With no sessions left, tmux wakes its waiters, but lets them go only at its next event. It can't
# exit before they have gone. So we never start to wait then, and give it an event when one closes.
"$@" set-hook -g 'session-closed[100]' 'run-shell -b true'
round=0
while :; do
  # A server that is about to exit wakes every waiter, but drops every lock too. So the unlock
  # fails, and the list stops with it, unless the waking was a signal's.
  lock="~relay-$$-$round"
  woken=$("$@" has-session \; wait-for -L "$lock" \; set -s "@relay-$channel" "$$ waiting" \; \
    wait-for "$channel" \; set -s "@relay-$channel" "$$ busy" \; \
    wait-for -U "$lock" \; display -p signalled 2>/dev/null)
  if [ "$woken" = signalled ]; then
    printf . >>"$signals"
  else
    round=$((round + 1))
    PATH=$PATH:/usr/bin:/bin sleep 0.1
    [ "$("$@" display -p '#{pid}' 2>/dev/null)" = "$server" ] || exit 0
  fi
done
