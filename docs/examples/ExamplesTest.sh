#!/usr/bin/env bash
# Usage: ExamplesTest.sh EXAMPLE...
# Each example prints what its "Prints:" comments say, with and without stress, and each C++ block
# of the manual is quoted from an example.
set -euo pipefail

for example; do
  for stress in '' all; do
    output=$(MEMORY_STRESS=$stress "$example")
    diff <(sed -n 's|.*// Prints: ||p' "$example.cc") - <<<"$output"
  done
done

sources=$(sed 's/^ *//' docs/examples/*.cc)
# By paragraph, since a block may leave out the code between two.
# shellcheck disable=SC2016  # The backquotes are Markdown's.
mapfile -td @ paragraphs < <(
  sed -n '/^```cpp$/,/^```$/{s/^ *//; s/^```.*//; s/^$/@/; p}' README.md docs/*.md
)
((${#paragraphs[@]}))
for paragraph in "${paragraphs[@]}"; do
  [[ $sources != *"$paragraph"* ]] || continue
  printf 'No example holds this part of the manual:%s' "$paragraph"
  exit 1
done
