#!/usr/bin/env bash
# Installs what is missing, builds build/bin/bench4xpu and runs it with these arguments.
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/prepare.sh"

install_missing "${build_packages[@]}"
build release
exec "$source_dir/build/bin/bench4xpu" "$@"
