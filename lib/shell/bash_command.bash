# shellcheck shell=bash disable=SC2016,SC2154,SC2064,SC2034,SC2317,SC1091
# Runs the command file as bash would run a script.
#
# A plain `eval` goes on to the next line after a failed `${x:?}`, and one pair of braces would keep
# an alias from reaching the next line. So each top-level command gets an `eval` of its own, which
# ends by putting the next one in $_pm_next. One that is cut short leaves $_pm_stop there.

_pm='' _pm_copy=_pm_lines _pm_next='' _pm_text='' _pm_options='' _pm_debug_trap=''
_pm_status=0 _pm_word='' _pm_pipe=(0)
_pm_stop='{ \_pm_leave "$?"; } >/dev/null 2>&1'
# A function would see neither trap. The user's DEBUG trap is off until their next command.
_pm_advance='\builtin trap -p DEBUG ERR >&9; \builtin trap - DEBUG; \_pm_step; } '
_pm_advance+='>/dev/null 2>&1 9<>"$_pm_dir/trap"'

# The first half of the line that `run` types. The second half evaluates $_pm.
_pm_begin() {
  _pm_suspend_options
  _pm=''
  builtin . "$_pm_dir/command"
  [[ -n $_pm_open ]] || return 0
  _pm_act_as_script
  _pm_at=0 _pm_line=1 _pm_code=0 _pm_next="{ $_pm_advance" _pm_copy=_pm_lines_$$_$_pm_serial
  [[ -z ${_pm_lines[1]+set} ]] || builtin eval "$_pm_copy"'=("${_pm_lines[@]}")'
  # Not a loop, which a stray `break` would leave. The subscript only sets $LINENO.
  builtin printf -v _pm '\\builtin eval "$_pm_next" ${_pm_none[LINENO=_pm_line]-}%.0s\n' \
    "${_pm_lines[@]}" '' ''
  # bash 3 goes on after a program that Ctrl-C has ended, except in a loop.
  ((_pm_version >= 400)) || _pm="for _pm_once in 1; do $_pm done; "
  # The command is still open here only if some text of ours could not be parsed.
  _pm+='{ \_pm_end "$((_pm_open ? 2 : _pm_status))" "$_pm_word" 2 && \:; } >/dev/null 2>&1'
}

# Called by the command file. It says "started" before it looks whether the file was withdrawn,
# and the recorder withdraws before it looks at this, so the two can't disagree.
_pm_take() {
  [[ $1 != "$_pm_serial" ]] || return 1
  _pm_serial=$1
  builtin printf '%s started\n' "$1" 1<>"$_pm_dir/status"
  [[ -s $_pm_dir/command ]] || return 1
  _pm_open=1 _pm_ended='' _pm_caption=$3
  [[ $2 == "$_pm_status" ]] || _pm_keep_result "$2" "$_pm_word" "$2"
}

# Turns off what only an interactive shell does, until _pm_close_command.
_pm_act_as_script() {
  ! builtin shopt -q autocd || _pm_pause autocd
  ! builtin shopt -q cdspell || _pm_pause cdspell
  builtin shopt -s interactive_comments
  [[ -z ${_pm_timeout-} ]] || TMOUT=$_pm_timeout _pm_timeout=''
  # With this, bash ends its news of a job with a carriage return, by which the recorder knows it.
  [[ -o notify ]] || { builtin set -b && _pm_notifies=1; }
  # Our ERR trap has to see failures inside functions too.
  builtin set -E
  # From a sourced file, `exit` doesn't announce itself, nor wait for stopped jobs.
  [[ -o posix ]] || builtin declare -F exit || {
    _pm_wrapped+=(exit)
    function exit { { builtin . "$_pm_dir/quiet_exit"; builtin exit "$@"; } 217>&2 2>/dev/null; }
  }
}

# No later mark will name a job that has just started. The status is kept for a bare `exit`.
_pm_before_exit() {
  ((BASH_SUBSHELL)) || _pm_name_jobs
  return "$1"
}

_pm_pause() { builtin shopt -u "$1" && _pm_paused+=("$1"); }

