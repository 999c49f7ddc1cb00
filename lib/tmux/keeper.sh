# shellcheck shell=sh
# Lets the channel server exit once nobody has the hold file open. That is a FIFO, so the kernel
# tells of the last holder's end, however it died and in whichever PID namespace it ran.
server=$1 hold=$2 channels_only=$3
shift 3
umask 077
# Opened for writing too, for a moment, or opening it would wait for a holder that may have gone.
# shellcheck disable=SC2016,SC2089
until_released='[ -p "$hold" ] && exec 3<>"$hold" <"$hold" 3>&- && read -r _'
# Version 0.1.0's relays, on a server that it started, work only while there is a session.
[ "$channels_only" ] || "$@" new-session -d /bin/sh -c "hold=\$0; $until_released" "$hold"

again='set -su @joined; display -p again'
release='set -su @kept; set -s exit-empty on; display -p released'
while :; do
  echo >"$hold-kept"
  (eval "$until_released")
  # A holder opens the file and then looks for this note, or else sets @joined. Either way, one
  # that came just now is not missed.
  true >"$hold-kept"
  (eval "$until_released")
  case $("$@" if -F "#{==:#{pid},$server}" "if -F '#{@joined}' '$again' '$release'") in
    again) ;;
    released) exit 0 ;;
    *) break ;;
  esac
done
# Its socket is gone. Our output goes to the server, so a write that works proves the pid is its own.
[ "$channels_only" ] && echo && kill "$server"
