# pairmux's hooks for zsh. The lines before these set _pm_nonce, _pm_dir and, when the user's rc
# files are still to be loaded, _pm_rc. Everything is defined before they run, so that their aliases
# can't reach in.

_pm=$_pm_dir/command
_pm_osc=$'\e]7771;'"$_pm_nonce;"
_pm_serial= _pm_open= _pm_ended= _pm_trace= _pm_code=0 _pm_mapped=()
unset PAIRMUX_STARTING

_pm_mark() { builtin printf '%s%s\a' "$_pm_osc" "$1" >/dev/tty }
_pm_return() { return $1 }

# Called by the command file. It says "started" before it looks whether the file was withdrawn,
# and the recorder withdraws before it looks at this, so the two can't disagree.
_pm_begin() {
  [[ $1 != "$_pm_serial" ]] || return 1
  _pm_serial=$1
  builtin printf '%s started\n' "$1" 1<>"$_pm_dir/status"
  [[ -s $_pm ]] || return 1
  _pm_open=1 _pm_ended=
  [[ $- != *[xv]* ]] || _pm_trace="set -${-//[^xv]/}; "
  typeset -g +x _pm_serial _pm_open _pm_ended _pm_trace _pm_code
  builtin printf '%scaption\a%s%sstart;%s\a' "$_pm_osc" "$2" "$_pm_osc" "$1" >/dev/tty
}

# `set -x` and `set -v` are on only while a command runs, so that they never show our own lines.
_pm_suspend_trace() {
  _pm_code=$? _pm_trace=
  [[ $- != *[xv]* ]] || _pm_trace="set -${-//[^xv]/}; "
}

# The `.`, `if` and `eval` around a command hold three job numbers, so its first job is 4, and
# `kill %1` would succeed and do nothing. For one command, %1 to %3 mean the jobs that they displaced.
_pm_map_jobs() {
  emulate -L zsh
  local name
  for name in kill wait fg bg disown jobs; do
    (( ${+functions[$name]} )) && continue
    functions[$name]="_pm_with_jobs $name \"\$@\""
    _pm_mapped+=($name)
  done
}

