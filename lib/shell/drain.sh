# shellcheck shell=sh
# Throws away input that a command was sent and never read, before the shell can run it. tmux may
# still hold some, so this asks the recorder for a fence and reads up to that. $1 starts a mark.
trap '' INT QUIT TSTP
PATH=$PATH:/usr/bin:/bin
exec </dev/tty >/dev/tty 2>/dev/null
modes=$(stty -g)
stty -echo -icanon -isig -ixon min 0 time 30
printf '%sdrain\007' "$1"
LC_ALL=C grep -q pairmux-input-fence
stty "$modes"
