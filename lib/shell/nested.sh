# shellcheck shell=sh disable=SC2016,SC2154
# Typed into a shell that is not ours, perhaps on another machine, before each nested command.
# The line before these sets _pm_far (the marks' prefix, as a printf format) and _pm_far_serial.
: "${_pm_level:=$_pm_far_serial}"
# shellcheck disable=SC2059
_pm_far_osc=$(printf "$_pm_far") _pm_far_bel=$(printf '\007')
# Ctrl-C skips the mark after the command, but not one in the prompt.
case ${PS1-} in
  *far-end*) ;;
  *)
    if [ -n "${ZSH_VERSION-}" ]; then
      PS1="%{${_pm_far_osc}far-end;$_pm_level;%?$_pm_far_bel%}${PS1-}"
    else
      _pm_c='${_pm_far_osc}far-end;${_pm_level};$?${_pm_far_bel}'
      PS1=${BASH_VERSION:+\\[}$_pm_c${BASH_VERSION:+\\]}${PS1-}
    fi
    ;;
esac
_pm_far_end() {
  printf '%sfar-end;%s;%s\007' "$_pm_far_osc" "$_pm_level" "$1"
  set +e
  return "$1"
}
unset _pm_c
printf '%sfar-start;%s;%s\007' "$_pm_far_osc" "$_pm_far_serial" "$_pm_level"
