# shellcheck shell=sh
# The pane's pipe. It holds the pipe open while a recorder that was killed is started again.
# The lines before these define record() and close_pane().
cd / || exit
failures=0
while [ "$failures" -lt 5 ]; do
  record "$@"
  case $? in
    0) exit 0 ;;
    # Killed from outside, or failed after a healthy while: neither is a crash loop.
    75 | 129 | 130 | 137 | 143) ;;
    *) failures=$((failures + 1)) ;;
  esac
done
close_pane
