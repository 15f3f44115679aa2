#!/usr/bin/env bash
# Usage: Pack.sh ARCHIVE TREE...
# Packs the trees as one, adding the files for pkg-config and what the programs need of the system.
set -euo pipefail

archive=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for tree; do
  cp -rL --no-preserve=mode "$tree/." "$work"
done
chmod +x "$work"/bin/* "$work"/libexec/memory/*

mkdir "$work/lib/pkgconfig"
# -Xlinker, since pkg-config leaves a space unescaped in a path that follows -Wl.
# shellcheck disable=SC2016  # The variable is pkg-config's.
for checked in 0 1; do
  name=memory
  ((checked == 0)) || name=memory-checked
  for kind in '|-Xlinker --export-dynamic-symbol-list -Xlinker ${libdir}/memory.symbols' \
    '-shared|-Xlinker -rpath -Xlinker ${libdir}'; do
    sed "s|@NAME@|$name${kind%|*}|; s|@CHECKED@|$checked|; s|@LINK@|${kind#*|}|" \
      "${BASH_SOURCE[0]%/*}/package/memory.pc.in" >"$work/lib/pkgconfig/$name${kind%|*}.pc"
  done
done

# The one library that the programs load and that a plain system lacks.
cp -L "$(ldd "$work/libexec/memory/testbed" | awk '/libfmt/ { print $3 }')" "$work/libexec/memory"
mkdir "$work/share/memory/licences"
for package in libcli11-dev libfmt-dev libgtest-dev librapidcheck-dev nlohmann-json3-dev \
  libclang-rt-19-dev; do
  cp -L "/usr/share/doc/$package/copyright" "$work/share/memory/licences/$package"
done

tar --create --directory "$work" --sort=name --mtime=2000-01-01Z --owner=0 --group=0 \
  --numeric-owner --mode=a+rX,go-w bin include lib libexec share | gzip -3 -n >"$archive"
