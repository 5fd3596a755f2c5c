# shellcheck shell=bash
# Shared by tools/run, tools/test, tools/bench, tools/pack and .ci/run. Installing and building leave standard input,
# standard output and the current folder alone.

root=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." >/dev/null && pwd)

# Debian 12's names.
product_packages=(
    g++ cmake ninja-build libtbb-dev libxsimd-dev libxxhash-dev
    libcli11-dev libfmt-dev libpng-dev libtinygltf-dev libtomlplusplus-dev libzstd-dev nlohmann-json3-dev
    libdraco-dev libmeshoptimizer-dev
)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libsquish-dev libenet-dev dpkg-dev file locales pkgconf)
bench_packages=(libbenchmark-dev)
peer_packages=(libnanoflann-dev libembree-dev librecast-dev libopencv-core-dev libopencv-imgproc-dev)
wanted_packages=()
left_out=() # CMake's options for it

note() { printf 'throng: %s\n' "$*" >&2; }

# Status 3, since 1 and 2 belong to the throng command.
give_up() {
    note "$@"
    exit 3
}

apt_get() {
    local as_root=()
    if ((EUID != 0)); then as_root=(sudo); fi
    ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive \
        apt-get -q -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2
}

# Installs those that are missing. It never fails, because the libraries may be present some other way;
# if they are not, configure() says what to install.
install_packages() {
    wanted_packages+=("$@")
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then return; fi

    local package installed missing=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then return; fi

    if ((EUID == 0)) || command -v sudo >/dev/null; then
        note "installing ${missing[*]}"
        apt_get update || true # one unreachable source need not stop the rest
        if apt_get install --yes --no-install-recommends "${missing[@]}"; then return; fi
    fi
    note "could not install packages; as root, run: apt-get update && apt-get install ${missing[*]}"
}

install_for_product() { install_packages "${product_packages[@]}"; }

# Further arguments are packages too.
install_for_tests() { install_packages "${product_packages[@]}" "${test_packages[@]}" "$@"; }

# The libraries that benchmarks compare with are optional: a benchmark leaves out what it cannot find.
install_for_benchmarks() {
    install_for_tests "${bench_packages[@]}"
    install_packages "${peer_packages[@]}"
    if [[ -d $root/build/peers/include/Jolt && -d $root/build/peers/include/entt ]]; then return; fi
    if ! command -v micromamba >/dev/null; then
        note "micromamba is not installed, so Jolt and EnTT are left out"
    elif ! micromamba create --yes --quiet --prefix "$root/build/peers" --override-channels \
        --channel conda-forge jolt-physics entt </dev/null >&2; then
        note "could not install Jolt and EnTT, so they are left out"
    fi
}

job_count() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}"; }

# Has a new build folder leave out what this machine cannot run. The next script that does not call this configures that
# folder afresh, with everything.
leave_out_what_cannot_run() {
    local isa omitted=
    if grep -qsw sse2 /proc/cpuinfo; then
        for isa in sse4:sse4_2 avx2:avx2 avx512:avx512vl; do
            grep -qsw "${isa#*:}" /proc/cpuinfo || omitted+=${omitted:+;}${isa%:*}
        done
    fi
    if [[ -n $omitted ]]; then left_out+=("-DTHRONG_OMIT_ISAS=$omitted"); fi
    # The second device is that of Windows' Subsystem for Linux.
    if [[ ! -e /dev/nvidiactl && ! -e /dev/dxg ]] && ! command -v nvidia-smi >/dev/null; then
        left_out+=(-DTHRONG_WITH_CUDA=OFF)
    fi
}

# Whether the folder was configured for Ninja from this very checkout, and not copied or moved here.
is_configured() {
    [[ -f $1/build.ninja ]] && grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt"
}

# configure PRESET [-DNAME=VALUE...]
configure() {
    local preset=$1 folder=$root/build/$1 log
    shift
    local record=$folder/left-out.txt
    if ! is_configured "$folder" || [[ -s $record && $(<"$record") != "${left_out[*]:-}" ]]; then
        rm -f "$folder/build.ninja"
        printf %s "${left_out[*]:-}" >"$record"
        set -- --fresh ${left_out[@]+"${left_out[@]}"} "$@"
    elif (($# == 0)); then
        return
    fi
    if ! log=$(cd "$root" && cmake --preset "$preset" "$@" 2>&1 </dev/null); then
        printf '%s\n' "$log" >&2
        rm -f "$folder/build.ninja"
        give_up "configuring failed. It needs CMake 3.25, a C++20 compiler and these packages," \
            "or your system's equivalents: ${wanted_packages[*]}"
    fi
}

# build PRESET TARGET [-DNAME=VALUE...]
# Silent when there is nothing to do. Scripts started together take turns.
build() {
    local preset=$1 target=$2 folder=$root/build/$1
    shift 2
    mkdir -p "$folder" || give_up "cannot create $folder"
    (
        if command -v flock >/dev/null; then flock 9; fi
        configure "$preset" "$@"
        if [[ $(ninja -C "$folder" -n "$target" 2>&1) != *"no work to do"* ]]; then
            ninja -C "$folder" -j "$(job_count)" "$target" </dev/null >&2 || give_up "the build failed"
        fi
    ) 9>"$root/build/$preset.lock"
}

# run_tests PRESET [CTEST ARGUMENTS...]
run_tests() {
    (cd "$root" && ctest --parallel "$(job_count)" --preset "$@")
}
