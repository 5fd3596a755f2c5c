# shellcheck shell=bash
# Gathers shared libraries, for the tarball, tools/pack and tools/package.

# libraries_of FILE...: the path of each library that they load, the loader among them.
libraries_of() {
    local listing
    listing=$(ldd "$@") || return
    if grep 'not found' <<<"$listing" >&2; then return 1; fi
    sed -n 's|^\t\(.* => \)\?\(/.*\) (0x[0-9a-f]*)$|\2|p' <<<"$listing" | sort -u
}

# copy_library PATH FOLDER LICENCE_FOLDER
copy_library() {
    install -D -m 755 "$1" "$2/${1##*/}"
    copy_licence "$1" "$3"
}

# copy_licence LIBRARY FOLDER: if Debian's package database knows it.
copy_licence() {
    local package real
    real=$(readlink -f "$1")
    # The database may have it under /lib or /usr/lib.
    package=$(dpkg-query --search "*${real#/usr}" 2>/dev/null | sed -n '1s/[:,].*//p') || true
    if [[ -f /usr/share/doc/$package/copyright ]]; then
        install -D -m 644 "/usr/share/doc/$package/copyright" "$2/$package"
    else
        echo "throng: found no licence for $1; add it before passing this copy on" >&2
    fi
}
