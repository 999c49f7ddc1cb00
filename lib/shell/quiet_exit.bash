# shellcheck shell=bash
# Sourced by the hooks' `exit`, which keeps standard error on this descriptor.
\_pm_before_exit "$?" && \:
\builtin exit "$@" 2>&217
