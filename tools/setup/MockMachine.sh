# shellcheck shell=bash disable=SC2016  # The mocks' bodies expand when they run.
# A fresh Debian machine for SetupTest.sh. PATH holds only mocks and a few basic programs, so no
# test can reach a real installer. Every path has a space in it.

# mock PATH BODY: a program that logs its call, with each argument in <>, and then runs BODY.
mock() {
  mkdir -p "${1%/*}"
  printf '#!/bin/bash\n%s\n%s\n' \
    'printf "%s\n" "${0##*/} $(printf "<%s>" "$@")" >>"$MACHINE/calls"' "$2" >"$1"
  chmod +x "$1"
}

# mock_bazel PATH VERSION
mock_bazel() {
  mock "$1" '[[ $1 != --version ]] || { echo "bazel '"$2"'"; exit; }
    pwd >"$MACHINE/bazel-directory"
    exit "${BAZEL_STATUS:-0}"'
}

new_machine() {
  export MACHINE="$TEST_TMPDIR/machine $1"
  export HOME=$MACHINE/home
  BIN=$MACHINE/bin
  CHECKOUT=$MACHINE/checkout
  unset XDG_CACHE_HOME BAZEL_REAL MAMBA_EXE
  mkdir -p "$BIN" "$CHECKOUT" "$HOME" "$MACHINE/packages"
  cp -L --parents .bazelversion testbed tools/{bazel,install} tools/setup/*.sh "$CHECKOUT"
  : >"$MACHINE/calls"

  local program
  for program in bash cat chmod cp env flock grep mkdir mv realpath rm sleep touch; do
    ln -s "$(type -P "$program")" "$BIN"
  done
  mock "$BIN/id" 'echo "${USER_ID:-0}"'
  mock "$BIN/dpkg" ''
  mock "$BIN/dpkg-query" 'for name in "${@:3}"; do
      [[ -e $MACHINE/packages/$name ]] && printf "[%s %s]" "$name" "$(<"$MACHINE/packages/$name")"
    done'
  mock "$BIN/apt-get" '[[ -z ${APT_FAILS:-} ]] || exit 100
    for name; do [[ $name == -* ]] || echo installed >"$MACHINE/packages/$name"; done'

  mock_bazel "$MACHINE/conda-bazel/bin/bazel-real" 7.7.1
  mock "$MACHINE/conda-bazel/bin/bazel" '[[ $1 == --version ]] && echo "bazel 7.7.1"'
  mkdir "$MACHINE/conda-bazel/conda-meta"
  mock "$BIN/micromamba" 'while [[ $1 != --prefix ]]; do shift; done
    [[ ! -e $2 ]] || exit 1
    cp -r "$MACHINE/conda-bazel" "$2"
    eval "${DURING_INSTALL:-}"'

  cd "$MACHINE" || exit
}

fail() {
  printf 'FAILED: %s\n' "$1"
  tail -n 50 "$MACHINE"/{out,err,calls}
  exit 1
}

# expect_exit STATUS SCRIPT ARGUMENT...: runs a script of the checkout on the machine.
expect_exit() {
  local status=0
  PATH=$BIN "$CHECKOUT/$2" "${@:3}" >"$MACHINE/out" 2>"$MACHINE/err" || status=$?
  ((status == $1)) || fail "${*:2} exited with $status, not $1"
}

# expect COUNT FILE PATTERN: that many lines of the machine's file match.
expect() {
  local count
  count=$(grep -c -e "$3" "$MACHINE/$2") || :
  ((count == $1)) || fail "$count lines of $2 match '$3', not $1"
}
