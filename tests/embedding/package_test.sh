#!/usr/bin/env bash
# package_test.sh BUILD_FOLDER: packs and installs Throng, moves it, and builds programs against it.
# shellcheck source=tests/embedding/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/expect.sh"
build=$1
prefix="$scratch/moved here"
hash=$("$build/bin/scenario_cpp")

quietly cmake --install "$build" --prefix "$scratch/prefix"
mv "$scratch/prefix" "$prefix"
library=$(find "$prefix" -name libthrong_c.so)
expect "the command runs" "$("$prefix/bin/throng" run --ticks 1 --characters 50 --json | grep -c '"characters": 50')" 1
expect "the C library exports the tables' functions and nothing else" \
    "$(nm --dynamic --defined-only --format=just-symbols "$library" | sort)" \
    "$(sed -n 's/^THRONG_FUNCTION(\(.*\))$/\1/p' "$here/c_functions.inc" | sort)"
expect "the loaders' library exports its header's functions and nothing else" \
    "$(nm --dynamic --defined-only --format=just-symbols "${library/throng_c/throng_io_c}" | sort)" \
    "$(grep -oP '^THRONG_IO_API \w+ \K\w+' "$prefix/include/throng/io.h" | sort)"

build_consumer installed -DCMAKE_PREFIX_PATH="$prefix"
expect "find_package: C++" "$("$scratch/installed/from_cpp")" "$hash"
expect "find_package: C" "$("$scratch/installed/from_c")" "$hash"
expect "find_package: throng::io" "$("$scratch/installed/from_io")" "100 characters, 3 ticks"

# pkg-config cannot give a path with a space to a shell.
mv "$prefix" "$scratch/prefix"
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name throng.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..
read -ra flags <<<"$(pkg-config --cflags --libs throng)"
cc "$here/scenario/scenario.c" "${flags[@]}" -o "$scratch/c"
expect "pkg-config: C" "$("$scratch/c")" "$hash"
read -ra flags <<<"$(pkg-config --cflags --libs throng-cpp)"
c++ -std=c++20 "$here/scenario/scenario.cpp" "${flags[@]}" -o "$scratch/cpp"
expect "pkg-config: C++" "$("$scratch/cpp")" "$hash"

# What a file of the tarball's loads from outside it.
system_needs() {
    ldd "$1" | grep -vF -e "$tarball/" -e linux-vdso |
        sed -E 's/^\s*//; s/\.so.*//; s/^(.*ld-linux.*|libc|libm|libdl|libpthread|librt)$/glibc/' | LC_ALL=C sort -u | xargs
}

if command -v dpkg-shlibdeps >/dev/null; then
    quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages"
    unset LD_LIBRARY_PATH
    tarball="$scratch/unpacked here"
    mkdir "$tarball"
    tar -xf "$scratch"/packages/throng-*.tar.gz -C "$tarball" --strip-components 1
    expect "the tarball's headers" "$(find "$tarball" -name throng.h | wc -l)" 1
    expect "the tarball's command" "$("$tarball/bin/throng" --version)" "$("$build/bin/throng" --version)"
    expect "its needs" "$(system_needs "$tarball/bin/throng")" glibc
    expect "its C library's needs" "$(system_needs "$(find "$tarball" -name libthrong_c.so)")" "glibc libgcc_s libstdc++"
    expect "its loaders' needs" "$(system_needs "$(find "$tarball" -name libthrong_io_c.so)")" "glibc libgcc_s libstdc++"
    expect "its C library loads no reader" "$(ldd "$(find "$tarball" -name libthrong_c.so)" | grep -cE 'draco|gltf|meshopt|png' || true)" 0
    dpkg-deb --extract "$scratch"/packages/throng_*.deb "$scratch/deb"
    expect "the .deb" "$("$scratch/deb/usr/bin/throng" --version)" "$("$build/bin/throng" --version)"
    expect "the .deb carries no other's library" "$(find "$scratch/deb" -name 'libtbb*' | wc -l)" 0
    expect "the .deb's needs" "$(dpkg-deb --field "$scratch"/packages/throng_*.deb Depends | grep -c libpng)" 1
fi
