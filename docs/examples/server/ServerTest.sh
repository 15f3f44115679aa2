#!/usr/bin/env bash
# Usage: ServerTest.sh SERVER...
# Each build passes its audits in each stress mode, and plays the same game in all of them, whatever
# the number of threads.
set -euo pipefail

readonly ticks=200
expected=

fail() {
  printf '%s\n' "$server with MEMORY_STRESS=$stress $1:" "$output"
  exit 1
}

# play STRESS OPTION...
play() {
  local outcome
  stress=$1
  output=$(MEMORY_STRESS=$stress "$server" --seconds 1 --rate $ticks --population 40 --report 5 \
    "${@:2}") || fail "failed"
  outcome=$(grep '^Outcome: ' <<<"$output")
  [[ $outcome == "${expected:=$outcome}" ]] || fail "did not end with '$expected'"
}

# A run in which no cycle got as far as moving would test little.
expect_moves() {
  (($(awk -v last=$ticks '$1 == last { print $NF }' <<<"$output") > 0)) || fail "moved nothing"
}

for server; do
  play '' --threads 1
  play collect,verify --threads 3
  play move,collect --threads 4
  expect_moves
  play all --threads 2
  expect_moves

  status=0
  output=$("$server" --rate 0 2>&1) || status=$?
  ((status == 2)) || fail "gave status $status for a bad option"
done
