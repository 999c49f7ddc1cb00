# The programs that tests and checks drive. Sourced after toolchain.sh.

# The newest Deno that can be its own base for `deno compile`, which then downloads nothing.
OLD_DENO_VERSION=1.41.0
DEV_SERVERS='vite@7.3.8 vitest@3.2.7'
# The newest that run on Node 20.
INTERACTIVE_PROGRAMS='ink@6.8.0 ink-text-input@6.0.0 ink-select-input@6.2.0 react@19.3.1
  prompts@2.4.2 @inquirer/prompts@8.8.2 @clack/prompts@1.9.1 create-vite@9.4.1
  create-next-app@16.4.3 turbo@2.11.18 @inkjs/ui@2.0.0'

# Installs a list of npm packages into a folder, unless just these versions are there.
npm_install_once() (
  marker=$1/node_modules/.installed-$(echo "$2" | cksum | cut -d ' ' -f 1)
  [ ! -e "$marker" ] || exit 0
  say "installing $3 with npm"
  # shellcheck disable=SC2086 # It is a list of words.
  if npm_install "$1" $2; then : >"$marker"; else warn "cannot get $3 with npm"; fi
)

fetch_test_tools() {
  # Each has warned if it fails, and the tests that need it say that they are skipped.
  apt_install zsh fish busybox less vim sqlite3 openssh-server:sshd openssh-client:ssh \
    redis-server direnv asciinema shellcheck procps:ps python3 git gdb bc ed nano curl \
    openssl bubblewrap:bwrap whiptail fzf gnupg:gpg pinentry-tty pinentry-curses ipython3 sudo ||
    true
  have starship || conda_install starship starship || true
  have actionlint || conda_install actionlint actionlint || true
  conda_install "deno=$OLD_DENO_VERSION" "deno-$OLD_DENO_VERSION" || true
  npm_install_once "${tools:?}" "$DEV_SERVERS" 'vite and vitest'
  npm_install_once "$tools/interactive" "$INTERACTIVE_PROGRAMS" 'interactive programs'
}

# Gets what is missing, and puts it and $deno on PATH.
need_test_tools() {
  PATH=$PATH:$tools/starship/bin:$tools/actionlint/bin:$tools/node_modules/.bin:/usr/sbin
  PATH=$PATH:$tools/interactive/node_modules/.bin
  have setsid || PATH=$PATH:${root:?}/test/support/bin
  is_recent_deno deno || PATH=$(dirname "${deno:?}"):$PATH
  exclusively fetch_test_tools
}
