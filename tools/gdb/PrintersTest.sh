#!/usr/bin/env bash
# Usage: PrintersTest.sh PRINTERS SUBJECT
# shellcheck disable=SC2016  # $get is gdb's.
set -euo pipefail

# Each expression, then a pattern for what it prints.
cases=(
  hero 'RootPtr<Knight> (moved) = {get() = 0x*}'
  '$get(hero)->hp' 100
  '$get($get(hero)->rival)->hp' 80
  '$get($get(hero)->rival) == real_rival' true
  '$get($get(hero)->first_base)->hp' 80
  '$get($get(hero)->second_base) == (Armed*) real_rival' true
  '$get(hero)->nobody' 'ObjectPtr<Knight> null'
  '$get(hero)->wide' 'ObjectPtr<Wide*> of length 2 (moved) = {?0? = {number = 9}, ?1? = {number = 9}}'
  '$get(hero)->scores' 'Vector of length 3, capacity 3 = {3, 1, 4}'
  '$get($get(hero)->scores)[2]' 4
  '$get(hero)->empty' 'Vector of length 0, capacity 0'
  '*$get(hero)' '{*hp = 100, rival = ObjectPtr<Knight> (moved) = {get() = 0x*}, *}'
  borrowed '*RootPtr<Knight> (moved) = {get() = 0x*}'
  '*(Memory::Vector<int>*) &garbage' 'Vector (uninitialised or stale)'
  far 'RootPtr<Armed> (moved) = {get() = 0x*}'
  '$get(far) == real_far' true
  stale 'ObjectPtr<int> (uninitialised or stale)'
  pinned 'PinnedPtr<int> = {get() = 0x*}'
  '*$get(pinned)' 5
  '$get(watched)->hp' 80
  dead 'WeakPtr<Knight> null (its target died)'
  expired 'WeakPtr<int> null (expired)'
)

commands=()
for ((i = 0; i < ${#cases[@]}; i += 2)); do
  commands+=(-ex "print ${cases[i]}")
done
output=$(gdb -nx -batch -iex 'set debuginfod enabled off' -x "$1" -ex run -ex 'set language c++' \
  "${commands[@]}" "$2" 2>&1) || :
mapfile -t printed < <(sed -n 's/^\$[0-9]* = //p' <<<"$output")
for ((i = 0; i < ${#cases[@]}; i += 2)); do
  # shellcheck disable=SC2053  # It is a pattern.
  [[ ${printed[i / 2]:-} != ${cases[i + 1]} ]] || continue
  printf '%s should print %s\n\n%s\n' "${cases[i]}" "${cases[i + 1]}" "$output"
  exit 1
done
