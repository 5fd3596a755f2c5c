#!/usr/bin/env bash
# assemble.sh BUILD_FOLDER NEW_FOLDER: copies the built programs, and all that they load, to a folder for a GPU machine.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tools/scripts/libraries.sh
source "$here/../scripts/libraries.sh"
build=$1 folder=$2
limit=40000000 # bytes

mkdir "$folder" "$folder"/{bin,lib,libexec,licenses}
install -m 755 "$here/check-gpu" "$folder"
install -m 644 "$here/../../LICENSE" "$folder/licenses/throng"
for program in throng_gpu_command mask_device_tests throng_gpu_timing; do
    name=${program%_gpu_command}
    install -m 755 --strip "$build/bin/$program" "$folder/libexec/$name"
    install -m 755 "$here/launcher.sh" "$folder/bin/$name"
done

libraries=$(libraries_of "$folder"/libexec/*)
libc=$(grep '/libc\.so\.6$' <<<"$libraries")
# The driver loads these too, and the parts of one glibc do not work with another's.
libraries+=$(printf '\n%s' "${libc%/*}"/{libdl.so.2,libpthread.so.0,librt.so.1,libutil.so.1})
while IFS= read -r library; do copy_library "$library" "$folder/lib" "$folder/licenses"; done <<<"$libraries"
mv "$folder"/lib/ld-linux* "$folder/lib/ld.so"

bytes=$(du --summarize --bytes "$folder" | cut -f 1)
if ((bytes >= limit)); then
    echo "throng: the folder holds $bytes bytes; it must be under $limit" >&2
    exit 1
fi
