# shellcheck shell=bash
# What the parts of ConsumersTest.sh share. Sourced.

# expect STATUS TEXT COMMAND...: the command exits with STATUS, having printed TEXT somewhere.
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  printf 'FAILED: %s\nExpected status %s and: %s\nGot status %s and:\n%s\n' \
    "${*:3}" "$1" "$2" "$status" "$output" >&2
  exit 1
}

quietly() { expect 0 '' "$@"; }

# expect_game BUILD PROGRAM
expect_game() { expect 0 "build: $1, moved 2, sound" "$2"; }

# build_with_cmake FOLDER TARGETS OPTION...
build_with_cmake() {
  local targets
  read -ra targets <<<"$2"
  quietly cmake -S consumer -B "$1" "${@:3}"
  quietly cmake --build "$1" --parallel "$(nproc)" --target "${targets[@]}"
}

# expect_whole_project FOLDER BUILD: runs all that consumer/CMakeLists.txt builds.
expect_whole_project() {
  local host
  expect_game "$2" "$1/game"
  expect 0 'No fault found in 20 programs' "$1/types" -runs=20
  for host in host_alone host_with_engine; do
    expect 0 'one collector, 4 destroyed' "$1/$host" "$PWD/$1"/lib{first,second}.so
  done
}
