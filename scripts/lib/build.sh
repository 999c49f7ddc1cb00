# Turns the source into something to ship. Sourced after toolchain.sh, with $deno and $scratch set.

# Runs one of the checkout's TypeScript programs.
run_script() (
  cd "${root:?}" && "${deno:?}" run -A -q --frozen "$@"
)

sha256() {
  if have sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

v8_flags() { cat "$root/lib/system/v8_flags.txt"; }

# Prints Deno's name for this system.
host_target() { "$deno" eval --no-config 'console.log(Deno.build.target)'; }

# Writes main.js and its chunks to $scratch/bundle.
build_bundle() { quietly run_script scripts/lib/bundle.ts "${scratch:?}/bundle" main; }

# Whether a built program starts. A binary compiled on the wrong base is a bare Deno, and fails.
starts() { quietly "$1" version; }

# compile_with OUTPUT COMMAND...: compiles the bundle with a `deno compile` command line.
compile_with() (
  output=$1
  shift
  # The entry's name is the one sign of being compiled that every Deno gives the program.
  mkdir -p "$scratch/compile" && cd "$scratch/compile" && cp ../bundle/*.js . &&
    echo 'import "./main.js";' >compiled.js &&
    quietly "$@" --no-config --no-check -A --output "$output" compiled.js
)

# compile_binary OUTPUT [TARGET]: the release binary. Deno downloads the target's runtime once.
compile_binary() (
  host=$(host_target)
  target=${2:-$host}
  # A network that drops packets would otherwise keep the download waiting for many minutes.
  # The binary would keep its code cache in $TMPDIR, and load one that any user had put there.
  # Without a cache, compiling every function ahead would only cost time.
  compile_with "$1" "$deno" run -A --no-config "$root/scripts/lib/deadline.ts" \
    "${PAIRMUX_COMPILE_TIMEOUT:-${compile_seconds:-300}}" "$deno" compile --target "$target" \
    --no-code-cache --v8-flags="$(v8_flags | sed 's/--no-lazy,//')" ||
    exit 1
  [ "$target" != "$host" ] || starts "$1"
)

# Prints why a build failed, in one line: the deepest cause that Deno gives, or else its last words.
reason_in() {
  sed "s/$(printf '\033')\[[0-9;]*m//g" "$1" | awk '
    /^Stack backtrace/ { exit }
    /^Gave up/ || /^error/ || sub(/^ +[0-9]+: /, "") { reason = $0 }
    NF { last = $0 }
    END { print reason ? reason : last }'
}

# Names a build by its Deno and the given files, so that an unchanged one is installed once.
build_id() { { "$deno" --version && cat "$@"; } | sha256 - | cut -c1-12; }

# Writes the bundle's files, arranged to start fast under `deno run`, and its Deno into a folder.
stage_bundle() {
  quietly run_script scripts/lib/bundle.ts "$scratch/bundle" recorder new run send wait peek log ls ||
    return 1
  # Before it runs anything, Deno reads every module that a literal import("…") names.
  for file in "$scratch"/bundle/*.js; do
    sed 's/import(\("\.\/[^"]*"\))/import(String(\1))/g' "$file" >"$1/${file##*/}" || return 1
  done
  # A hard link shares its owner and mode, so only one that is ours and open to all will do.
  if [ -n "$(find "$deno" -user "$(id -u)" -perm 755)" ] && ln "$deno" "$1/deno" 2>/dev/null; then
    return 0
  fi
  cp "$deno" "$1/deno" && chmod 755 "$1/deno"
}

# Prints the launcher of the bundle in lib/pairmux/$1.
print_launcher() {
  echo '#!/bin/sh'
  sed "s/@BUILD@/$1/; s/@V8_FLAGS@/$(v8_flags)/" \
    "$root/scripts/lib/deno_env.sh" "$root/scripts/lib/launcher.sh"
}

# Writes the completions and the man page under the folder $1.
write_share() (
  # write_file PATH SCRIPT ARG...
  write_file() {
    file=$1
    shift
    run_script "$@" >"$scratch/text" && mkdir -p "${file%/*}" && cp "$scratch/text" "$file"
  }
  write_file "$1/bash-completion/completions/pairmux" main.ts completions bash &&
    write_file "$1/zsh/site-functions/_pairmux" main.ts completions zsh &&
    write_file "$1/fish/vendor_completions.d/pairmux.fish" main.ts completions fish &&
    write_file "$1/man/man1/pairmux.1" scripts/reference.ts --man
)
