# shellcheck shell=sh disable=SC2154
# The pane's first process. It starts the shell or program, and reports its exit status in band.
# The lines before these set dir, nonce, marker and open_files, and define start().
trap : INT QUIT
trap 'killed=1' TERM
killed=''
exec 3>&2 2>/dev/null
(
  # Linux ignores this limit, yet every descendant inherits it through setsid and `env -i`.
  # shellcheck disable=SC3045
  ulimit -S -x "$marker" || ulimit -S -w "$marker"
  # shellcheck disable=SC3045
  [ -z "$open_files" ] || ulimit -S -n "$open_files"
  exec 2>&3 3>&-
  start
)
status=$?
[ -z "$killed" ] || status=''
trap '' TTOU
echo "$status" 1<>"$dir/exit"
printf '\033]7771;%s;exit;%s\007' "$nonce" "$status"
# The pane must outlast its last output. The recorder ends this as soon as it has seen the mark.
PATH=$PATH:/usr/bin:/bin exec sleep 10