_pm_with_jobs() {
  emulate -L zsh +o xtrace
  local word words=()
  for word; do
    if [[ $word == %[1-3] && -z ${jobstates[${word#%}]-} ]]; then
      if [[ -z ${jobstates[$(( ${word#%} + 3 ))]-} ]]; then
        builtin print -ru2 -- "$1: $word: no such job"
        return 1
      fi
      word=%$(( ${word#%} + 3 ))
    fi
    words+=("$word")
  done
  builtin "${words[@]}"
}

_pm_unmap_jobs() {
  emulate -L zsh
  local name
  for name in $_pm_mapped; do
    [[ ${functions[$name]-} != *_pm_with_jobs* ]] || builtin unfunction $name
  done
  _pm_mapped=()
}

# Ends the command file.
_pm_leave() {
  _pm_finish $_pm_code
  _pm_arm
  return $_pm_code
}

_pm_finish() {
  unsetopt err_exit
  [[ -z $_pm_ended ]] || return 0
  _pm_ended=1
  _pm_mark "end;$1"
  [[ -z $_pm_open ]] || builtin printf '%s %s\n' "$_pm_serial" "$1" 1<>"$_pm_dir/status"
  _pm_open=
  [[ -z ${_pm_mapped[*]-} ]] || _pm_unmap_jobs
  [[ ! -e $_pm_dir/unread ]] || /bin/sh "$_pm_dir/drain" "$_pm_osc"
  return 0
}

# Runs first at each prompt, and hands the status on.
_pm_end() {
  local code=$?
  _pm_finish $code
  _pm_arm
  return $code
}

_pm_typed() {
  _pm_ended=
  emulate -L zsh
  local text="${1[1,2000]}"
  [[ $text != $'\x1d' ]] || return 0
  _pm_mark "typed;${${text//$'\n'/%;%}//[[:cntrl:]]/ }"
}

# Rc files replace the hook lists whenever they are sourced.
_pm_arm() {
  emulate -L zsh
  precmd_functions=(_pm_end ${precmd_functions:#_pm_*} _pm_prompt)
  preexec_functions=(_pm_typed ${preexec_functions:#_pm_*})
}

# The keys that `run` types.
_pm_submit() {
  BUFFER=' \. "$_pm"'
  zle .accept-line
}

# Whether the user has a trap on this signal, which one of our functions would replace.
_pm_is_trapped() {
  (( ${+functions[TRAP$1]} )) && return 0
  builtin trap >|"$_pm_dir/trap"
  [[ $(<"$_pm_dir/trap")$'\n' == *" "(Z|)${1#Z}$'\n'* ]]
}

# Runs last at each prompt, when the user's hooks have built theirs.
_pm_prompt() {
  setopt prompt_percent
  _pm_ended=
  _pm_wrap PS1 'prompt;%?' ready
  _pm_wrap PS2 more ready
  [[ -z ${RPS1-} ]] || _pm_wrap RPS1 aside shown
  # zsh prints this before any hook runs, so the command's output ends here.
  PROMPT_EOL_MARK="%{${_pm_osc}end;%?"$'\a'"${_pm_osc}aside"$'\a%}%B%S%#%s%b%{'"${_pm_osc}shown"$'\a%}'
  typeset -g +x PROMPT_EOL_MARK
  typeset -gx HISTFILE=$_pm_dir/history SAVEHIST=0
  if [[ -o zle ]]; then
    zle -N _pm_submit
    bindkey -M main '^]^J' _pm_submit
    bindkey -M vicmd '^]^J' _pm_submit
  fi
  # Under `set -e`, abandon the command as Ctrl-C would. Without TRAPINT, that ends the shell.
  _pm_is_trapped ZERR || TRAPZERR() {
    { _pm_error } 2>/dev/null
  }
  _pm_is_trapped INT || TRAPINT() {
    { unsetopt err_exit; return 130 } 2>/dev/null
  }
}

_pm_error() {
  local code=$?
  if [[ -o err_exit && $ZSH_SUBSHELL == 0 ]]; then
    _pm_finish $code
    builtin kill -INT $$
  fi
}

_pm_wrap() {
  emulate -L zsh -o extended_glob -o no_all_export
  local text=${(P)1}
  text=${text//\%\{${_pm_osc}[^$'\a']#$'\a'\%\}/}
  typeset -g +x "$1=%{$_pm_osc$2"$'\a%}'"$text%{$_pm_osc$3"$'\a%}'
}

_pm_keep_out_of_history() { [[ $1 != *'. "$_pm"'* ]] }

if [[ -n ${_pm_rc-} ]]; then
  if (( ${+PAIRMUX_ZDOTDIR} )); then ZDOTDIR=$PAIRMUX_ZDOTDIR; else unset ZDOTDIR; fi
  unset PAIRMUX_ZDOTDIR
  # This file is read as .zshenv. It loads the rest itself, to be sure of hooking after them.
  if [[ $_pm_rc == user ]]; then
    [[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || . "${ZDOTDIR:-$HOME}/.zshenv"
    if [[ -o global_rcs ]]; then
      if [[ -r /etc/zsh/zshrc ]]; then . /etc/zsh/zshrc; elif [[ -r /etc/zshrc ]]; then . /etc/zshrc; fi
    fi
    [[ ! -r ${ZDOTDIR:-$HOME}/.zshrc ]] || . "${ZDOTDIR:-$HOME}/.zshrc"
  fi
  \unsetopt rcs
fi
# Or `exit` would be ignored the first time, beside a background job.
\unsetopt check_jobs
# News of a job waits for the next prompt, as in bash.
\unsetopt notify
zshaddhistory_functions+=(_pm_keep_out_of_history)
# With no line editor, those keys come as a command.
\alias $'\x1d''=\. "$_pm"'
_pm_mark "hello;zsh;$$"
_pm_end
_pm_prompt
