#!/usr/bin/env bash
# Runs a copy of tools/run and tools/test on a pretend machine: its PATH has only basic utilities and
# stand-ins that log their calls, so nothing is installed or compiled.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
scratch=$(cd -P "$scratch" && pwd)
checkout="$scratch/my checkout"
mkdir -p "$checkout/tools" "$scratch/bin" "$scratch/elsewhere"
cp -R "$(dirname "$0")"/../../tools/{run,test,scripts} "$checkout/tools"
for utility in bash dirname env getconf mkdir readlink rm; do
    ln -s "$(command -v "$utility")" "$scratch/bin"
done
# This grep finds the pretend machine's CPU.
# shellcheck disable=SC2016 # the stand-in expands it
printf '#!/usr/bin/env bash\nexec %q "${@/#\\/proc\\/cpuinfo/%q}"\n' "$(command -v grep)" "$scratch/cpuinfo" >"$scratch/bin/grep"
chmod +x "$scratch/bin/grep"
echo "flags : sse2 sse4_2 avx" >"$scratch/cpuinfo"

# stand_in PATH [BODY]
stand_in() {
    printf '#!/usr/bin/env bash\necho "%s $*" >>%q\n%s\n' "${1##*/}" "$scratch/calls" "${2:-echo chatter}" >"$1"
    chmod +x "$1"
}

# Sets status, out, err and calls.
run() {
    : >"$scratch/calls"
    status=0
    out=$(cd "$scratch/elsewhere" && PATH=$scratch/bin "$checkout/tools/$1" "${@:2}" 2>"$scratch/err") || status=$?
    err=$(<"$scratch/err")
    calls=$(<"$scratch/calls")
}

# expect DESCRIPTION TEXT PATTERN
expect() {
    # shellcheck disable=SC2053 # the right side is meant as a pattern
    if [[ $2 != $3 ]]; then
        printf 'FAILED: %s\nwanted: %s\ngot: %s\n' "$1" "$3" "$2"
        exit 1
    fi
}

run run
expect "without apt or CMake it says what to install" "$status $out $err" "3  *CMake 3.25*libtbb-dev*"

stand_in "$scratch/bin/dpkg-query" 'echo "installed g++"; echo "config-files cmake"; exit 1'
stand_in "$scratch/bin/sudo" '"$@"'
for program in apt-get cmake ninja ctest; do stand_in "$scratch/bin/$program"; done
mkdir -p "$checkout/build/release/bin"
stand_in "$checkout/build/release/bin/throng" 'pwd; exit 2'

run run "my level.obj" --json
expect "it updates, then installs what is missing" "$calls" "*apt-get*update*apt-get*install*recommends cmake ninja-build*"
expect "it builds only the product" "$calls" "*ninja*throng_command*throng run my level.obj --json"
expect "it leaves out the kernels that the CPU lacks" "$calls" "*--fresh -DTHRONG_OMIT_ISAS=avx2;avx512*"
if [[ ! -e /dev/nvidiactl && ! -e /dev/dxg ]]; then
    expect "without a driver it leaves out CUDA" "$calls" "*-DTHRONG_WITH_CUDA=OFF*"
fi
expect "it installs nothing for the tests" "${calls#*apt-get}" "!(*gtest*)"
expect "only the command prints, in the caller's folder" "$status $out" "2 $scratch/elsewhere"

touch "$checkout/build/release/build.ninja"
echo "CMAKE_HOME_DIRECTORY:INTERNAL=/where/it/was" >"$checkout/build/release/CMakeCache.txt"
run run
expect "a moved checkout is configured afresh" "$calls" "*cmake --preset release --fresh*"

echo "CMAKE_HOME_DIRECTORY:INTERNAL=$checkout" >"$checkout/build/release/CMakeCache.txt"
stand_in "$scratch/bin/cmake" ': >build/release/build.ninja'
: >"$checkout/build/release/build.ninja"
stand_in "$scratch/bin/dpkg-query" 'printf "installed %s\n" "$@"'
stand_in "$scratch/bin/ninja" 'echo "ninja: no work to do."'
run run
expect "a second run is silent" "$err" ""
expect "a second run neither installs nor configures" "$calls" "!(*apt-get*|*--preset*)"

echo "flags : sse2 sse4_2 avx2 avx512vl" >"$scratch/cpuinfo"
stand_in "$scratch/bin/nvidia-smi"
run run
expect "it builds what the machine has gained" "$calls" "*cmake --preset release --fresh"$'\n*'

rm "$scratch/bin/nvidia-smi" "$checkout/build/release/build.ninja"
echo "flags : sse2" >"$scratch/cpuinfo"
run run
run test -DSOME=thing -R io
expect "the tests have everything built again" "$calls" "*--fresh -DTHRONG_BUILD_TESTS=ON*"
expect "options reach CMake and CTest" "$calls" "*librapidcheck-dev*TESTS=ON -DSOME=thing*ctest*release -R io"

run run
expect "a whole build stays whole" "$calls" "!(*--preset*)"

stand_in "$scratch/bin/ninja" 'exit 1'
run run
expect "an old binary is not run after a failed build" "$status $out $err" "3  *the build failed"
