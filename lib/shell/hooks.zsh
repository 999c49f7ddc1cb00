# pairmux's hooks for zsh. The lines before these set _pm_nonce, _pm_dir and, when the user's rc
# files are still to be loaded, _pm_rc. Everything is defined before they run, so that their aliases
# can't reach in.
#
# They must work under any option and trap. So a function either has its own options, or changes the
# user's and holds nothing that depends on them. Each way in is on the left of `&&`, where a failure
# fires no ERR trap, and discards its output, which a DEBUG trap could print to.

_pm_osc=$'\e]7771;'"$_pm_nonce;"
_pm_serial= _pm_open= _pm_ended= _pm_trace= _pm_hooks_due= _pm_timeout= _pm_job=$!
_pm_text= _pm_word= _pm_code=0 _pm_pipe=() _pm_paused=()
_pm_tty=/dev/tty
{ [[ -t 3 ]] 3>/dev/tty } 2>/dev/null || _pm_tty=$TTY
unset PAIRMUX_STARTING

# Notes $?, $_ and $pipestatus. A plain command would be traced, and a redirection would clear $_.
_pm_capture='function _pm_nothing${${_pm_now::=$?:${(j: :)pipestatus[@]}:$_}:+} { :; }'

_pm_mark() { builtin printf '%s%s\a' "$_pm_osc" "$1" >|"$_pm_tty" }
_pm_return() { return $1 }

# What `run` types is the name of an alias, and its key makes that the command's text. So the text
# runs at the shell's top level, where its first job is job 1, and with no history expansion.
_pm_submit() {
  _pm_load >/dev/null 2>&1 || return 0
  builtin alias _pm_run="$_pm_text"
  BUFFER=' _pm_run'
  zle .accept-line
}

# With no line editor or no aliases, the same keys or name come here.
_pm_fallback='{ \_pm_load && \:; } 2>/dev/null; \builtin eval "$_pm_text"'
function _pm_run { builtin eval "$_pm_text" }

_pm_load() {
  _pm_text=
  builtin setopt no_local_options interactive_comments
  builtin . "$_pm_dir/command"
  [[ -n $_pm_text ]]
}

# Called by the command file, with its serial, the last code, the caption and the command.
_pm_offer() {
  _pm_caption=$3 _pm_script=$4
  # zsh parses an alias whole, and on its stack. A file is run up to its syntax error, if it has one.
  if { _pm_parses "$4" && _pm_suits_alias "$4" } 2>/dev/null; then
    _pm_wrap_command "$1" "$2" "$4"
  else
    _pm_wrap_command "$1" "$2" '\builtin . <(\builtin print -r -- "$_pm_script"); '\
'{ \_pm_return $(( $? == 126 ? 1 : $? )) && \:; } 2>/dev/null'
  fi
}

# `eval` parses all of its text before it runs any. With SHORT_LOOPS, a bare `if` would pass.
_pm_parses() {
  builtin setopt local_options no_short_loops
  builtin eval $'\\return 0; { foreach x in x; :\n'"$1"$'\n\nend; }'
}

