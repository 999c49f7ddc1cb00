# The programs that tests and checks drive. Sourced after toolchain.sh.

# The newest Deno that can be its own base for `deno compile`, which then downloads nothing.
OLD_DENO_VERSION=1.41.0
VITE_VERSION=7.3.8
VITEST_VERSION=3.2.7

fetch_test_tools() {
  # Each has warned if it fails, and the tests that need it say that they are skipped.
  apt_install zsh fish busybox less vim sqlite3 openssh-server:sshd openssh-client:ssh \
    redis-server direnv asciinema shellcheck procps:ps python3 git gdb bc ed nano curl \
    openssl bubblewrap:bwrap || true
  have starship || conda_install starship starship || true
  have actionlint || conda_install actionlint actionlint || true
  conda_install "deno=$OLD_DENO_VERSION" "deno-$OLD_DENO_VERSION" || true

  marker=${tools:?}/node_modules/.vite-$VITE_VERSION-vitest-$VITEST_VERSION
  if [ ! -e "$marker" ]; then
    say "installing vite and vitest with npm"
    if npm_install "$tools" "vite@$VITE_VERSION" "vitest@$VITEST_VERSION"; then
      : >"$marker"
    else
      warn "cannot get vite and vitest with npm"
    fi
  fi
}

# Gets what is missing, and puts it and $deno on PATH.
need_test_tools() {
  PATH=$PATH:$tools/starship/bin:$tools/actionlint/bin:$tools/node_modules/.bin:/usr/sbin
  have setsid || PATH=$PATH:${root:?}/test/support/bin
  is_recent_deno deno || PATH=$(dirname "${deno:?}"):$PATH
  exclusively fetch_test_tools
}
