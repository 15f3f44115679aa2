# shellcheck shell=bash
# Projects that fetch the sources by a git URL. Sourced by ConsumersTest.sh.

# A repository of the working tree, so that what is not yet committed is tested too.
make_repository() {
  [[ ! -d repository ]] || return 0
  mkdir repository
  git -C "$ROOT" ls-files -z --cached --others --exclude-standard |
    tar -C "$ROOT" --null --files-from=- --ignore-failed-read -c | tar -x -C repository
  git -C repository init --quiet --initial-branch=main
  git -C repository add --all
  git -C repository -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false \
    commit --quiet --message=test
  COMMIT=$(git -C repository rev-parse HEAD)
}

test_cmake() {
  make_repository
  build_with_cmake fetched all "-DMEMORY_URL=file://$WORK/repository" \
    -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS='-fsanitize=address -fno-exceptions -fno-rtti'
  expect_whole_project fetched checked
  expect 0 __asan_poison_memory_region nm --undefined-only fetched/_deps/memory-build/libmemory.a
}

bazel() { "$WORK/project/tools/bazel" "$@"; }

stop_bazel() { [[ ! -d $WORK/project ]] || bazel shutdown 2>/dev/null; }

# A project with the system's default compiler. It borrows the script that finds Bazel, and the
# options that keep Bazel off the network.
make_project() {
  make_repository
  [[ ! -d project ]] || return 0
  cp -r consumer project
  mv project/BUILD.consumer project/BUILD
  (cd "$ROOT" && cp -r --parents .bazelignore .bazelversion tools/{bazel,no_python} \
    tools/setup/*.sh "$WORK/project")
  {
    echo "startup --output_base=$WORK/bazel --host_jvm_args=-XX:TieredStopAtLevel=1"
    grep '^common:offline' "$ROOT/.bazelrc"
    echo 'build --cxxopt=-std=c++20 --copt=-fvisibility=hidden --dynamic_mode=off'
    echo 'try-import %workspace%/mode.bazelrc'
  } >project/.bazelrc
}

use_workspace() {
  make_project
  rm -f project/{MODULE.bazel,WORKSPACE.bzlmod}
  echo 'common --noenable_bzlmod' >project/mode.bazelrc
  cat >project/WORKSPACE <<EOF
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "memory", remote = "file://$WORK/repository", commit = "$COMMIT")
EOF
}

use_module() {
  use_workspace
  local platforms
  platforms=$(bazel info install_base 2>/dev/null)/platforms
  rm project/WORKSPACE
  touch project/WORKSPACE.bzlmod  # So that nothing comes from the older mechanism.
  cat >project/MODULE.bazel <<EOF
bazel_dep(name = "rules_cc", version = "0.0.9")
bazel_dep(name = "memory")
git_override(module_name = "memory", remote = "file://$WORK/repository", commit = "$COMMIT")
EOF
  "$ROOT/tools/dist/MockRegistry.sh" "$WORK/modules" "$platforms" >project/mode.bazelrc
}

check_bazel_project() {
  local used
  quietly bazel build //:all
  expect_game checked project/bazel-bin/game
  expect 0 'No fault found' project/bazel-bin/types -runs=20
  expect 0 'one collector, 3 destroyed' project/bazel-bin/host "$PWD/project/bazel-bin/libplugin.so"
  used=$(bazel query --noimplicit_deps --notool_deps 'deps(@memory//src/typecheck)' 2>/dev/null)
  expect 1 '' grep -v '^@memory//src/' <<<"$used"
  # Only analysed: the part `testbed` builds and runs it.
  quietly bazel build --nobuild @memory//tools/dist:testbed
}

test_workspace() {
  use_workspace
  check_bazel_project
}

test_module() {
  use_module
  check_bazel_project
}

test_testbed() {
  use_workspace
  quietly bazel build @memory//tools/dist:testbed
  (cd project && check_testbed 'bin/testbed replay' bazel run @memory//tools/dist:testbed --)
}
