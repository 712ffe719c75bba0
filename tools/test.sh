#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to CMake.
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/prepare.sh"

install_missing "${build_packages[@]}" \
    libgmock-dev libgtest-dev librapidcheck-dev \
    python3-numpy python3-pytest python3-scipy \
    chromium clang-tools fonts-dejavu-core libopenmpi-dev openmpi-bin
build test "$@"
cd "$source_dir"
ctest --preset test --parallel 2
