# shellcheck shell=bash disable=SC2016,SC2154,SC2119,SC2120
# pairmux's hooks for bash 4.4 and newer. The lines before these set _pm_nonce, _pm_dir and, when
# the user's rc is still to be loaded, _pm_rc. Everything is defined before that rc runs, so that
# its aliases can't reach in.

_pm=$_pm_dir/command
_pm_osc=$'\e]7771;'"$_pm_nonce;" _pm_bel=$'\a'
_pm_serial='' _pm_open='' _pm_ended='' _pm_trace='' _pm_history=()
unset PAIRMUX_STARTING

_pm_mark() { builtin printf '%s%s\a' "$_pm_osc" "$1" >/dev/tty; }
_pm_return() { return "$1"; }

# Called by the command file. It says "started" before it looks whether the file was withdrawn,
# and the recorder withdraws before it looks at this, so the two can't disagree.
_pm_begin() {
  [[ $1 != "$_pm_serial" ]] || return 1
  _pm_serial=$1
  builtin printf '%s started\n' "$1" 1<>"$_pm_dir/status"
  [[ -s $_pm ]] || return 1
  _pm_open=1 _pm_ended=''
  _pm_suspend_trace
  _pm_text=$_pm_trace$3$'\n'
  builtin export -n _pm_text _pm_serial _pm_open _pm_ended _pm_trace
  {
    # News of jobs that is due now is no part of this command's output.
    builtin jobs -r >/dev/null
    builtin jobs -n
    builtin printf '%scaption\a%s%sstart;%s\a' "$_pm_osc" "$2" "$_pm_osc" "$1"
  } >/dev/tty
  return 0
}

