#!/usr/bin/env bash
# test.sh BUILD_FOLDER: the C# wrapper, under Mono.
# shellcheck source=tests/embedding/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
root=$here/../..
export LD_LIBRARY_PATH=$1/bindings/c:$1/bindings/c_io PYTHONDONTWRITEBYTECODE=1 THRONG_SOURCE=$root

# run SOURCE...
run() {
    mcs -warnaserror -reference:"$scratch/Throng.dll" -out:"$scratch/program.exe" "$@" >&2
    mono "$scratch/program.exe"
}

python3 "$root/bindings/csharp/generate.py" --check
mcs -warnaserror -unsafe -target:library -out:"$scratch/Throng.dll" -recurse:"$root/bindings/csharp/Throng/*.cs"
python3 "$here/csharp/print_layouts.py" | cc -x c -I "$root/bindings/c/include" -I "$root/bindings/c_io/include" -o "$scratch/layouts" -

expect "the wrapper" "$(run "$here"/csharp/*Test.cs)" passed
expect "layouts as the C compiler has them" "$(mono "$scratch/program.exe" layouts | sort)" "$("$scratch/layouts" | sort)"
expect "the example" "$(run "$root/examples/Embed.cs")" "$("$1/bin/embed_c_example")"
expect "one hash from C# and C++" "$(run "$here/scenario/Scenario.cs")" "$("$1/bin/scenario_cpp")"
