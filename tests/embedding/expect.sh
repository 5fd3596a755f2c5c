# shellcheck shell=bash
# Shared by the scripts that use Throng from outside.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect WHAT ACTUAL EXPECTED
expect() {
    if [[ -z $2 || $2 != "$3" ]]; then
        printf 'FAILED  %s\ngot:\n%s\nexpected:\n%s\n' "$1" "$2" "$3"
        exit 1
    fi
    echo "ok      $1"
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || {
        cat "$scratch/log" >&2
        return 1
    }
}

# build_consumer NAME [CMAKE ARGUMENTS...]: a copy of consumer/, built in $scratch/NAME.
build_consumer() {
    local folder=$scratch/$1
    shift
    mkdir -p "$folder/source/embedding" "$folder/source/support"
    cp -r "$here/consumer" "$here/scenario" "$folder/source/embedding"
    cp "$here/../support/must.hpp" "$folder/source/support"
    quietly cmake -S "$folder/source/embedding/consumer" -B "$folder" -G Ninja "$@"
    quietly cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
