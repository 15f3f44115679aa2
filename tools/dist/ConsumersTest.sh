#!/usr/bin/env bash
# Usage: tools/dist/ConsumersTest.sh [PART...]
# Uses the project as others would, from outside the checkout. By default every part but the last:
#   archive  cmake  workspace  module
#   testbed  builds and runs the whole test-bed from another Bazel project; as slow as a cold build
# shellcheck disable=SC2317  # The parts are called by name.
set -euo pipefail

ROOT=$(realpath "${BASH_SOURCE[0]}")
ROOT=${ROOT%/tools/dist/*}
source "$ROOT/tools/dist/Expect.sh"
source "$ROOT/tools/dist/ArchiveTests.sh"
source "$ROOT/tools/dist/SourceTests.sh"

(($#)) || set -- archive cmake workspace module
for part; do
  declare -F "test_$part" >/dev/null || { echo "There is no part named $part." >&2 && exit 2; }
done
exec </dev/null
"$ROOT/tools/install" build dist

WORK=$(mktemp -d -t consumers.XXXXXX)
trap 'stop_bazel; chmod -R u+w "$WORK"; rm -rf "$WORK"' EXIT
cd "$WORK"
cp -r "$ROOT/tools/dist/consumer" .

for part; do
  start=$SECONDS
  "test_$part"
  echo "$part: passed in $((SECONDS - start)) s"
done
