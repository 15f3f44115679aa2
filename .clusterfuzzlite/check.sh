#!/usr/bin/env bash
# Fails if the Makefile lacks a source that Bazel builds into a fuzzer. It compiles nothing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fuzzers='//fuzz:collector_fuzz_bin + //fuzz/allocator:allocator_fuzz_bin'
needed=$(tools/bazel query --noshow_progress "filter('^//.*[.]cc$', deps($fuzzers))")
commands=$(make --dry-run --always-make --file=.clusterfuzzlite/Makefile BUILD=checked WORK=work OUT=out)

status=0
while read -r label; do
  source=${label#//}
  source=${source/://}
  [[ $commands == *"-c $source "* ]] && continue
  echo ".clusterfuzzlite/Makefile does not compile $source" >&2
  status=1
done <<<"$needed"
exit $status
