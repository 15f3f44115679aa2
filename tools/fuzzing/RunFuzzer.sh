#!/usr/bin/env bash
# Usage: RunFuzzer.sh FUZZER SEED... -- [LIBFUZZER_ARGUMENT...]
# Fuzzes in a new folder, since libFuzzer writes to its corpus and to the current directory.
set -euo pipefail

fuzzer=$PWD/$1
shift
work=$(mktemp -d -t fuzz.XXXXXX)
mkdir "$work/corpus"
while [[ $1 != -- ]]; do
  cp -- "$1" "$work/corpus/${1//\//_}"
  shift
done
shift

echo "The corpus and any findings go to $work" >&2
cd "${BUILD_WORKING_DIRECTORY:-.}"
exec "$fuzzer" "-artifact_prefix=$work/" "$work/corpus" "$@"
