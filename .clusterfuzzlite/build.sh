#!/bin/bash
# Builds every fuzzer, checked and unchecked, as ClusterFuzzLite asks: from the project's root, with
# its compiler and flags, into $OUT. Bazel's toolchain fixes both, so this uses make.
set -euo pipefail

: "${CXX:?}" "${CXXFLAGS:?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"
if [[ -z ${WORK:-} ]]; then
  WORK=$(mktemp -d)
  trap 'rm -rf "$WORK"' EXIT
fi
export WORK
mkdir -p "$OUT"

for build in checked unchecked; do
  make --file=.clusterfuzzlite/Makefile --jobs="$(nproc)" BUILD=$build
  zip --quiet --junk-paths --filesync "$OUT/collector_${build}_seed_corpus.zip" fuzz/corpus/*
  zip --quiet --junk-paths --filesync "$OUT/allocator_${build}_seed_corpus.zip" \
    fuzz/allocator/corpus/*
done
