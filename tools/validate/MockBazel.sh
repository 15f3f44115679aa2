#!/usr/bin/env bash
# Stands in for tools/bazel in the checkout that ValidateTest.cc makes. That checkout's "collector",
# src/Code.cc, is a list of shell variables that say how each program is to behave.
# shellcheck disable=SC2016,SC2154  # Hence the variables that are set and read elsewhere.
set -eu
# shellcheck source=/dev/null
source src/Code.cc

program='
trace() { printf "# Operations that held before the failure: 0\nversion 1\nbuild checked\nfailure %s\nnew r0 Node\n" "$1"; }
failure=${fault:-}
case $TESTBED_WAIVE in *"${check:-footprint}"*) ;; *) failure=${cost:-$failure} ;; esac
case ${0##*/} in
  "${broken:-}") exit "$status" ;;
  replay_*) [ -z "$failure" ] || { trace "$failure"; exit 1; } ;;
  memory) echo "{\"cpu_s\": 1, \"peak_mb\": ${megabytes:-10}, \"pause_max_ms\": 1, \"resident_mb\": 1}" ;;
  barriers) echo "{\"benchmarks\": [{\"cpu_time\": 1}, {\"cpu_time\": 2}, {\"cpu_time\": 3}]}" ;;
  compiled_runner)
    echo count 4 compiled programs >"$TESTBED_TALLY"
    [ -z "${compiled:-}" ] || { cp "$compiled" "$TEST_UNDECLARED_OUTPUTS_DIR"; exit 1; }
    ;;
  collector_fuzz | regressions_test) ;;
  *)
    [ -z "${runs:-}" ] || echo "${0##*/} $TEST_RANDOM_SEED" >>"$runs"
    printf "count 7 programs\ncount ${moved:-0} objects_moved\n" >"$TESTBED_TALLY"
    echo "count ${microseconds:-0} microseconds" >>"$TESTBED_TALLY"
    [ -z "${once:-}" ] || ! mkdir "$once" || kill -KILL $$
    [ -z "$failure" ] || { trace "$failure" >"$TEST_UNDECLARED_OUTPUTS_DIR/found.trace"; exit 1; }
    ;;
esac'

if [[ -n ${outage:-} ]]; then
  echo "$outage" >&2
  exit 36
elif [[ -n ${elsewhere:-} ]]; then
  echo "src/Other.cc:1:1: error: $elsewhere" >&2
  exit 1
elif [[ -n ${error:-} ]] || [[ -n ${warning:-} && $* != *'src/Code.cc$@-Wno-error'* ]]; then
  echo "ERROR: BUILD:1:1: Compiling src/Code.cc failed: (Exit 1): clang" >&2
  echo "src/Code.cc:1:1: error: ${error:-unused [-Werror,-Wunused]}" >&2
  exit 1
fi

case $4 in
  query) echo //fuzz:regressions_test ;;
  test)
    [[ -n ${test_log:-} ]] || { echo "//src:test  PASSED in 0.1s" && exit; }
    printf '%b' "$test_log" >test.log
    printf '//src:test  FAILED in 0.1s\n  %s\n' "$PWD/test.log"
    exit 3
    ;;
  build)
    [[ -z ${builds:-} ]] || echo "$*" >>"$builds"
    for label; do
      [[ $label == //* ]] || continue
      for build in fastbuild-asan fastbuild-coverage opt-release; do
        file=bazel-out/k8-$build/bin/${label/://}
        mkdir -p "${file%/*}"
        printf '#!/bin/sh\n%s\n%s\n' "$(<src/Code.cc)" "$program" >"$file"
        chmod +x "$file"
      done
    done
    ;;
esac