# `set -x` and `set -v` are on only while a command runs, so that they never show our own lines.
_pm_suspend_trace() {
  local flags=${-//[^xv]/}
  set +xv
  [[ -z $flags ]] || _pm_trace="set -$flags; "
}

# Ends the command file.
_pm_leave() {
  local status=$?
  _pm_trace=''
  _pm_suspend_trace
  _pm_finish "$status"
  _pm_arm
  return "$status"
}

_pm_finish() {
  set +e
  [[ -z $_pm_ended ]] || return 0
  _pm_ended=1
  _pm_mark "end;$1"
  [[ -z $_pm_open ]] || builtin printf '%s %s\n' "$_pm_serial" "$1" 1<>"$_pm_dir/status"
  _pm_open=''
  [[ -z ${_pm_following-} ]] || unset -f trap
  unset _pm_following _pm_text
  [[ ! -e $_pm_dir/unread ]] || /bin/sh "$_pm_dir/drain" "$_pm_osc"
}

# Runs first at each prompt, and hands the status on.
_pm_end() {
  local status=$?
  _pm_finish "$status"
  _pm_arm
  return "$status"
}

# Under `set -e`, abandon the command as Ctrl-C would, which an interactive shell survives.
_pm_error() {
  builtin export -n _pm_status _pm_last
  if [[ $- == *e* && $BASHPID == "$$" ]]; then
    _pm_finish "$1"
    # bash 4.4 dies of the signal after this reset, so it is made only if there is a trap to clear.
    [[ -z $(builtin trap -p INT) ]] || builtin trap - INT
    builtin kill -INT $$
    # It also acts on the signal only in a loop.
    for _ in 1 2; do :; done
  fi
  return 0
}

# Puts our trap after whichever ERR trap is set now.
_pm_guard_errexit() {
  local current='' ours='{ _pm_error "$_pm_status"; } 2>/dev/null'
  local first='{ _pm_status=$? _pm_last=$_; } 2>/dev/null'
  # Their trap is for the command's failures, and not for those of our lines around it.
  local theirs='if { [[ $_pm_last != "$_pm" && $_pm_last != "${_pm_text-.}" ]]; } 2>/dev/null; then '
  theirs+='{ _pm_return "$_pm_status" && :; } 2>/dev/null'$'\n'
  # In place: truncating a file costs far more, and needs a free block.
  { builtin trap -p ERR && builtin printf '\0'; } 1<>"$_pm_dir/trap" || return 0
  IFS= builtin read -r -d '' current <"$_pm_dir/trap"
  [[ $current != *_pm_error* ]] || return 0
  builtin eval "set -- $current"
  # shellcheck disable=SC2064
  builtin trap "$first"$'\n'"${3:+$theirs$3$'\n'fi}"$'\n'"$ours" ERR
}

# For one command that sets an ERR trap of its own, which would otherwise replace ours.
_pm_follow_traps() {
  _pm_following=1
  builtin export -n _pm_following
  # shellcheck disable=SC2317
  # shellcheck disable=SC2064
  function trap {
    builtin trap "$@" || return
    { [[ $BASHPID != "$$" ]] || _pm_guard_errexit; } 2>/dev/null
  }
}

# What a person typed, which has just become the last entry in the history.
_pm_typed() {
  local text
  text=$(HISTTIMEFORMAT='' builtin history 1)
  text=${text#*[0-9][ *] } text=${text::2000} text=${text//$'\n'/%;%}
  builtin printf ';%s' "${text//[[:cntrl:]]/ }"
}

# Rc files replace PROMPT_COMMAND whenever they are sourced.
_pm_arm() {
  local first='{ _pm_end && :; } 2>/dev/null' last='{ _pm_prompt && :; } 2>/dev/null' hooks
  hooks=${PROMPT_COMMAND[*]-}
  if [[ $hooks != *"$first"* ]]; then
    builtin declare -g PROMPT_COMMAND="$first"$'\n'"${PROMPT_COMMAND-}" || _pm_readonly=1
    builtin export -n PROMPT_COMMAND
  fi
  if [[ -n ${_pm_readonly-} ]]; then
    _pm_prompt
  elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
    # shellcheck disable=SC2128,SC2178
    [[ $hooks == *"$last" ]] || PROMPT_COMMAND=${PROMPT_COMMAND//"$last"/:}$'\n'$last
  elif [[ $hooks != *"$last" ]]; then
    # As an element of its own, it outlasts a plain assignment to the variable.
    PROMPT_COMMAND+=("$last")
  fi
}

# Readline writes a prompt's last row apart from the others, and redraws it alone.
_pm_mark_last_row() {
  local last=${PS1##*\\n} above
  last=${last##*$'\n'} above=${PS1%"$last"}
  # A newline inside a substitution is no place for a mark.
  [[ -z $above || $above == *[\$\`]* && $last == *[\)\}\`]* ]] && return
  if [[ $above == *$'\n' ]]; then above=${above%?}; else above=${above%??}; fi
  PS1=$above$break'\n'$aside$last
}

# Runs last at each prompt, when the user's hooks have built theirs. The marks are references to
# unexported variables, so a printed or inherited PS1 holds none.
_pm_prompt() {
  local status=$? close='\[${_pm_osc}ready${_pm_bel}\]' more='\[${_pm_osc}more${_pm_bel}\]'
  local open='\[${_pm_open:+$(_pm_finish "$?")}${_pm_osc}prompt;$?${_pm_bel}\]'
  # Our own line stays out of the history, so only a person's costs this fork.
  local typed='${_pm_osc}typed${_pm_history[HISTCMD]-$(_pm_typed 2>/dev/null)}${_pm_bel}'
  local break='\[${_pm_osc}break${_pm_bel}\]' aside='\[${_pm_osc}aside${_pm_bel}\]'
  [[ -n ${_pm_readonly-} ]] || _pm_finish "$status"
  _pm_ended=''
  _pm_history=([HISTCMD]='')
  PS0=${PS0-} PS1=${PS1-} PS2=${PS2-}
  PS0=$typed${PS0//"$typed"/}
  [[ $PS2 == "$more"*"$close" ]] || PS2=${PS2//"$more"/} PS2=$more${PS2//"$close"/}$close
  if [[ $PS1 != "$open"*"$close" ]]; then
    PS1=${PS1//"$open"/} PS1=${PS1//"$close"/} PS1=${PS1//"$break"/} PS1=${PS1//"$aside"/}
    _pm_mark_last_row
    PS1=$open$PS1$close
  fi
  builtin export -n PS0 PS1 PS2 _pm_osc _pm_bel _pm_open
  builtin shopt -s promptvars
  builtin declare -gx HISTFILE="$_pm_dir/history"
  [[ ${HISTIGNORE-} == *_pm* ]] || builtin declare -g HISTIGNORE="${HISTIGNORE:+$HISTIGNORE:}*_pm?"
  set -E
  _pm_guard_errexit
  return "$status"
}

_pm_hello() {
  set -E
  [[ ${PROMPT_COMMAND-} != *PAIRMUX_HOOKS* ]] || unset PROMPT_COMMAND PAIRMUX_HOOKS
  # Unlike Ctrl-U alone, this rings no bell on an empty line.
  builtin bind -m emacs '"\C-]\C-u": kill-whole-line'
  builtin bind -m vi-insert '"\C-]\C-u": kill-whole-line'
  builtin bind -m vi-command '"\C-]\C-u": "S"'
  # These take each line of a paste for a command of its own, so a paste's code would be the first's.
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || builtin bind 'set enable-bracketed-paste off'
  _pm_mark "hello;bash;$$"
  _pm_end
  _pm_prompt
}

# shellcheck disable=SC1090
if [[ ${_pm_rc-} == user && -r ~/.bashrc ]]; then . ~/.bashrc; fi
{ _pm_hello; } 2>/dev/null
