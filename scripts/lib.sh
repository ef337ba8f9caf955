# shellcheck shell=bash
# What the scripts share: installing Debian packages and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's Python, which is the one that sees Debian's python3-* packages.
python=/usr/bin/python3

build_packages=(
  g++ cmake ninja-build pkg-config python3 python3-glad
  libegl-dev libegl-mesa0 libgl1-mesa-dri
  libglm-dev libcli11-dev nlohmann-json3-dev libfmt-dev libxxhash-dev
  libstb-dev libisal-dev libspng-dev libturbojpeg0-dev libwebp-dev fonts-dejavu-core
  libassimp-dev libdraco-dev libmeshoptimizer-dev libfast-float-dev libexpat1-dev libminizip-dev
)

test_packages=(
  libgtest-dev python3-pytest python3-numpy python3-pil python3-jsonschema python3-png
  pngcheck ffmpeg assimp-testmodels time
  python3-yaml zsh groff-base dpkg-dev file
)

# Installs those of the named packages that are missing.
need_packages() {
  local installed package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "error: this script installs Debian packages; on other systems use the CMake commands in README.md" >&2
    exit 3
  fi
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq </dev/null >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      "${missing[@]}" </dev/null >&2 || exit 3
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  cmake -S "$root" -B "$1" -G Ninja -DPython3_EXECUTABLE="$python" --log-level=WARNING "${@:2}" </dev/null >&2
}

# Builds build/tessera if it is stale, and is silent if it is not.
build_program() {
  need_packages "${build_packages[@]}"
  [[ -f $root/build/build.ninja ]] || configure "$root/build" -DTESSERA_TESTS=OFF || exit 3
  ninja -C "$root/build" -j "$(nproc)" tessera </dev/null |
    sed -u -E '/^ninja: (Entering|no work)|Re-checking globbed/d' >&2
  ((PIPESTATUS[0] == 0)) || exit 3
}

# Builds the program and the tests in FOLDER: build_all FOLDER [CMAKE OPTION...]
build_all() {
  need_packages "${build_packages[@]}" "${test_packages[@]}"
  configure "$1" -DTESSERA_TESTS=ON -DTESSERA_WERROR=ON "${@:2}"
  ninja -C "$1" -j "$(nproc)" >&2
}
