#!/usr/bin/env bash
# Usage: OwnBuildTest.sh COMPILER
# Builds the library as a game might: with its own flags, as one file, and without RTTI or exceptions.
set -euo pipefail

compile=("$1" -std=c++20 -Wall -Wextra -Werror -fno-rtti -fno-exceptions "-I$PWD/src")
library=("$PWD"/src/{reflection,heap,collector/*}/*.cc)
program=$PWD/src/memory/testing/Frugal.cc
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# expect TEXT OUTPUT
expect() {
  [[ $2 == *"$1"* ]] && return
  printf 'Expected: %s\nGot: %s\n' "$1" "$2"
  exit 1
}

printf '#include "%s"\n' "${library[@]}" >Library.cc
"${compile[@]}" -c Library.cc

"${compile[@]}" "$program" ./*.o -o frugal
expect 'unreachable, orc 3, moved 2, exhausted, sound 1' "$(./frugal)"
expect "Memory: out of memory, with exceptions off. Raise Options::heap_limit, or set \
Options::out_of_memory to a function that does not return." "$(./frugal unhandled 2>&1)"

# NDEBUG selects the other build. Mixing them fails even in a file that only includes a header.
printf '#include "memory/ObjectPtr.h"\nint main() {}\n' >Bare.cc
expect LibraryBuiltWithMemoryChecked0 \
  "$("${compile[@]}" -O2 -DNDEBUG Bare.cc ./*.o -Wl,--gc-sections 2>&1 && echo linked)"
"${compile[@]}" -DNDEBUG -DMEMORY_CHECKED=1 Bare.cc ./*.o
