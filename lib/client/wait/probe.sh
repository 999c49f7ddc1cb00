# shellcheck shell=sh
# Runs $PAIRMUX_PROBE and exits as it does. If standard input ends first, because the caller closed
# it or died, the probe is killed with all that it started. $1 tells its processes from any others.
exec 3<&0 </dev/null
# shellcheck disable=SC2016
PAIRMUX_PROBE_ID=$1 /bin/sh -c 'eval "$PAIRMUX_PROBE"' 3<&- &
probe=$!
PATH=$PATH:/usr/bin:/bin

# Stopped first, so that it starts nothing more while its children are being found.
end() {
  kill -STOP "$1" || return
  for child in $(cat /proc/"$1"/task/*/children || pgrep -P "$1"); do end "$child"; done
  kill -KILL "$1"
}

(
  trap '' HUP TERM
  read -r _ <&3
  trap '' USR1
  end "$probe"
  # Those that have left the family still carry the variable.
  # shellcheck disable=SC2013
  for file in $(grep -l "PAIRMUX_PROBE_ID=$1" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    end "${file%/*}"
  done
) &
watcher=$!

wait "$probe"
status=$?
kill -USR1 "$watcher"
wait "$watcher"
exit "$status"