# Our own text follows the command's, and a last `&&` would take that for its other half. An alias
# that the command defines can reach its later lines only if they are parsed later.
_pm_suits_alias() {
  emulate -L zsh
  (( ${#${(f)1}} < 10000 )) || return 1
  [[ $1 == *('&&'|'||'|alias)* ]] || return 0
  local -a words=(${(Z:Cn:)1})
  [[ $words[-1] != ('&&'|'||') && ($1 != *$'\n'?* || $words[(Ie)alias] == 0) ]]
}

_pm_wrap_command() {
  emulate -L zsh
  local restore="\\_pm_return $2 \"\$_pm_word\" && \\: \"\$_pm_word\""
  [[ $2 == $_pm_code ]] && (( $#_pm_pipe > 1 && ! $2 )) && restore+="; pipestatus=($_pm_pipe)"
  # With no command in the text, the status would stay as it was.
  (( $2 )) && [[ -z ${${(Z:Cn:)3}:#;} ]] && restore='\:'
  # zsh puts tracing back as it was when a function returns, so that can't be done in one.
  _pm_text="{ \\_pm_begin $1 || \\return 0; \\_pm_act_as_script; \\builtin set +xv"
  _pm_text+=" \${_pm_trace:+-\$_pm_trace}; $restore; } >/dev/null 2>&1; $3"$'\n\n'
  _pm_text+=$_pm_capture'; { \_pm_keep_result "$-"; \builtin set +exv;'
  _pm_text+=' \_pm_finish "$_pm_code" && \_pm_return "$_pm_code" && \:; }'
  _pm_text+=' >/dev/null 2>&1'
}

# It says "started" before it looks whether the file was withdrawn, and the recorder withdraws
# before it looks at this, so the two can't disagree.
_pm_begin() {
  [[ $- != *[xv]* ]] || _pm_trace=${-//[^xv]/}
  emulate -L zsh
  [[ $1 != $_pm_serial ]] || return 1
  _pm_serial=$1
  builtin printf '%s started\n' $1 1<>$_pm_dir/status
  [[ -s $_pm_dir/command ]] || return 1
  _pm_open=1 _pm_ended=
  # If anything but Ctrl-C cuts it short, only _pm_end can tell its code.
  _pm_set_eol_mark '%(130?.line-end;%?.)' '%(130?.shown.)'
  _pm_collect_jobs
  _pm_mark "caption"$'\a'"$_pm_caption${_pm_osc}start;$1"
}

# Turns off what only an interactive shell does, until _pm_finish.
_pm_act_as_script() {
  builtin setopt no_local_options
  [[ ! -o auto_cd ]] || { builtin unsetopt auto_cd; _pm_paused+=(auto_cd) }
  # With the last two, news of a job comes at once and has its pid, by which the recorder knows it.
  local _pm_name
  for _pm_name in rm_star_silent pushd_silent cd_silent long_list_jobs notify; do
    [[ -o $_pm_name ]] || { builtin setopt "$_pm_name" && _pm_paused=("no_$_pm_name" "${_pm_paused[@]}") }
  done
  [[ -z $_pm_timeout ]] || TMOUT=$_pm_timeout _pm_timeout=
  builtin typeset -gH +x -m '_pm_*'
  [[ $_pm_script != *\&* ]] || _pm_spare_subshells
}

# A subshell that inherits our traps doesn't become its last program, which `kill $!` would then miss.
# They only let the shell outlive `set -e`, so a command that may start one as a job goes without
# them, unless it may also turn that on.
_pm_spare_subshells() {
  emulate -L zsh
  builtin unsetopt local_traps
  local words=" ${(j: :)${(Z:C:)_pm_script}} "
  [[ $words == *' '[\)\}]' '(|[0-9\<\>\&]*' ')\&(|[\|!])' '* ]] || return 0
  [[ $words != *' '(set|setopt|source)' '* && $words != (|*[\;\&\|])' . '* ]] || return 0
  [[ $functions[TRAPZERR] != *_pm_* ]] || builtin unfunction TRAPZERR
  [[ $functions[TRAPINT] != *_pm_* ]] || builtin unfunction TRAPINT
}

_pm_keep_result() {
  emulate -L zsh
  [[ -z $_pm_ended ]] || return 0
  _pm_code=${_pm_now%%:*} _pm_word=${_pm_now#*:*:} _pm_pipe=(${(s: :)${${_pm_now#*:}%%:*}})
  [[ -z $_pm_open ]] || _pm_trace=${1//[^xv]/}
}

# A command of ours has come to the prompt unfinished. An error does that and leaves the last
# status, where a script would exit with 1. So do Ctrl-C, Ctrl-\ and `return`, whose status stands.
_pm_note_cut_short() {
  emulate -L zsh
  [[ -n $_pm_open ]] || return 0
  _pm_mark shown
  [[ $_pm_code == 13[01] || $_pm_word == ($_pm_code|return) ]] || _pm_code=1
}

# Ends whatever line the shell was given, ours or a person's.
_pm_finish() {
  builtin setopt no_local_options no_err_exit "${_pm_paused[@]}"
  _pm_paused=()
  _pm_report_end "$1"
}

_pm_report_end() {
  emulate -L zsh
  [[ -z $_pm_ended ]] || return 0
  _pm_ended=1
  _pm_set_eol_mark
  _pm_collect_jobs
  _pm_arm
  _pm_hooks_due=
  (( $#precmd_functions + $+functions[precmd] > 2 )) && _pm_hooks_due=hooks
  _pm_mark "end;$1;$_pm_hooks_due"
  [[ -z $_pm_open ]] || builtin printf '%s %s\n' $_pm_serial $1 1<>$_pm_dir/status
  _pm_open= _pm_text= _pm_script=
  builtin unalias _pm_run
  [[ ! -e $_pm_dir/unread ]] || /bin/sh $_pm_dir/drain $_pm_osc $_pm_tty
  return 0
}

# No later mark will name a job that has just started.
_pm_before_exit() {
  { (( ZSH_SUBSHELL )) || [[ $! == "$_pm_job" ]] || _pm_mark "jobs;$!;" } >/dev/null 2>&1
}

# Names the jobs to the recorder. Those that have ended are then gone, so zsh has no news of them.
_pm_collect_jobs() {
  [[ $#jobstates != 0 || $! != $_pm_job ]] || return 0
  _pm_job=$!
  # Or `jobs` would first print that news to the tty.
  setopt local_options long_list_jobs notify
  builtin jobs -l >|$_pm_dir/jobs
  _pm_mark "jobs;$_pm_job;${${"$(<$_pm_dir/jobs)"//$'\n'/%;%}//[[:cntrl:]]/ }"
}

# These three are zsh's hooks: first and last at each prompt, and first for each line.
_pm_end() {
  function _pm_nothing${${_pm_now::=$?:${(j: :)pipestatus[@]}:$_}:+} { : }
  {
    _pm_keep_result "$-"
    _pm_note_cut_short
    builtin setopt no_local_options
    _pm_finish "$_pm_code" && :
  } >/dev/null 2>&1
}
_pm_prompt() { { builtin setopt no_local_options no_local_traps; _pm_prepare_prompt && : } >/dev/null 2>&1 }
_pm_typed() { { _pm_report_line "$1" && : } >/dev/null 2>&1 }

_pm_report_line() {
  emulate -L zsh
  _pm_ended=
  _pm_arm
  [[ $1 != (|\ )_pm_run && $1 != $'\x1d' ]] || return 0
  local text=${1[1,2000]}
  _pm_mark "typed;${${text//$'\n'/%;%}//[[:cntrl:]]/ }"
}

# Rc files replace the hook lists whenever they are sourced, and prompt themes reorder them.
_pm_arm() {
  precmd_functions=(_pm_end ${precmd_functions:#_pm_*} _pm_prompt)
  preexec_functions=(_pm_typed ${preexec_functions:#_pm_*})
}

# The user's hooks have built their prompt by now.
_pm_prepare_prompt() {
  builtin setopt no_local_options no_local_traps prompt_percent
  _pm_mark_prompts
  builtin trap >|"$_pm_dir/trap"
  _pm_traps=$(<"$_pm_dir/trap")$'\n'
  # Under `set -e`, abandon the command as Ctrl-C would. Without TRAPINT, that ends the shell.
  [[ $_pm_traps == *(' 'ZERR$'\n'|' 'ERR$'\n'|TRAPZERR|TRAPERR)* ]] || TRAPZERR() {
    { local code=$?; builtin setopt no_local_options; _pm_abandon "$code" } >/dev/null 2>&1
  }
  [[ $_pm_traps == *(' 'INT$'\n'|TRAPINT)* ]] || TRAPINT() {
    { builtin setopt no_local_options no_err_exit; : _pm_ours; return 130 } 2>/dev/null
  }
}

_pm_abandon() {
  builtin setopt no_local_options
  [[ -o err_exit && $ZSH_SUBSHELL == 0 ]] || return 0
  _pm_now=$1:$1:
  _pm_keep_result "$-"
  _pm_finish "$1"
  builtin kill -INT "$$"
}

_pm_mark_prompts() {
  emulate -L zsh
  [[ -z $_pm_hooks_due ]] || _pm_mark hooks-done
  _pm_ended= _pm_hooks_due=
  _pm_wrap PS1 'prompt;%?' ready
  _pm_wrap PS2 more ready
  # Each pair is one prompt, but only the name that it was set under counts as set.
  local name
  for name in RPS1 RPROMPT RPS2 RPROMPT2; do
    [[ -z ${(P)name} ]] || _pm_wrap $name aside shown
  done
  _pm_set_eol_mark
  # With no values in a listing, to load one from another terminal can't send our marks astray.
  typeset -gH +x -m '_pm_*'
  typeset -gx HISTFILE=$_pm_dir/history SAVEHIST=0
  # An idle shell would exit. Commands get the value back.
  [[ ${TMOUT:-0} == 0 || ${(t)TMOUT} == *readonly* ]] || _pm_timeout=$TMOUT TMOUT=0
  alias $'\x1d'=$_pm_fallback
  if [[ -o zle ]]; then
    zle -N _pm_submit
    bindkey -M main '^]^J' _pm_submit
    bindkey -M vicmd '^]^J' _pm_submit
  fi
}

# zsh prints this before any hook runs, so a person's command's output ends here.
_pm_set_eol_mark() {
  PROMPT_EOL_MARK="%{$_pm_osc${1-line-end;%?}"$'\a'"${_pm_osc}aside"$'\a%}%B%S%#%s%b%{'"$_pm_osc${2-shown}"$'\a%}'
  typeset -g +x PROMPT_EOL_MARK
}

_pm_wrap() {
  setopt extended_glob
  local text=${(P)1}
  text=${text//\%\{${_pm_osc}[^$'\a']#$'\a'\%\}/}
  typeset -g +x "$1=%{$_pm_osc$2"$'\a%}'"$text%{$_pm_osc$3"$'\a%}'
}

_pm_keep_out_of_history() { ! [[ $1 == ' _pm_run'* ]] }

if [[ -n ${_pm_rc-} ]]; then
  if (( ${+PAIRMUX_ZDOTDIR} )); then ZDOTDIR=$PAIRMUX_ZDOTDIR; else unset ZDOTDIR; fi
  unset PAIRMUX_ZDOTDIR
  # This file is read as .zshenv. It loads the rest itself, to be sure of hooking after them.
  if [[ $_pm_rc == user ]]; then
    [[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || . "${ZDOTDIR:-$HOME}/.zshenv"
    if [[ -n $_pm_login ]]; then
      if [[ -o global_rcs ]]; then
        if [[ -r /etc/zsh/zprofile ]]; then . /etc/zsh/zprofile; elif [[ -r /etc/zprofile ]]; then . /etc/zprofile; fi
      fi
      [[ ! -r ${ZDOTDIR:-$HOME}/.zprofile ]] || . "${ZDOTDIR:-$HOME}/.zprofile"
      PATH=$_pm_path_first$PATH
    fi
    if [[ -o global_rcs ]]; then
      if [[ -r /etc/zsh/zshrc ]]; then . /etc/zsh/zshrc; elif [[ -r /etc/zshrc ]]; then . /etc/zshrc; fi
    fi
    [[ ! -r ${ZDOTDIR:-$HOME}/.zshrc ]] || . "${ZDOTDIR:-$HOME}/.zshrc"
    if [[ -n $_pm_login ]]; then
      if [[ -o global_rcs ]]; then
        if [[ -r /etc/zsh/zlogin ]]; then . /etc/zsh/zlogin; elif [[ -r /etc/zlogin ]]; then . /etc/zlogin; fi
      fi
      [[ ! -r ${ZDOTDIR:-$HOME}/.zlogin ]] || . "${ZDOTDIR:-$HOME}/.zlogin"
    fi
  fi
  \unsetopt rcs
fi
# Or `exit` would be ignored the first time, beside a background job.
\unsetopt check_jobs
# At the prompt, news of a job waits for the next line, as in bash.
\unsetopt notify
zshaddhistory_functions+=(_pm_keep_out_of_history)
zshexit_functions+=(_pm_before_exit)
\_pm_mark "hello;zsh;$$"
\_pm_end
\_pm_prompt
