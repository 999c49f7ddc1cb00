# shellcheck shell=bash disable=SC2016,SC2154
# pairmux's hooks for bash 4.4 and newer. The lines before these set _pm_nonce, _pm_dir and, when
# the user's rc is still to be loaded, _pm_rc. Everything is defined before that rc runs, so that
# its aliases can't reach in.

_pm=$_pm_dir/command
_pm_osc=$'\e]7771;'"$_pm_nonce;" _pm_bel=$'\a'
_pm_serial='' _pm_open='' _pm_ended='' _pm_trace=''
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
  _pm_open=1 _pm_ended='' _pm_trace=''
  if [[ $- == *x* ]]; then
    set +x
    _pm_trace='set -x; '
  fi
  {
    # For a person: the real command over our line, and news of jobs, which isn't its output.
    builtin printf '%saside\a\e[A\r\e[K$ %s\n' "$_pm_osc" "$2"
    builtin jobs -n
    builtin printf '%sshown\a%sstart;%s\a' "$_pm_osc" "$_pm_osc" "$1"
  } >/dev/tty
  return 0
}

_pm_finish() {
  set +e
  [[ -z $_pm_ended ]] || return 0
  _pm_ended=1
  _pm_mark "end;$1"
  [[ -z $_pm_open ]] || builtin printf '%s %s\n' "$_pm_serial" "$1" 1<>"$_pm_dir/status"
  _pm_open=''
  [[ ! -e $_pm_dir/unread ]] || /bin/sh "$_pm_dir/drain" "$_pm_osc"
}

# Runs after the command and first at each prompt, and hands the status on.
_pm_end() {
  local status=$?
  _pm_finish "$status"
  _pm_arm
  return "$status"
}

# Under `set -e`, abandon the command as Ctrl-C would, which an interactive shell survives.
_pm_error() {
  if [[ $- == *e* && $BASHPID == "$$" ]]; then
    _pm_finish "$1"
    trap - INT
    builtin kill -INT $$
  fi
  return 0
}

# Puts our trap after whichever ERR trap is set now.
_pm_guard_errexit() {
  local current='' ours='{ _pm_error "$_pm_status"; } 2>/dev/null'
  IFS= builtin read -r -d '' current <"$_pm_dir/trap"
  [[ $current != *_pm_error* ]] || return 0
  builtin eval "set -- $current"
  # shellcheck disable=SC2064
  trap '{ _pm_status=$?; _pm_return "$_pm_status" && :; } 2>/dev/null'$'\n'"${3-}"$'\n'"$ours" ERR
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

# Runs last at each prompt, when the user's hooks have built theirs. The marks are references to
# unexported variables, so a printed or inherited PS1 holds none.
_pm_prompt() {
  local status=$? close='\[${_pm_osc}ready${_pm_bel}\]' typed='${_pm_osc}typed${_pm_bel}'
  local open='\[${_pm_open:+$(_pm_finish $?)}${_pm_osc}prompt;$?${_pm_bel}\]'
  local more='\[${_pm_osc}more${_pm_bel}\]'
  [[ -n ${_pm_readonly-} ]] || _pm_finish "$status"
  _pm_ended=''
  PS0=${PS0-} PS1=${PS1-} PS2=${PS2-}
  PS0=${PS0//"$typed"/} PS1=${PS1//"$open"/} PS2=${PS2//"$more"/}
  PS0=$typed$PS0 PS1=$open${PS1//"$close"/}$close PS2=$more${PS2//"$close"/}$close
  builtin export -n PS0 PS1 PS2 _pm_osc _pm_bel _pm_open
  builtin shopt -s promptvars
  builtin declare -gx HISTFILE="$_pm_dir/history"
  [[ ${HISTIGNORE-} == *_pm* ]] || builtin declare -g HISTIGNORE="${HISTIGNORE:+$HISTIGNORE:}*_pm?"
  set -E
  trap -p ERR >|"$_pm_dir/trap" && _pm_guard_errexit
  return "$status"
}

_pm_hello() {
  set -E
  [[ ${PROMPT_COMMAND-} != *PAIRMUX_HOOKS* ]] || unset PROMPT_COMMAND PAIRMUX_HOOKS
  builtin bind -m vi-command '"\C-u": "S"'
  _pm_mark "hello;bash;$$"
  _pm_end
  _pm_prompt
}

# shellcheck disable=SC1090
if [[ ${_pm_rc-} == user && -r ~/.bashrc ]]; then . ~/.bashrc; fi
{ _pm_hello; } 2>/dev/null
