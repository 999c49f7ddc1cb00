# shellcheck shell=bash disable=SC2016,SC2154,SC2119,SC2120,SC2064,SC2034
# pairmux's hooks for bash. The lines before these set _pm_nonce, _pm_dir and, when the user's rc is
# still to be loaded, _pm_rc. The other .bash files follow in the same script.
#
# They must work under any option. So everything is defined before the rc runs, where its aliases
# can't reach in. Text that is parsed later puts a backslash before each command. No argument looks
# like an assignment, which `set -k` would take for one. Locals too have our prefix, since a
# read-only variable of the user's can't be shadowed.

_pm_osc=$'\e]7771;'"$_pm_nonce;" _pm_bel=$'\a'
_pm_serial='' _pm_open='' _pm_ended='' _pm_job='' _pm_history=()
_pm_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
_pm_tty=/dev/tty
{ [[ -t 3 ]]; } 2>/dev/null 3>/dev/tty || _pm_tty=$(command -p tty)
_pm_first='{ \_pm_end "$?" "$_" "${PIPESTATUS[@]}" && \:; } >/dev/null 2>&1'
_pm_last='{ \_pm_prompt && \:; } >/dev/null 2>&1'
unset PAIRMUX_STARTING
# A listing of variables from another terminal would send our marks astray.
readonly _pm_nonce _pm_dir _pm_osc _pm_tty

_pm_mark() { builtin printf '%s%s\a' "$_pm_osc" "$1" >|"$_pm_tty"; }
_pm_return() { return "$1"; }

# Under `set -a` our variables would reach the user's programs.
_pm_unexport() {
  builtin export -n "${!_pm@}"
}

# Tells the recorder which jobs there are, so that it can tell the shell's news of them from output.
_pm_name_jobs() {
  # Before bash 5, even `${!-}` is an error under `set -u`.
  if [[ -o nounset ]]; then
    builtin set +u && _pm_name_jobs
    builtin set -u
  elif [[ $! != "$_pm_job" ]]; then _pm_list_jobs
  fi
}

