# shellcheck shell=bash
# Chooses a Bazel 7: the user's own, else conda-forge's. Sourced after Install.sh, with ROOT set.

read -r PINNED_BAZEL <"$ROOT/.bazelversion"

# Prints the program's version if it is a Bazel 7. Refusals are remembered until the program
# changes, because a Bazelisk without a network takes long to fail.
bazel_7_version() {
  local refusal=$CACHE/not-bazel-7/${1//\//_} answer
  [[ $refusal -nt $1 || $refusal -ot $1 ]] || return 1
  # Outside any workspace, or a launcher would call tools/bazel to answer.
  answer=$(cd / && USE_BAZEL_VERSION=$PINNED_BAZEL "$1" --version 2>/dev/null </dev/null) || :
  if [[ $answer =~ bazel\ (7\.[0-9]+) ]]; then
    echo "${BASH_REMATCH[1]}"
  else
    mkdir -p "${refusal%/*}" && touch --reference="$1" "$refusal"
    return 1
  fi
}

# Sets BAZEL to the program and BAZEL_VERSION to its version.
# shellcheck disable=SC2034  # Both are for the caller.
need_bazel() {
  # Launchers that hand over to tools/bazel, as Bazelisk does, name their Bazel in BAZEL_REAL.
  for BAZEL in "${BAZEL_REAL:-}" "$(type -P bazel)" "$(type -P bazelisk)"; do
    [[ -x $BAZEL && ! $BAZEL -ef $ROOT/tools/bazel ]] || continue
    BAZEL=$(realpath --no-symlinks "$BAZEL")
    BAZEL_VERSION=$(bazel_7_version "$BAZEL") && return
  done
  BAZEL=$CACHE/bazel-$PINNED_BAZEL/bin/bazel
  BAZEL_VERSION=$PINNED_BAZEL
  need_conda_program bazel "$PINNED_BAZEL"
}

# Tries both, so that one run names all that the user has to do.
need_build_tools() {
  local status=0
  need_packages "${BUILD_PACKAGES[@]}" || status=1
  need_bazel || status=1
  return "$status"
}
