#!/usr/bin/env bash
# Usage: MockRegistry.sh FOLDER PLATFORMS
# Stands in for the modules that Bazel itself depends on, which it would otherwise download, and
# prints the options that select them. rules_cc and platforms are real; the rest are empty. Any other
# module fails to resolve.
set -euo pipefail

folder=$1
mkdir -p "$folder/registry"
echo "common --registry=file://$folder/registry --lockfile_mode=off"

# module NAME [LINE]
module() {
  mkdir -p "$folder/$1"
  printf 'module(name = "%s")\n%s\n' "$1" "${2:-}" >"$folder/$1/MODULE.bazel"
  echo "common --override_module=$1=$folder/$1"
}

for name in apple_support buildozer protobuf rules_java rules_license rules_proto \
  rules_python zlib; do
  module "$name"
done
cp -r "${BASH_SOURCE[0]%/*}/../no_python/python" "$folder/rules_python"
cp -rLT /usr/share/bazel/rules/cc "$folder/rules_cc"
module rules_cc 'bazel_dep(name = "platforms")'
cp -rLT "$2" "$folder/platforms"
module platforms 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")'
