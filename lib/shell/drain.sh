# shellcheck shell=sh
# Throws away input that a command was sent and never read, before the shell can run it. tmux may
# still hold some, so this has the recorder type a last line, and reads up to that. $1 starts a mark,
# and $2 is the tty.
trap '' INT QUIT TSTP
PATH=$PATH:/usr/bin:/bin
# shellcheck disable=SC2094
exec <"$2" >"$2" 2>/dev/null
modes=$(stty -g)
stty -echo -icanon -isig -ixon min 0 time 30
printf '%sdrain\007' "$1"
LC_ALL=C grep -q pairmux-end-of-input
stty "$modes"
