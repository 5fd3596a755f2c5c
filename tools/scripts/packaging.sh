# shellcheck shell=bash
# Shared by tools/package and the checks of packages and platforms. It follows common.sh.
# shellcheck disable=SC2154

# shellcheck source=tools/scripts/libraries.sh
source "$root/tools/scripts/libraries.sh"

python_tools=$root/build/package-tools
# Debian's packages of headers whose code ends up in the binaries.
compiled_in=(libcli11-dev libtinygltf-dev libtomlplusplus-dev libxsimd-dev libxxhash-dev nlohmann-json3-dev)

# conda_install PREFIX ARGUMENT...: unless it is there.
conda_install() {
    if [[ -s $1/conda-meta/history ]]; then return; fi
    command -v micromamba >/dev/null || give_up "micromamba is not installed, and is needed for: ${*:2}"
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@" </dev/null >&2
}

# Prints a Python that has the stable ABI of nanobind.
recent_python() {
    if python3 -c 'import sys; sys.exit(sys.version_info < (3, 12))'; then
        echo python3
    else
        conda_install "$root/build/python-3.12" python=3.12
        echo "$root/build/python-3.12/bin/python"
    fi
}

# Puts them first on the path.
use_python_tools() {
    if [[ ! -e $python_tools/installed ]]; then "$(recent_python)" -m venv "$python_tools"; fi
    PATH=$python_tools/bin:$python_tools/Scripts:$PATH
    if [[ -e $python_tools/installed ]]; then return; fi
    python -m pip install --quiet nanobind==3.1.0 numpy scikit-build-core wheel {auditwheel,patchelf}'; sys_platform == "linux"'
    touch "$python_tools/installed"
}

# use_dotnet MAJOR_VERSION: puts conda-forge's SDK first on the path.
use_dotnet() {
    conda_install "$root/build/dotnet-$1" "dotnet-sdk=$1"
    export DOTNET_ROOT=$root/build/dotnet-$1/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 \
        DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
    PATH=$DOTNET_ROOT:$PATH
}

# As .NET names this system.
runtime_name() {
    local system=win cpu=x64
    if [[ $OSTYPE == linux* ]]; then system=linux; fi
    if [[ $OSTYPE == darwin* ]]; then system=osx; fi
    if [[ $(uname -m) == a*64 && $(uname -m) != amd64 ]]; then cpu=arm64; fi
    echo "$system-$cpu"
}

# link_header_libraries PREFIX: a cross compiler must not see the rest of /usr/include.
link_header_libraries() {
    mkdir -p "$1/include" "$1/lib/any/cmake"
    cp -r /usr/lib/*/cmake/xsimd "$1/lib/any/cmake"
    ln -sf /usr/include/{nlohmann,tiny_gltf.h,toml++,xsimd,xxhash.h} "$1/include"
}

# copy_debian_licences FOLDER PACKAGE...
copy_debian_licences() {
    local package
    for package in "${@:2}"; do install -D -m 644 "/usr/share/doc/$package/copyright" "$1/$package"; done
}

# bundled_with FILE...: what they load, but for Throng's own libraries and the C and C++ runtimes.
bundled_with() {
    libraries_of "$@" | grep -vE '/(ld-linux[^/]*|lib(c|m|mvec|dl|pthread|rt|gcc_s|stdc\+\+|throng_c)\.so[.0-9]*)$'
}

# gather_licences FOLDER FILE...: for what is inside those files or travels with them. Elsewhere than on Linux, that is
# all that vcpkg has installed under THRONG_VCPKG_PREFIX.
gather_licences() {
    local folder=$1 library libraries
    shift
    mkdir -p "$folder"
    if [[ $OSTYPE != linux* ]]; then
        for library in "${THRONG_VCPKG_PREFIX:?}"/share/*/copyright; do cp "$library" "$folder/$(basename "$(dirname "$library")")"; done
        return
    fi
    copy_debian_licences "$folder" "${compiled_in[@]}"
    libraries=$(bundled_with "$@")
    while IFS= read -r library; do copy_licence "$library" "$folder"; done <<<"$libraries"
}

# gather_for_linux FOLDER FILE...: copies them and what they load into one folder. Those others become libthrong_NAME.so,
# since Unity ships only files that end in .so, and a game may have its own libz or libpng.
gather_for_linux() {
    local folder=$1 library libraries name renamed=(--replace-needed libthrong_c.so.0 libthrong_c.so)
    shift
    libraries=$(bundled_with "$@")
    cp -L "$@" "$folder"
    strip --strip-unneeded "$folder"/*.so
    while IFS= read -r library; do
        name=${library##*/lib}
        name=libthrong_${name%%.so*}.so
        install -m 755 "$library" "$folder/$name"
        renamed+=(--replace-needed "${library##*/}" "$name")
    done <<<"$libraries"
    for library in "$folder"/*.so; do
        patchelf "${renamed[@]}" "$library"
        patchelf --set-soname "${library##*/}" "$library"
        # shellcheck disable=SC2016
        patchelf --set-rpath '$ORIGIN' "$library"
    done
}
