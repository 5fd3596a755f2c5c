# shellcheck shell=bash
# Cross-builds what Throng's DLLs link, from Debian's sources, so that Windows reads files with the same code as Linux.
# Debian has no MinGW builds of these, and C++ that MSVC compiled cannot be linked. It follows packaging.sh.
# shellcheck disable=SC2034,SC2154

windows_prefix=$root/build/windows-libraries
windows_toolchain=(--toolchain "$root/cmake/x86_64-w64-mingw32.cmake" -DCMAKE_PREFIX_PATH="$windows_prefix;/usr/x86_64-w64-mingw32")
# The Debian packages whose licences cover what is in the DLLs.
in_windows_libraries=(libdraco-dev libmeshoptimizer-dev libpng-dev libtbb-dev libz-mingw-w64-dev libzstd-dev gcc-mingw-w64-base mingw-w64-common)

# fetch_sources FOLDER PACKAGE...: from this machine's Debian mirrors, with apt's own settings left alone.
fetch_sources() {
    local folder=$1
    local apart=(-o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder")
    mkdir -p "$folder/lists/partial"
    apt_get update || true
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Identifier: Packages' | sort -u >"$folder/sources.list"
    apt-get -qq "${apart[@]}" update
    (cd "$folder" && apt-get -qq "${apart[@]}" source "${@:2}")
}

# cross_build NAME SOURCE [CMAKE ARGUMENTS...]: and installs it. A static library, unless the arguments say otherwise.
cross_build() {
    local built=$windows_prefix/build/$1
    if [[ -e $built.installed ]]; then return; fi
    cmake -S "$2" -B "$built" -G Ninja -Wno-dev "${windows_toolchain[@]}" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$windows_prefix" -DBUILD_SHARED_LIBS=OFF "${@:3}"
    cmake --build "$built" --target install --parallel "$(job_count)"
    touch "$built.installed"
}

build_windows_libraries() {
    local sources=$windows_prefix/sources
    install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev
    if [[ ! -e $sources/fetched ]]; then
        rm -rf "$windows_prefix"
        fetch_sources "$sources" draco libpng1.6 libzstd meshoptimizer onetbb
        touch "$sources/fetched"
    fi
    link_header_libraries "$windows_prefix"

    # A DLL, so that Throng's two share one set of threads. The name keeps it apart from a game's own oneTBB.
    cross_build tbb "$sources"/onetbb-*/ -DBUILD_SHARED_LIBS=ON -DCMAKE_SHARED_LINKER_FLAGS=-static -DCMAKE_RELEASE_POSTFIX=_throng \
        -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON -DTBB_ENABLE_IPO=OFF
    cross_build png "$sources"/libpng1.6-*/ -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
    cross_build zstd "$sources"/libzstd-*/build/cmake -DZSTD_BUILD_SHARED=OFF -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_LEGACY_SUPPORT=OFF
    cross_build meshoptimizer "$sources"/meshoptimizer-*/
    cross_build draco "$sources"/draco-*/ -DCMAKE_UNITY_BUILD=ON
}
