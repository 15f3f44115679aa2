#!/usr/bin/env bash
# Usage: CountInstructions.sh ALLOCATOR_BENCH
# Prints the instructions in one allocation and release, which a busy machine does not change.
# Needs valgrind.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Valgrind 3.19 cannot read clang's debug information.
objcopy --strip-debug "$1" "$work/bench"

for name in {Plain,Aligned,SecondBase}/{new,xnew}; do
  iterations=$(
    valgrind --quiet --tool=callgrind --callgrind-out-file="$work/out" \
      --toggle-collect='*MakeAndDestroy*' "$work/bench" --benchmark_filter="^$name/" \
      --benchmark_format=csv 2>"$work/log" | awk -F, 'END { print $2 }'
  ) || { cat "$work/log" >&2; exit 1; }
  awk -v name="$name" -v iterations="$iterations" \
    '/^totals:/ { printf "%-16s %4.0f instructions\n", name, $2 / iterations }' "$work/out"
done
