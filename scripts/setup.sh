# shellcheck shell=bash
# Functions that the other scripts share. Sourcing this file changes to the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Installs those of the named Debian packages that are missing. Other systems are left to CMake.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
    --no-install-recommends "${missing[@]}" >/dev/null
}

# GCC 16 and CMake 4.4 are newer than most systems' packages, so they are left to the user.
install_build_packages() {
  install_packages ninja-build git libhwy-dev libfmt-dev libcli11-dev \
    nlohmann-json3-dev libfast-float-dev zlib1g-dev libpugixml-dev libtomlplusplus-dev
}

# Puts a Python with the tools of requirements-dev.txt first on the path.
use_python_tools() {
  install_packages python3 python3-dev python3-venv libegl1 libgl1 libopengl0 libglib2.0-dev-bin \
    libxkbcommon0 libdbus-1-3 libfontconfig1
  if ! cmp -s requirements-dev.txt .venv/requirements-dev.txt; then
    python3 -m venv .venv
    .venv/bin/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
    cp requirements-dev.txt .venv/
  fi
  export VIRTUAL_ENV=$PWD/.venv PATH=$PWD/.venv/bin:$PATH
}

install_test_tools() {
  install_build_packages
  install_packages libgtest-dev libgmock-dev libopenmpi-dev openmpi-bin chromium fonts-liberation
  use_python_tools
}

install_lint_tools() {
  install_test_tools
  install_packages libnanoflann-dev libcgal-dev shellcheck eslint gfortran
}

# build PRESET [CMAKE OPTIONS...]
build() {
  cmake --preset "$@" --log-level=WARNING >/dev/null
  cmake --build --preset "$1" >&2
}
