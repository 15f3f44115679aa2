#!/usr/bin/env bash
# shellcheck disable=SC2016  # The mocks' bodies expand when they run.
# Tests tools/bazel, tools/install and ./testbed, each case on a mock machine of its own.
set -euo pipefail
source tools/setup/MockMachine.sh

test_first_run_installs_and_says_so() {
  expect_exit 0 tools/bazel test 'two words'
  expect 1 err 'Installing Debian packages: .*ca-certificates clang-19'
  expect 1 err 'Installing bazel 7.7.1 from conda-forge'
  expect 1 calls '^bazel-real .*<test><two words>$'
  expect 0 calls 'libgc-dev\|clang-tidy\|buildifier'
  expect 0 out .
}

test_second_run_is_silent_and_needs_no_root() {
  expect_exit 0 tools/bazel info
  rm "$BIN"/{apt-get,micromamba}
  USER_ID=1000 expect_exit 0 tools/bazel info
  expect 0 err .
}

test_without_root_gives_the_command() {
  USER_ID=1000 expect_exit 2 tools/bazel info
  expect 1 err '^  apt-get update && apt-get install .*clang-19'
  mock "$BIN/sudo" 'exit 1'
  USER_ID=1000 expect_exit 2 tools/bazel info
  expect 1 err 'Run this as root'
  expect 0 calls '^apt-get\|^bazel'
}

test_uses_sudo() {
  mock "$BIN/sudo" '[[ $1 == -n ]] || exec "$@"'
  USER_ID=1000 expect_exit 0 tools/bazel info
  expect 1 calls '^sudo .*<apt-get>.*<install>'
}

test_names_a_missing_or_failing_installer() {
  APT_FAILS=1 expect_exit 2 tools/install bench
  expect 1 err 'apt-get failed'
  DURING_INSTALL='echo "No CA certificates"; exit 1' expect_exit 2 tools/bazel info
  expect 1 err 'No CA certificates'
  expect 0 calls '^micromamba .*<--quiet>'
  expect 1 err 'micromamba failed'
  rm "$BIN"/{apt-get,micromamba} packages/clang-19
  expect_exit 2 tools/bazel info
  expect 1 err 'Put micromamba on PATH'
  expect 1 err 'Use Debian 12.*: clang-19$'
}

test_recovers_from_a_killed_installation() {
  DURING_INSTALL='kill -KILL $PPID' expect_exit 2 tools/bazel info
  echo half-configured >packages/lld-19
  expect_exit 0 tools/bazel info
  expect 1 err 'Installing Debian packages: lld-19$'
  expect 2 calls '^micromamba'
}

test_concurrent_first_runs_install_once() {
  # The installer holds on until the other run is known to be waiting for it.
  export DURING_INSTALL='until grep -q Waiting "$MACHINE/both"; do sleep 0.05; done'
  PATH=$BIN "$CHECKOUT/tools/bazel" info 2>>both &
  local first=$!
  PATH=$BIN "$CHECKOUT/tools/bazel" info 2>>both
  wait "$first"
  expect 1 calls '^micromamba'
  expect 1 calls '^apt-get .*<install>'
  expect 2 calls '^bazel-real'
}

test_prefers_the_users_bazel_7() {
  mock_bazel "$BIN/bazel" 7.1.0
  expect_exit 0 tools/bazel info
  expect 1 calls '^bazel .*<info>'
  expect 0 calls '^micromamba'
  expect 0 home/.cache/memory-testbed/7.1.bazelrc disk_cache
}

test_passes_over_another_bazel_until_it_changes() {
  mock_bazel "$BIN/bazel" 8.7.1
  touch --date=2020-01-01 "$BIN/bazel"
  mock_bazel "$BIN/bazelisk" 7.7.1
  expect_exit 0 tools/bazel info
  expect_exit 0 tools/bazel info
  expect 1 calls '^bazel '
  expect 2 calls '^bazelisk .*<info>'
  mock_bazel "$BIN/bazel" 7.6.0
  expect_exit 0 tools/bazel info
  expect 1 calls '^bazel .*<info>'
}

test_a_launcher_that_hands_back_does_not_loop() {
  mock_bazel "$MACHINE/real" 7.7.1
  mock "$BIN/bazelisk" '[[ -x tools/bazel ]] || exec "$MACHINE/real" "$@"
    BAZEL_REAL=$MACHINE/real exec tools/bazel "$@"'
  expect_exit 0 tools/bazel info
  expect 1 calls '^real <--bazelrc=[^>]*><info>$'
}

test_keeps_the_directory_only_inside_the_checkout() {
  expect_exit 0 tools/bazel info
  expect 1 bazel-directory '/checkout$'
  cd "$CHECKOUT/tools"
  expect_exit 0 tools/bazel info
  expect 1 bazel-directory '/checkout/tools$'
}

test_install_refuses_an_unknown_group() {
  expect_exit 2 tools/install bench typo
  expect 1 err Usage
  expect 0 calls .
}

test_testbed_runs_in_the_callers_directory() {
  mock "$CHECKOUT/bazel-out/k8-fastbuild-asan/bin/tools/cli/testbed" \
    'echo "$PWD|$TESTBED_ROOT|$(cat)"; exit 1'
  expect_exit 1 testbed replay 'a b.trace' '' <<<input
  expect 1 calls '^testbed <replay><a b.trace><>$'
  [[ $(<out) == "$MACHINE|$(realpath "$CHECKOUT")|input" ]] || fail "wrong output"
}

test_testbed_never_runs_a_stale_program() {
  mock "$CHECKOUT/bazel-out/k8-fastbuild-asan/bin/tools/cli/testbed" ''
  BAZEL_STATUS=1 expect_exit 2 testbed check
  BAZEL_STATUS=1 expect_exit 125 testbed replay --bisect a.trace
  expect 0 calls '^testbed'
}

for name in $(compgen -A function test_); do
  echo "$name"
  (
    new_machine "${name#test_}"
    "$name"
  )
done
