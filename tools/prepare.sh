# shellcheck shell=bash
# What tools/run.sh and tools/test.sh share: the Debian and Ubuntu packages, and the build.
# Everything here talks on standard error, which leaves standard output to the program.

source_dir=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

build_packages=(
    g++ cmake ninja-build pkg-config
    libbenchmark-dev libboost-program-options-dev libeigen3-dev libfmt-dev libhwloc-dev libzip-dev
    nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
    libopenblas-dev libclblast-dev libopenmpi-dev openmpi-bin
)

# install_missing PACKAGE...
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; assuming that the like of these is installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists as they are." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build PRESET [CMAKE_OPTION...]
build() (
    cd "$source_dir"
    # A build folder that was made by hand keeps its generator.
    local generator=()
    if [[ $1 =~ ^(release|test)$ && -f build/Makefile ]]; then
        generator=(-G "Unix Makefiles")
    fi
    cmake --preset "$1" "${generator[@]}" --log-level=WARNING "${@:2}" >/dev/null
    cmake --build --preset "$1" --parallel "$(nproc)" >&2
)
