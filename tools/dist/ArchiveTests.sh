# shellcheck shell=bash
# The archive, unpacked and then moved to a path with a space. Sourced by ConsumersTest.sh.

# compile_with PACKAGE COMPILER ARGUMENT...
compile_with() {
  local flags
  # shellcheck disable=SC2162  # pkg-config escapes spaces with backslashes.
  read -a flags <<<"$(PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config --cflags --libs "$1")"
  quietly "$2" -std=c++20 -Wall -Wextra -Werror "${@:3}" "${flags[@]}"
}

check_pkg_config() {
  # Each package holds to its own build, whatever NDEBUG says.
  compile_with memory g++ consumer/Game.cc -o game -fsanitize=address
  expect_game unchecked ./game
  compile_with memory-checked clang++-19 consumer/Game.cc -o game -fsanitize=address -O2 -DNDEBUG
  ASAN_OPTIONS=detect_stack_use_after_return=1 expect_game checked ./game
  compile_with memory-checked-shared g++ consumer/Game.cc -o game
  expect_game checked ./game

  compile_with memory g++ consumer/Module.cc -o plugin.so -shared -fPIC -fvisibility=hidden
  compile_with memory clang++-19 consumer/{Host,Module}.cc -o host
  expect 0 'one collector, 3 destroyed' ./host ./plugin.so

  if nm --defined-only "$PREFIX"/lib/libmemory*.a 2>&1 | grep ' [TW] _Znwm$'; then
    echo 'FAILED: the library replaces operator new' >&2
    exit 1
  fi
}

check_fuzzing_types() {
  compile_with memory-checked clang++-19 consumer/Types.cc -o types -DCAPTURE_THIS \
    -fsanitize=address,fuzzer
  expect 77 'the old address of a Knight' ./types -seed=1 -runs=100000 -exact_artifact_path=crash
  # What the fuzzer saved replays without it.
  compile_with memory-checked g++ consumer/Types.cc -o types -DCAPTURE_THIS
  expect 134 'make a Knight' ./types crash
  expect 1 'To replay it' ./types
  expect 2 'absent: No such file' ./types absent
  expect 2 'bad number' ./types -runs=many
}

check_find_package() {
  local find=-DCMAKE_PREFIX_PATH=$PREFIX
  build_with_cmake static all "$find" -DCMAKE_CXX_COMPILER=g++
  expect_whole_project static checked
  build_with_cmake shared all "$find" -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_BUILD_TYPE=Release -DMEMORY_TARGET=Memory::Shared
  expect_whole_project shared unchecked
  build_with_cmake shared game -DMEMORY_TARGET=Memory::Memory -DMEMORY_CHECKED=ON
  expect_game checked shared/game
  build_with_cmake static game -DCMAKE_CXX_FLAGS=-DNDEBUG
  expect_game unchecked static/game
}

# check_testbed REPLAY COMMAND...: REPLAY is the end of the command that a finding suggests.
check_testbed() {
  local replay=$1
  shift
  printf 'version 1\nnew r0 Node\nstore r0.0 r0\ncollect move=all\n' >'a b.trace'
  expect 0 'held' "$@" replay 'a b.trace'
  expect 0 'nothing to minimise' "$@" minimize 'a b.trace'
  # No fault is needed: the second line takes longer than it is given.
  printf 'version 1\nnew r1 Leaf\nchain r0 Link 3000000\n' >slow.trace
  expect 1 "$replay" "$@" minimize slow.trace --build unchecked --timeout 20ms --time 1s
  expect 0 'No fault found' "$@" check --time 2s
  expect 0 'No fault found' "$@" compiled --time 1s --jobs 1
  expect 0 'Campaign' "$@" fuzz --time 4s --jobs 1 --dir 'a campaign'
  expect 2 "validate needs the project's sources" "$@" validate
  expect 2 '"errors"' "$@" explore --json
  expect 2 "--promote needs the project's sources" "$@" findings 'a campaign' --promote 1 --name x
}

test_archive() {
  PREFIX="$WORK/moved here"
  quietly "$ROOT/tools/bazel" build //:dist
  mkdir unpacked
  tar -xf "$ROOT/$("$ROOT/tools/bazel" cquery //:dist --output=files 2>/dev/null)" -C unpacked
  mv unpacked "$PREFIX"
  check_pkg_config
  check_fuzzing_types
  check_find_package
  ln -s "$PREFIX/bin/testbed" linked
  check_testbed "here/bin/testbed' replay" ./linked
}
