#!/usr/bin/env bash
# Runs the test-bed from programs that are already built. Try `--help`.
set -euo pipefail

prefix=$(realpath "${BASH_SOURCE[0]}")
prefix=${prefix%/bin/*}
programs=$prefix/libexec/memory

# `bazel run` starts it somewhere else than where the user is.
cd "${BUILD_WORKING_DIRECTORY:-.}"

export LD_LIBRARY_PATH=$programs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# A repository around the archive is not the one that it was built from.
export GIT_CEILING_DIRECTORIES=$prefix
TESTBED_PACKAGED=$prefix/bin/testbed TESTBED_ROOT=$prefix/share/memory TESTBED_PROGRAMS=$programs \
  exec "$programs/testbed" "$@"
