#!/usr/bin/env bash
# Usage: RefusalsTest.sh COMPILER
# One run serves all the cases: each message must appear once for each case that expects it.
set -euo pipefail

cases=src/memory/Misuses.refused.cc
flags=(-std=c++20 -fsyntax-only -Isrc)
[[ $1 != *clang* ]] || flags+=(-ferror-limit=0)
output=$("$1" "${flags[@]}" "$cases" 2>&1) || true

mapfile -t expected < <(sed -n 's|^// Refused: ||p' "$cases" | sort | uniq -c)
((${#expected[@]}))
for line in "${expected[@]}"; do
  read -r count message <<<"$line"
  found=$(grep 'error:' <<<"$output" | grep -cF -- "$message") || true
  if ((found != count)); then
    printf '%s\nExpected %d refusals, not %d, with: %s\n' "$output" "$count" "$found" "$message"
    exit 1
  fi
done