_pm_close_command() {
  _pm_suspend_options
  _pm_next='' _pm_options=${_pm_options//e/}
  [[ -z ${_pm_paused-} ]] || builtin shopt -s "${_pm_paused[@]}"
  [[ -z ${_pm_wrapped-} ]] || builtin unset -f "${_pm_wrapped[@]}"
  builtin unset -v "$_pm_copy"
  _pm_paused=() _pm_wrapped=() _pm_lines=() _pm_text=''
  _pm_report_ended_jobs
}

# Once `jobs` has shown the running ones, only those that have ended are new to it.
_pm_report_ended_jobs() {
  [[ -z $_pm_job ]] || { builtin jobs -r >/dev/null && builtin jobs -n; } >|"$_pm_tty"
}

# Remembers $?, $_ and PIPESTATUS for the next top-level command.
_pm_keep_result() {
  _pm_status=$1 _pm_word=$2
  builtin shift 2
  _pm_pipe=("$@")
}

# These are on only while the user's text runs, so that they never act on ours.
_pm_suspend_options() {
  [[ $- == *[xve]* ]] || return 0
  [[ ! -o xtrace ]] || { builtin set +x && _pm_options+=x; }
  [[ ! -o verbose ]] || { builtin set +v && _pm_options+=v; }
  [[ ! -o errexit ]] || { builtin set +e && _pm_options+=${_pm_open:+e}; }
}

_pm_resume_debug_trap() {
  builtin trap -- "$_pm_debug_trap" DEBUG
  _pm_debug_trap=''
}

# Runs just before each top-level command, and gives it the last one's $?.
_pm_enter() {
  _pm_next=$_pm_stop
  builtin set -- "$_pm_options" "$_pm_debug_trap"
  _pm_options='' _pm_debug_trap=''
  [[ ! -o allexport ]] || _pm_unexport
  [[ -z $2 ]] || builtin trap -- "$2" DEBUG
  [[ -z $1 ]] || builtin set "-$1"
  return "$_pm_status"
}

# Runs just after each one that was not cut short. It is told where in which command that was.
_pm_ran() {
  [[ $1 == "${_pm_copy-}:${_pm_at-}" ]] || _pm_find_place "$1"
  builtin shift
  _pm_suspend_options
  _pm_keep_result "$@"
  _pm_code=$1
}

# The command has loaded a listing of all variables, and with it our place in some earlier text.
_pm_find_place() {
  _pm_copy=${1%:*} _pm_at=${1#*:} _pm_open=1 _pm_ended='' _pm_lines=()
  _pm_serial=${_pm_copy##*_}
  [[ -z ${!_pm_copy+set} ]] || builtin eval '_pm_lines=("${'"$_pm_copy"'[@]}")'
}

_pm_leave() {
  [[ $1 == "$_pm_status" ]] || _pm_keep_result "$1" "$_pm_word" "$1"
  _pm_finish "$1"
}

# Puts the next top-level command in $_pm_next, or ends the command if there is none.
_pm_step() {
  _pm_read_traps
  [[ $_pm_code != 12[67] ]] || ! _pm_exec_has_failed || _pm_at=${#_pm_lines[@]}
  if [[ -n $_pm_caption ]]; then
    # News of jobs that is due now is no part of this command's output.
    _pm_report_ended_jobs
    _pm_mark "caption$_pm_bel$_pm_caption${_pm_osc}start;$_pm_serial"
    _pm_caption=''
  fi
  _pm_from=$_pm_at _pm_line=$((_pm_at + 1))
  while [[ ${_pm_lines[_pm_at]+set} ]] && _pm_is_comment; do _pm_at=$((_pm_at + 1)); done
  if [[ ${_pm_lines[_pm_at]+set} ]]; then _pm_prepare_next; else _pm_leave "$_pm_code"; fi
  return 0
}

_pm_prepare_next() {
  local _pm_count _pm_body
  # News of a job that ends meanwhile must reach the recorder, which would go on expecting it.
  _pm_name_jobs 2>|"$_pm_tty"
  _pm_count=1
  # Measuring costs a fork. A line that parses alone needs none, unless a backslash continues it.
  [[ ${_pm_lines[_pm_at]} != *\\ ]] && _pm_is_whole "${_pm_lines[_pm_at]}" ||
    _pm_count=$(_pm_measure)
  case $_pm_count in
    # In a subshell, since after some syntax errors `eval` would run the lines that follow.
    '') _pm_at=${#_pm_lines[@]} _pm_body='( \builtin eval "$_pm_text" ) || { \_pm_return 2 && \:; } 2>/dev/null' ;;
    unclosed) _pm_at=${#_pm_lines[@]} _pm_body='\builtin eval "$_pm_text"' ;;
    *) _pm_at=$((_pm_at + _pm_count)) _pm_body='' ;;
  esac
  _pm_slice "$_pm_from" "$((_pm_at - _pm_from))"
  [[ $_pm_text != *ERR* ]] || _pm_follow_traps
  [[ -z ${_pm_spared-} ]] || { builtin set -E && _pm_spared=''; }
  [[ $_pm_text != *\)* ]] || _pm_spare_subshells
  _pm_spell_pipe "${_pm_pipe[@]}"
  _pm_next=''
  [[ $_pm_options != *v* ]] || _pm_next='\builtin printf %s "$_pm_text" >&2; '
  _pm_next+='{ \_pm_enter "$_pm_word" && \: "$_"; } >/dev/null 2>&1; '
  _pm_next+="{ ${_pm_body:-$_pm_text}"$'\n'"} 9>&\"\$((${_pm_sums}9))\"; "
  _pm_next+="{ \\_pm_ran $_pm_copy:$_pm_at"' "$?" "$_" "${PIPESTATUS[@]}"; '$_pm_advance
}

# Only an expansion can set PIPESTATUS. So these sums go where a descriptor is copied onto itself.
_pm_spell_pipe() {
  local _pm_index
  _pm_sums=''
  for ((_pm_index = 0; $#; _pm_index++)); do
    _pm_sums+="PIPESTATUS[$_pm_index]=$1,"
    builtin shift
  done
}

# Puts so many lines, from an index on, in $_pm_text.
_pm_slice() {
  builtin printf -v _pm_text '%s\n' "${_pm_lines[@]:$1:$2}"
  ((_pm_version >= 400)) || _pm_slice_by_rows "$@"
}

# bash 3 joins the lines of a slice, unless IFS has a space.
_pm_slice_by_rows() {
  local _pm_row
  _pm_text=''
  for ((_pm_row = $1; _pm_row < $1 + $2 && _pm_row < ${#_pm_lines[@]}; _pm_row++)); do
    _pm_text+=${_pm_lines[_pm_row]}$'\n'
  done
}

_pm_is_comment() {
  builtin set -- "${_pm_lines[_pm_at]}" "${_pm_lines[_pm_at]::200}"
  [[ $1 != *[![:blank:]]* || $2 == *'#'* && ${2%%#*} != *[![:blank:]]* ]]
}

# bash parses a whole top-level command before it runs any of it, so these two run nothing.
_pm_is_whole() {
  builtin eval '\builtin return 0; { case x in x) '"$1"$'\n;; esac; }'
  _pm_reset_parser
}

# Sets $_pm_reached to the line at which the text's first top-level command ends.
_pm_parse_first() {
  builtin eval '{ \builtin return 0; } 9>&"$((_pm_reached = LINENO, 9))"; '"$1"
  _pm_reset_parser
}

# An error inside `[[` leaves bash 5.2 blind to keywords until the next error. This always fails,
# which in bash 3 the `eval` alone doesn't.
_pm_reset_parser() {
  builtin eval ')'
  return 1
}

# Prints how many lines the next top-level command has, or nothing if it has a syntax error.
_pm_measure() {
  _pm_parse_first :
  _pm_base=$_pm_reached
  _pm_parse_first $'{\n:\n}'
  ((_pm_reached > _pm_base)) || { _pm_measure_by_trial && return; }
  for _pm_most in 200 "${#_pm_lines[@]}"; do
    _pm_count=''
    _pm_slice "$_pm_at" "$_pm_most"
    _pm_parse_first "$_pm_text" || continue
    _pm_count=$((_pm_reached - _pm_base + 1))
    _pm_slice "$_pm_at" "$_pm_count"
    ! _pm_is_whole "${_pm_text%?}" || break
    # A here-document that runs to the end of the text.
    _pm_count=unclosed
  done
  builtin printf %s "$_pm_count"
}

# For when LINENO has been unset, as ble.sh does. The cost is quadratic, and so has a bound.
_pm_measure_by_trial() {
  for ((_pm_count = 1; _pm_count <= 500 && _pm_at + _pm_count <= ${#_pm_lines[@]}; _pm_count++)); do
    _pm_slice "$_pm_at" "$_pm_count"
    [[ ${_pm_text%?} == *\\ ]] || ! _pm_is_whole "${_pm_text%?}" || { builtin printf %s "$_pm_count" && return; }
  done
  builtin printf unclosed
}
