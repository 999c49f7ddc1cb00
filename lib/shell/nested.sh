# shellcheck shell=sh disable=SC2016,SC2154
# Typed into a shell that is not ours, perhaps on another machine, before each nested command.
# The line before these sets _pm_far (the marks' prefix, as a printf format) and _pm_far_serial.
: "${_pm_level:=$_pm_far_serial}"
# shellcheck disable=SC2059
_pm_far_osc=$(printf "$_pm_far") _pm_far_bel=$(printf '\007')
# Each mark is first made the pane's path, which tmux keeps if a killed recorder loses the mark.
_pm_far_path="${_pm_far_osc%%7*}7;7${_pm_far_osc#*7}"
# Ctrl-C skips the mark after the command, but not one in the prompt.
case ${PS1-} in
  *far-end*) ;;
  *)
    if [ -n "${ZSH_VERSION-}" ]; then
      _pm_c="far-end;$_pm_level;%?"
      PS1="%{$_pm_far_path$_pm_c;0;pm$_pm_far_bel$_pm_far_osc$_pm_c$_pm_far_bel%}${PS1-}"
    else
      _pm_c='${_pm_far_path}far-end;${_pm_level};$?;${_pm_far_serial}${_pm_far_bel}'
      _pm_c=$_pm_c'${_pm_far_osc}far-end;${_pm_level};$?${_pm_far_bel}'
      PS1=${BASH_VERSION:+\\[}$_pm_c${BASH_VERSION:+\\]}${PS1-}
    fi
    ;;
esac
# zsh expands no variables in a prompt, so the serial is written into it.
case $PS1 in
  *";pm$_pm_far_bel"*)
    _pm_c=${PS1%%";pm$_pm_far_bel"*}
    PS1="${_pm_c%;*};$_pm_far_serial${PS1#"$_pm_c"}"
    ;;
esac
_pm_far_end() {
  printf '%sfar-end;%s;%s;%s\007%sfar-end;%s;%s\007' \
    "$_pm_far_path" "$_pm_level" "$1" "$_pm_far_serial" "$_pm_far_osc" "$_pm_level" "$1"
  set +e
  return "$1"
}
_pm_c="far-start;$_pm_far_serial;$_pm_level"
printf '%s%s\007' "$_pm_far_path" "$_pm_c" "$_pm_far_osc" "$_pm_c"
unset _pm_c
