#!/usr/bin/env bash
# Usage: RefusalsTest.sh COMPILER
set -euo pipefail

# All that the headers need of memory/Build.h, which is not among this test's files.
include=$(mktemp -d)
trap 'rm -r "$include"' EXIT
mkdir "$include/memory"
echo '#define MEMORY_CHECKED 1' >"$include/memory/Build.h"

compile() { "$@" -std=c++20 -fsyntax-only -I"$include" -Isrc src/allocator/Misuses.refused.cc 2>&1; }

# refused NAME MESSAGE
refused() {
  local output
  if output=$(compile "$compiler" "-D$1") || ! grep 'error:' <<<"$output" | grep -qF -- "$2"; then
    printf '%s should be refused with: %s\n%s\n' "$1" "$2" "$output"
    exit 1
  fi
}

compiler=$1
compile "$compiler"
incomplete='xdelete needs a complete type. Include its definition, or use xxrelease for raw bytes.'
refused ARRAY 'xnew makes one object. For an array, use std::vector with Memory::StlAllocator.'
refused INCOMPLETE "$incomplete"
refused UNTYPED "$incomplete"
refused POLYMORPHIC "xdelete cannot tell which destructor to run. Give this polymorphic class a \
virtual destructor, or make it final."