_pm_list_jobs() {
  local _pm_list
  _pm_job=$!
  _pm_list=$(builtin jobs -lr) _pm_list=${_pm_list//$'\n'/%;%}
  _pm_mark "jobs;$_pm_job;${_pm_list//[[:cntrl:]]/ }"
}

# Ends whatever line the shell was given, ours or a person's. bash copies a function at each call,
# so here and below, what is seldom needed is a function of its own.
_pm_finish() {
  builtin set +e
  [[ -n $_pm_ended ]] || _pm_mark_end "$1"
}

_pm_mark_end() {
  _pm_ended=1
  _pm_name_jobs
  [[ -z $_pm_open ]] || _pm_close_command
  _pm_hooks_due=''
  _pm_has_only_our_hooks || { _pm_arm; _pm_has_only_our_hooks || _pm_hooks_due=hooks; }
  _pm_mark "end;$1;$_pm_hooks_due"
  [[ -z $_pm_open ]] || builtin printf '%s %s\n' "$_pm_serial" "$1" 1<>"$_pm_dir/status"
  _pm_open=''
  [[ ! -e $_pm_dir/unread ]] || /bin/sh "$_pm_dir/drain" "$_pm_osc" "$_pm_tty"
}

_pm_has_only_our_hooks() { [[ ${PROMPT_COMMAND[*]-} == "$_pm_first"?"$_pm_last" ]]; }

# Runs first at each prompt, and hands the status on.
_pm_end() {
  # Only Ctrl-C takes an open command to the prompt, and bash 3 gives that a 1.
  [[ -z $_pm_open || $1 != 1 ]] || ((_pm_version >= 400)) || builtin set -- 130 "$2" 130
  [[ -n $_pm_ended ]] || _pm_keep_result "$@"
  _pm_finish "$1"
  [[ -z $_pm_debug_trap ]] || _pm_resume_debug_trap
  return "$1"
}

# What a person typed, which has just become the last entry in the history.
_pm_typed() {
  local _pm_entry
  _pm_entry=$(HISTTIMEFORMAT='' builtin history 1)
  _pm_entry=${_pm_entry#*[0-9][ *] } _pm_entry=${_pm_entry::2000} _pm_entry=${_pm_entry//$'\n'/%;%}
  builtin printf ';%s' "${_pm_entry//[[:cntrl:]]/ }"
}

# Rc files replace PROMPT_COMMAND whenever they are sourced.
_pm_arm() {
  local _pm_hooks
  _pm_hooks=${PROMPT_COMMAND[*]-}
  if [[ $_pm_hooks != *"$_pm_first"* ]]; then
    builtin printf -v PROMPT_COMMAND %s "$_pm_first${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}" &&
      builtin export -n PROMPT_COMMAND
  fi
  if [[ ${PROMPT_COMMAND[*]-} != *"$_pm_first"* ]]; then
    # It is read-only, so the prompt has to be marked now.
    _pm_mark_prompts
  elif [[ $_pm_hooks == *"$_pm_last" ]]; then
    return 0
  elif ((_pm_version < 501)); then
    # shellcheck disable=SC2128,SC2178
    PROMPT_COMMAND=${PROMPT_COMMAND//"$_pm_last"/:}$'\n'$_pm_last
  else
    # As an element of its own, it outlasts a plain assignment to the variable.
    PROMPT_COMMAND=("${PROMPT_COMMAND[@]//"$_pm_last"/:}" "$_pm_last")
  fi
}

# Runs last at each prompt, when the user's hooks have built theirs.
_pm_prompt() {
  _pm_finish "$?"
  [[ -z ${_pm_hooks_due-} ]] || _pm_mark hooks-done
  _pm_hooks_due='' _pm_ended=''
  _pm_mark_prompts
}

# The marks are references to unexported variables, so a printed or inherited PS1 holds none.
# The subscript only makes PIPESTATUS an array, for the reason that startup.ts gives.
_pm_before='\[${_pm_none[PIPESTATUS[0]+=0]-}${_pm_open:+$(\_pm_finish "$?" 2>/dev/null)}${_pm_osc}prompt;$?${_pm_bel}\]'
_pm_after='\[${_pm_osc}ready${_pm_bel}\]' _pm_more='\[${_pm_osc}more${_pm_bel}\]'
# Our own line stays out of the history, so only a person's costs this fork.
_pm_accepted='${_pm_osc}typed${_pm_history[HISTCMD]-$(\_pm_typed 2>/dev/null)}${_pm_bel}'
# The variables that _pm_restore_settings sets, as it last left them.
_pm_settings=''

_pm_mark_prompts() {
  _pm_history=([HISTCMD]='')
  [[ "${PS0-} ${PS1-} ${PS2-} ${HISTFILE-} ${HISTIGNORE-} ${TMOUT-}" == "$_pm_settings" ]] ||
    _pm_restore_settings
  builtin export -n PS0 PS1 PS2
  builtin export HISTFILE
  builtin shopt -s promptvars
  [[ -z ${_pm_notifies-} ]] || builtin set +b
  _pm_notifies=''
  # ble.sh would print these as lines of their own, before its prompt.
  [[ -z ${BLE_VERSION-} ]] ||
    bleopt_exec_errexit_mark='' bleopt_exec_elapsed_mark='' bleopt_prompt_eol_mark=''
  [[ ! -o allexport ]] || _pm_unexport
}

_pm_restore_settings() {
  PS0=${PS0-} PS1=${PS1-} PS2=${PS2-}
  PS0=$_pm_accepted${PS0//"$_pm_accepted"/}
  [[ $PS2 == "$_pm_more"*"$_pm_after" ]] || PS2=${PS2//"$_pm_more"/} PS2=$_pm_more${PS2//"$_pm_after"/}$_pm_after
  if [[ $PS1 != "$_pm_before"*"$_pm_after" ]]; then
    PS1=${PS1//"$_pm_before"/} PS1=${PS1//"$_pm_after"/}
    _pm_mark_last_row
    PS1=$_pm_before$PS1$_pm_after
  fi
  builtin printf -v HISTFILE %s "$_pm_dir/history"
  [[ ${HISTIGNORE-} == *_pm* ]] || builtin printf -v HISTIGNORE %s "${HISTIGNORE:+$HISTIGNORE:}*_pm_begin*"
  # An idle shell would exit. Commands get the value back, for `read`.
  [[ ${TMOUT:-0} == 0 ]] || { _pm_timeout=$TMOUT && builtin printf -v TMOUT 0; }
  _pm_settings="$PS0 $PS1 $PS2 ${HISTFILE-} ${HISTIGNORE-} ${TMOUT-}"
}

# Readline writes a prompt's last row apart from the others, and redraws it alone.
_pm_mark_last_row() {
  local _pm_break _pm_aside _pm_row _pm_above
  _pm_break='\[${_pm_osc}break${_pm_bel}\]' _pm_aside='\[${_pm_osc}aside${_pm_bel}\]'
  PS1=${PS1//"$_pm_break"/} PS1=${PS1//"$_pm_aside"/}
  _pm_row=${PS1##*\\n} _pm_row=${_pm_row##*$'\n'} _pm_above=${PS1%"$_pm_row"}
  # A newline inside a substitution is no place for a mark.
  [[ -z $_pm_above || $_pm_above == *[\$\`]* && $_pm_row == *[\)\}\`]* ]] && return
  if [[ $_pm_above == *$'\n' ]]; then _pm_above=${_pm_above%?}; else _pm_above=${_pm_above%??}; fi
  PS1=$_pm_above$_pm_break'\n'$_pm_aside$_pm_row
}

_pm_hello() {
  [[ ${PROMPT_COMMAND-} != *PAIRMUX_HOOKS* ]] || builtin unset PROMPT_COMMAND PAIRMUX_HOOKS
  builtin export -n PIPESTATUS
  # Our line starts with Ctrl-U, whose usual binding rings the bell on an empty line. At each prompt
  # readline puts that binding back, unless the key is a macro.
  local _pm_keymap
  for _pm_keymap in emacs vi-insert; do
    builtin bind -m "$_pm_keymap" '"\e[7771~": kill-whole-line'
    builtin bind -m "$_pm_keymap" '"\C-u": "\e[7771~"'
  done
  builtin bind -m vi-command '"\C-u": "S"'
  # These take each line of a paste for a command of its own, so a paste's code would be the first's.
  ((_pm_version >= 501)) || builtin bind 'set enable-bracketed-paste off'
  # PS0, which marks a person's command, came with bash 4.4.
  if ((_pm_version >= 404)); then _pm_mark "hello;bash;$$"; else _pm_mark "hello;old-bash;$$"; fi
  _pm_end 0 '' 0
  _pm_prompt
}
