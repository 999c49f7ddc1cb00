# shellcheck shell=bash disable=SC2016,SC2154,SC2064,SC2034,SC2317
# Keeps `set -e` from ending the shell, with an ERR trap that runs after the user's own.

# `set -v` prints a trap's text as it runs, so this one ends in a mark that takes it back.
_pm_guard='{ \_pm_abandon "$?" "$_"; } >/dev/null 2>&1'
# bash 3 lets a trap's commands change PIPESTATUS. An empty `case` sets it back, and is no command.
((_pm_version >= 400)) ||
  _pm_guard='{ \_pm_abandon_in_3 "$?" "${PIPESTATUS[@]}" "$_"; case $((_pm_restored)) in esac; } >/dev/null 2>&1'
_pm_guard+=" #${_pm_osc}unprint;$((${#_pm_guard} + 2))$_pm_bel"

# Abandons the command as Ctrl-C would, which an interactive shell survives.
_pm_abandon() {
  [[ -o errexit || $1 == 12[67] && $BASH_COMMAND == exec\ * ]] || return 0
  [[ $BASH_SUBSHELL == 0 ]] || return 0
  # A failed `exec` ends a script too.
  [[ -o errexit ]] || { [[ -n $_pm_open ]] && ! builtin shopt -q execfail; } || return 0
  _pm_leave "$1"
  # bash 4.4 dies of the signal after this reset, so it is made only if there is a trap to clear.
  [[ -z $(builtin trap -p INT) ]] || builtin trap - INT
  builtin kill -INT $$
  # It also acts on the signal only in a loop.
  for _ in 1 2; do :; done
}

# The last argument is there only to become $_ again.
_pm_abandon_in_3() {
  local _pm_failed _pm_index
  _pm_failed=$1 _pm_restored=0
  builtin shift
  for ((_pm_index = 0; $# > 1; _pm_index++)); do
    _pm_restored+=",PIPESTATUS[$_pm_index]=$1"
    builtin shift
  done
  _pm_abandon "$_pm_failed"
}

# Before bash 5 a failed `exec` fires no trap, and clears them all.
_pm_exec_has_failed() {
  [[ -z $_pm_listing ]] && ((_pm_version < 500)) && ! builtin shopt -q execfail
}

# The user's trap is for their commands' failures, and not for those of our lines around them.
_pm_is_users_failure() {
  _pm_failure=$1 _pm_failed_word=$2
  builtin shift 2
  _pm_spell_pipe "$@"
  [[ -z $_pm_ended && $_pm_failed_word != "${_pm_text:-.}" && $_pm_failed_word != *_pm_ran* ]]
}

# Takes up the listing of traps that has just been written to descriptor 9.
_pm_read_traps() {
  # In place: truncating a file costs far more, and needs a free block.
  builtin printf '\0' >&9
  builtin read -r -d '' <"$_pm_dir/trap" _pm_listing
  _pm_shares_trap=''
  [[ $_pm_listing == "$_pm_ours_alone" ]] || _pm_take_traps
}
# The listing when the user has neither trap, once it has been seen.
_pm_ours_alone=-

_pm_take_traps() {
  local _pm_words _pm_theirs
  _pm_theirs=''
  builtin eval "_pm_words=($_pm_listing)"
  builtin set -- ${_pm_words[@]+"${_pm_words[@]}"}
  while (($# >= 4)); do
    if [[ $4 == DEBUG ]]; then _pm_debug_trap=$3; else _pm_theirs=$3; fi
    builtin shift 4
  done
  [[ ${#_pm_words[@]} != 4 || $_pm_theirs != "$_pm_guard" ]] || _pm_ours_alone=$_pm_listing
  [[ -z $_pm_theirs || $_pm_theirs == "$_pm_guard" ]] || _pm_shares_trap=1
  [[ $_pm_theirs != *_pm_abandon* ]] || return 0
  # Theirs stays on the first line, where $LINENO is that of the failure.
  builtin trap -- "${_pm_theirs:+$_pm_before_theirs$_pm_theirs$_pm_after_theirs}$_pm_guard" ERR
}
_pm_before_theirs='if { \_pm_is_users_failure "$?" "$_" "${PIPESTATUS[@]}"; } >/dev/null 2>&1; then '
_pm_as_failed='{ \_pm_return "$_pm_failure" "$_pm_failed_word" && \:; } >/dev/null 2>&1; '
_pm_before_theirs+="$_pm_as_failed{ "
_pm_after_theirs=$'\n'$_pm_as_failed'} 9>&"$((${_pm_sums}9))"; fi; '$_pm_as_failed

# An ERR trap that is set in the middle of a top-level command would replace ours until its end. So
# `trap` is followed while one that may set such a trap runs, which changes nothing but whether the
# shell outlives `set -e`. A function would disturb DEBUG and RETURN traps.
_pm_follow_traps() {
  [[ $_pm_text != *DEBUG* && $_pm_text != *RETURN* && ! -o posix ]] || return 0
  builtin declare -F trap || _pm_wrapped+=(trap)
  function trap {
    { builtin trap "$@" 2>&217 && _pm_guard_again; } 217>&2 2>/dev/null
  }
}

# A subshell that inherits our trap doesn't become its last program, which `kill $!` would then miss.
# So `set -E` is off for a top-level command that may start one as a job. That too changes nothing
# but whether the shell outlives `set -e`, and only inside a function.
_pm_spare_subshells() {
  [[ -z $_pm_shares_trap && $_pm_text == *[!\&\<\>]\&[!\&\>]* ]] || return 0
  case $_pm_text in
    *\)\&[!\&]* | *\)\ \&[!\&]* | *\)\ [0-9\<\>]*) builtin set +E && _pm_spared=1 ;;
  esac
}

_pm_guard_again() {
  [[ $BASH_SUBSHELL != 0 ]] || { builtin trap -p ERR >&9 && _pm_read_traps; } 9<>"$_pm_dir/trap"
}
