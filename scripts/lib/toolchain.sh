# Finds or fetches programs. Sourced with $root set to the checkout. All messages go to stderr.
set -eu

DENO_VERSION=2.9.6
tools=${root:?}/.tools
mkdir -p "$tools" 2>/dev/null || true
export DENO_NO_UPDATE_CHECK=1 DENO_DISABLE_NODE_SHIM=1 PATH

say() { printf 'pairmux: %s\n' "$*" >&2; }
warn() { printf '\n*** WARNING: %s\n\n' "$*" >&2; }
die() { say "$*" && exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# Prints the comment that opens the calling script.
usage() {
  sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0" >&2
  exit 2
}

# Makes $scratch, a folder that other users can read and that goes when the script ends.
make_scratch() {
  scratch=$(mktemp -d "${1:-${TMPDIR:-/tmp}}/pairmux.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
  chmod 755 "$scratch"
}

# Runs a command, and shows its output only if it fails.
quietly() (
  output=$("$@" 2>&1 </dev/null) || {
    printf '%s\n' "$output" >&2
    exit 1
  }
)

# Runs a command while no other set-up of this checkout does, where the system has flock. The
# command must check again that its work is still needed.
exclusively() (
  if have flock; then flock 9; fi
  "$@" 9<&-
) 9<"$root/scripts"

# Installs npm packages into a folder, without running their scripts.
npm_install() (
  folder=$1
  shift
  have npm && mkdir -p "$folder" &&
    quietly npm install --prefix "$folder" --save-exact --ignore-scripts --include=optional \
      --no-audit --no-fund --no-update-notifier "$@"
)

# Installs the Debian packages whose programs are missing. Each argument is NAME or PACKAGE:PROGRAM.
apt_install() (
  PATH=$PATH:/usr/sbin
  packages=
  for each; do have "${each#*:}" || packages="$packages ${each%:*}"; done
  [ -n "$packages" ] || exit 0
  sudo=
  [ "$(id -u)" = 0 ] || sudo='sudo -n'
  if have apt-get && $sudo true 2>/dev/null; then
    say "installing$packages with apt-get"
    apt="$sudo env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=120"
    # One unreachable source fails the update, though the others may have all that is needed.
    # shellcheck disable=SC2086 # These are lists of words.
    {
      quietly $apt update || true
      quietly $apt install --no-install-recommends $packages && exit 0
    }
  fi
  warn "missing:$packages. To install: $(install_command)$packages"
  exit 1
)

install_command() (
  sudo='sudo '
  [ "$(id -u)" != 0 ] || sudo=
  if [ "$(uname -s)" = Darwin ]; then echo 'brew install'
  elif have dnf; then echo "${sudo}dnf install"
  elif have apk; then echo "${sudo}apk add"
  elif have pacman; then echo "${sudo}pacman -S"
  else echo "${sudo}apt-get install"
  fi
)

# Installs a conda-forge package, NAME or NAME=VERSION, into .tools/FOLDER.
conda_install() (
  spec=$1 prefix=$tools/$2
  [ ! -e "$prefix/.complete" ] || exit 0
  have micromamba || {
    warn "cannot get $spec from conda-forge: micromamba is not installed"
    exit 1
  }
  say "installing $spec from conda-forge"
  # A conda prefix can't be moved into place, so a marker tells a whole one from an interrupted one.
  rm -rf "$prefix"
  quietly micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$spec" || {
    warn "cannot get $spec from conda-forge"
    exit 1
  }
  : >"$prefix/.complete"
)

is_recent_deno() {
  case $("$1" --version 2>/dev/null </dev/null) in
    'deno '[01].* | 'deno 2.'[0-8].*) return 1 ;;
    'deno '[0-9]*) return 0 ;;
    *) return 1 ;;
  esac
}

# Takes the binary out of Deno's npm package, whose own command would start node first.
fetch_deno() (
  folder=$tools/deno-$DENO_VERSION
  [ ! -x "$folder/deno" ] || exit 0
  have npm || die "Deno 2.9 or newer is needed. Install it, or npm to fetch it: $(install_command) npm"
  [ -w "$tools" ] || die "cannot fetch Deno: $tools is not writable"
  say "fetching Deno $DENO_VERSION with npm"
  make_scratch "$tools"
  npm_install "$scratch" "deno@$DENO_VERSION" || die "npm could not fetch deno@$DENO_VERSION"
  for binary in "$scratch"/node_modules/@deno/*/deno; do
    chmod 755 "$binary" 2>/dev/null && is_recent_deno "$binary" &&
      mkdir -p "$folder" && mv -f "$binary" "$folder/deno" && exit 0
  done
  die "Deno's npm package has no binary for this system. Install Deno 2.9 or newer on PATH."
)

# Sets $deno to the binary itself, never a shim or a link, and caches the locked dependencies.
need_deno() {
  if is_recent_deno deno; then
    deno=$(cd / && deno eval --no-config 'console.log(Deno.execPath())' </dev/null)
  else
    deno=$tools/deno-$DENO_VERSION/deno
    [ -x "$deno" ] || exclusively fetch_deno || exit 1
  fi
  (cd "$root" && exclusively quietly "$deno" install --frozen) ||
    die "cannot fetch the dependencies in deno.lock"
}

# Goes on without tmux if it must: help works without it, and the other commands answer E_TMUX.
need_tmux() {
  [ -n "${PAIRMUX_TMUX-}" ] || have tmux || exclusively apt_install tmux || true
}
