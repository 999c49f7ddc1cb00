# shellcheck shell=sh disable=SC2016,SC2154,SC1091
# pairmux's sentinel for POSIX shells that have no hooks. The lines before these set _pm_nonce,
# _pm_dir and, when the user's ENV file is still to be loaded, _pm_rc. _pm_locate sets the first two.

_pm_osc=$(printf '\033]7771;%s;' "$_pm_nonce") _pm_bel=$(printf '\007')
_pm='' _pm_serial='' _pm_open='' _pm_trace='' _pm_tty=/dev/tty
{ command [ -t 3 ] 3>/dev/tty; } 2>/dev/null || _pm_tty=$(command -p tty)
unset PAIRMUX_STARTING

# A tty that a program has left raw passes on the Ctrl-U before our line.
# shellcheck disable=SC2139
alias "$(printf '\025')=" 2>/dev/null

_pm_mark() { command printf '%s%s\007' "$_pm_osc" "$1" >|"$_pm_tty"; }
_pm_return() { return "$1"; }

# The first half of the line that `run` types. The second half evaluates $_pm.
_pm_begin() {
  set -- "$-"
  set +a
  _pm_suspend_trace
  _pm=''
  _pm_collect_jobs
  command . "$_pm_dir/command"
  _pm_restore "$1" 0
}

# Called by the command file. It says "started" before it looks whether the file was withdrawn,
# and the recorder withdraws before it looks at this, so the two can't disagree.
_pm_take() {
  [ "$1" != "$_pm_serial" ] || return 0
  _pm_serial=$1
  command printf '%s started\n' "$1" 1<>"$_pm_dir/status"
  [ -s "$_pm_dir/command" ] || return 0
  _pm_open=1 _pm_text=${_pm_trace:+"{ \\set -$_pm_trace; \\_pm_return $2 && \\:; } 2>/dev/null; "}$4
  _pm="\\_pm_return $2 && \\:; "'\command eval "$_pm_text"; { \_pm_leave && \:; } 2>/dev/null'
  _pm_mark "caption$_pm_bel$3${_pm_osc}start;$1"
}

# Under `set -a` our variables would be exported for good, so it is off while we assign to them.
_pm_restore() {
  case $1 in *a*) set -a ;; esac
  return "$2"
}

# `set -x` and `set -v` are on only while a command runs, so that they never show our own lines.
_pm_suspend_trace() {
  case $- in *x*) _pm_trace=${_pm_trace}x ;; esac
  case $- in *v*) _pm_trace=${_pm_trace}v ;; esac
  set +xv
}

# Hands the recorder the list of jobs. The shell then has no news of those that have ended.
_pm_collect_jobs() {
  [ -n "${!-}" ] && command jobs -l >|"$_pm_dir/jobs" && [ -s "$_pm_dir/jobs" ] || return 0
  _pm_list=''
  while IFS='' read -r _pm_row; do _pm_list="$_pm_list$_pm_row%;%"; done <"$_pm_dir/jobs"
  _pm_mark "jobs;$!;${_pm_list%%[[:cntrl:]]*}"
}

_pm_finish() {
  _pm_mark "end;$1"
  command printf '%s %s\n' "$_pm_serial" "$1" 1<>"$_pm_dir/status"
  # A program that a signal stopped may have left the tty raw, and these shells keep it so.
  [ "$1" -le 130 ] || command stty icanon isig icrnl opost onlcr echo <"$_pm_tty"
  [ ! -e "$_pm_dir/unread" ] || /bin/sh "$_pm_dir/drain" "$_pm_osc" "$_pm_tty"
  return "$1"
}

_pm_leave() {
  set -- "$?" "$-"
  set +ae
  # The command may have loaded another terminal's listing of variables.
  _pm_locate
  _pm_osc="${_pm_osc%;*;};$_pm_nonce;"
  _pm_open='' _pm_trace='' _pm_text=''
  _pm_suspend_trace
  _pm_collect_jobs
  _pm_finish "$1"
  _pm_arm
  _pm_restore "$2" "$1"
}

# Ctrl-C skips the end of the command, but nothing skips the prompt. The marks are references to
# unexported variables, so a printed or inherited PS1 holds none.
_pm_arm() {
  _pm_head='${_pm_open:+$(\_pm_finish "$?" 2>/dev/null)}${_pm_osc}prompt;$?${_pm_bel}'
  _pm_tail='${_pm_osc}ready${_pm_bel}'
  PS1=${PS1-} PS2=${PS2-}
  case $PS1 in *"$_pm_head"*) PS1=${PS1%%"$_pm_head"*}${PS1#*"$_pm_head"} ;; esac
  case $PS1 in *"$_pm_tail"*) PS1=${PS1%%"$_pm_tail"*}${PS1#*"$_pm_tail"} ;; esac
  PS1=$_pm_head$PS1$_pm_tail
  case $PS2 in *"$_pm_tail") ;; *) PS2='${_pm_osc}more${_pm_bel}'$PS2$_pm_tail ;; esac
  export HISTFILE="$_pm_dir/history"
  # An idle shell would exit.
  [ "${TMOUT:-0}" = 0 ] || command eval TMOUT=0 2>/dev/null
}

if [ -n "${_pm_rc-}" ]; then
  # busybox is started with nowhere to print its banner.
  [ -t 1 ] || exec >&2
  unset ENV PAIRMUX_HOOKS
  [ -z "${PAIRMUX_ENV-}" ] || export ENV="$PAIRMUX_ENV"
  unset PAIRMUX_ENV
  if [ -n "$_pm_login" ]; then
    if [ -r /etc/profile ]; then command . /etc/profile; fi
    if [ -r ~/.profile ]; then command . ~/.profile; fi
    PATH=$_pm_path_first$PATH
  fi
  # shellcheck disable=SC1090
  if [ "$_pm_rc" = user ] && [ -r "${ENV-}" ]; then command . "$ENV"; fi
fi
\set +e
\_pm_arm
\_pm_mark "hello;sh;$$"
