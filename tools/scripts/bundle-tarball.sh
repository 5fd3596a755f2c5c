#!/usr/bin/env bash
# bundle-tarball.sh FOLDER LICENCE_FOLDER FILE...: copies what the files load, but for glibc, to where their run paths
# point. See cmake/Install.cmake.
set -euo pipefail
# shellcheck source=tools/scripts/libraries.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/libraries.sh"
folder=$1 licences=$2
shift 2

libraries=$(libraries_of "$@")
while IFS= read -r library; do
    case ${library##*/} in
        ld-linux* | libc.so.* | libm.so.* | libmvec.so.* | libdl.so.* | libpthread.so.* | librt.so.* | libthrong_c.so*) ;;
        libstdc++.so.* | libgcc_s.so.*) copy_library "$library" "$folder/c++" "$licences" ;;
        *) copy_library "$library" "$folder" "$licences" ;;
    esac
done <<<"$libraries"
