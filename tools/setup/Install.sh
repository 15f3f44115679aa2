# shellcheck shell=bash
# Installs what is missing, and nothing when all is there. Sourced. Messages go to standard error,
# and standard input is left for the command that follows.

readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/memory-testbed

# shellcheck disable=SC2034  # Used by the scripts that source this one.
readonly BUILD_PACKAGES=(
  bazel-rules-cc bazel-skylib ca-certificates clang-19 g++ libbenchmark-dev libclang-rt-19-dev
  libcli11-dev libfmt-dev libgmock-dev libgtest-dev librapidcheck-dev lld-19 llvm-19
  nlohmann-json3-dev patch
)

say() { printf '%s\n' "$@" >&2; }

# Runs a command while no other installation does. The kernel frees the lock of a killed one.
with_install_lock() {
  mkdir -p "$CACHE" || return
  (
    if ! flock --nonblock 9; then
      say "Waiting for another installation to finish."
      flock 9
    fi
    "$@"
  ) 9>"$CACHE/install.lock" </dev/null >&2
}

# Prints those of the Debian packages that are absent or only partly installed.
missing_packages() {
  local states package
  # shellcheck disable=SC2016  # The fields are dpkg-query's.
  states=$(dpkg-query --show --showformat='[${Package} ${db:Status-Status}]' "$@" 2>/dev/null) || :
  for package; do
    [[ $states == *"[$package installed]"* ]] || printf '%s ' "$package"
  done
}

install_packages() {
  local missing as_root=(env DEBIAN_FRONTEND=noninteractive)
  read -ra missing <<<"$(missing_packages "$@")"
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. Use Debian 12, which has these packages: ${missing[*]}"
    return 1
  fi
  local command="apt-get update && apt-get install --no-install-recommends ${missing[*]}"
  if (($(id -u) != 0)); then
    as_root=(sudo "${as_root[@]}")
    # Only a terminal can answer sudo's question.
    if ! sudo -n true 2>/dev/null &&
      ! { [[ -t 2 ]] && sudo -p "Password for %u, to install ${missing[*]}: " true 2>/dev/null; }; then
      say "Some Debian packages are missing. Run this as root, then try again:" "  $command"
      return 1
    fi
  fi
  say "Installing Debian packages: ${missing[*]}"
  # apt-get refuses to work after an interrupted run until this is done.
  "${as_root[@]}" dpkg --configure --pending || :
  # One unreachable source fails the update, but seldom the installation.
  "${as_root[@]}" apt-get -qq update || :
  if ! "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
    "${missing[@]}" >/dev/null; then
    say "apt-get failed, as shown above. Get this to work as root, then try again:" "  $command"
    return 1
  fi
}

# need_packages PACKAGE...
need_packages() {
  [[ -z $(missing_packages "$@") ]] || with_install_lock install_packages "$@"
}

# A conda prefix cannot be moved into place, so a marker, written last, says that it is whole.
has_conda_program() { [[ -e $CACHE/$1-$2/.installed && -x $CACHE/$1-$2/bin/${3:-$1} ]]; }

install_conda_program() {
  local prefix=$CACHE/$1-$2 installer log
  ! has_conda_program "$@" || return 0
  # A shell that is set up for micromamba may have it as a function, and its path in MAMBA_EXE.
  if ! installer=$(type -P micromamba || type -P "${MAMBA_EXE:-mamba}" || type -P conda); then
    say "$1 $2 comes from conda-forge, and Debian 12 has no client for it." \
      "Put micromamba on PATH (one file, no root; see its installation guide), then try again."
    return 1
  fi
  say "Installing $1 $2 from conda-forge in $prefix"
  rm -rf "$prefix" || return
  # Not --quiet, which hides the errors too.
  if ! log=$("$installer" create --yes --prefix "$prefix" --override-channels \
    --channel conda-forge "$1=$2" 2>&1); then
    say "$log"
    say "${installer##*/} failed, as shown above. Check that it can reach conda-forge, then try again."
    return 1
  fi
  touch "$prefix/.installed"
}

# need_conda_program NAME VERSION [PROGRAM]: provides $CACHE/NAME-VERSION/bin/PROGRAM, or NAME.
need_conda_program() {
  has_conda_program "$@" || with_install_lock install_conda_program "$@"
}
