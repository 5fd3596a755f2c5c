# NOT YET RUN. actionlint passes it, but no service has run it, and nothing has been built with MSVC or on macOS.
#
# Builds and tests on three systems and makes the packages. A tag such as v0.2.0 publishes them, which needs an
# environment "release" with the secret NUGET_API_KEY, and this workflow as a trusted publisher on PyPI.
name: packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git python3
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: tools/test
      - run: tools/package wheel native
      - run: THRONG_NATIVE="$PWD/build/packages/native" tools/package nuget unity
      - run: tools/check-packages wheel nuget unity workflow
      - uses: actions/upload-artifact@v4
        with:
          name: built-linux
          path: |
            build/packages/*.whl
            build/packages/native

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-2022, triplet: x64-windows-static-md }
          - { runner: macos-15, triplet: arm64-osx }
    runs-on: ${{ matrix.runner }}
    env:
      TRIPLET: ${{ matrix.triplet }}
      CMAKE_GENERATOR: Ninja
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - name: Install the libraries, all of them static
        run: |
          vcpkg="${RUNNER_TEMP//\\//}/vcpkg"
          git clone --depth 1 https://github.com/microsoft/vcpkg "$vcpkg"
          "$vcpkg/bootstrap-vcpkg.sh" -disableMetrics
          "$vcpkg/vcpkg" install --triplet "$TRIPLET" cli11 draco fmt gtest libpng libsquish meshoptimizer \
            nlohmann-json rapidcheck 'tbb[core]' tinygltf tomlplusplus xsimd xxhash zstd
          compiler=$([[ $RUNNER_OS == Windows ]] && echo cl || echo clang++)
          {
            echo "CXX=$compiler"
            echo "CC=${compiler%++}"
            echo "THRONG_VCPKG_PREFIX=$vcpkg/installed/$TRIPLET"
            echo "CMAKE_ARGS=-DCMAKE_TOOLCHAIN_FILE=$vcpkg/scripts/buildsystems/vcpkg.cmake -DVCPKG_TARGET_TRIPLET=$TRIPLET"
          } >>"$GITHUB_ENV"
      - name: Build and test
        run: |
          read -ra arguments <<<"$CMAKE_ARGS"
          cmake --preset release -DTHRONG_BUILD_TESTS=ON "${arguments[@]}"
          cmake --build --preset release
          ctest --preset release
      - run: CMAKE_BUILD_PARALLEL_LEVEL=3 tools/package wheel native
      - name: Play the siege from the wheel
        run: |
          python -m pip install build/packages/*.whl
          throng run examples/scenes/siege.toml --characters 300 --ticks 300
          python tests/packages/siege.py 300 300 examples/scenes/siege.toml tests/tools/fixtures/exports/keep.fbx
      - uses: actions/upload-artifact@v4
        with:
          name: built-${{ matrix.triplet }}
          path: |
            build/packages/*.whl
            build/packages/native

  gather:
    needs: [linux, others]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: actions/download-artifact@v4
        with:
          pattern: built-*
          merge-multiple: true
          path: build/packages
      - run: THRONG_NATIVE="$PWD/build/packages/native" tools/package nuget unity
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/*.*

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: gather
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Check that the tag is the packages' version
        run: test -f "Throng.${GITHUB_REF_NAME#v}.nupkg" && mkdir dist && cp ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
      - run: dotnet nuget push ./*.nupkg --source https://api.nuget.org/v3/index.json --api-key "$NUGET_API_KEY"
        env:
          NUGET_API_KEY: ${{ secrets.NUGET_API_KEY }}
      - run: gh release create "$GITHUB_REF_NAME" ./*.whl ./*.nupkg ./*.tgz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
