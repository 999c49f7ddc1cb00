# shellcheck shell=bash
# Sourced by the hooks' `exit`, which keeps standard error on this descriptor.
\builtin exit "$@" 2>&217
