#!/usr/bin/env bash
# The search must fail on a handshake that wakes nobody, and say why.
set -u

report=$("$1" --moves=10)
status=$?
echo "$report"
[[ $status == 1 && $report == "FAILED: a thread sleeps, though it has been let go"* ]]
