# Builds and tests on Linux, Windows and macOS. A tag that begins with v gets the packages.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The packages need the libraries of the system that they are built on.
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - run: .ci/run
      - uses: mamba-org/setup-micromamba@v2
      - run: packaging/quickstart --packages
      - run: tests/test_smoke.sh "$PWD/build-portable/bin/stridescope-cli"
      - run: mkdir packages && cp build/*.deb build/*-linux.tar.gz build-portable/bin/stridescope-cli packages
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: packages

  windows:
    needs: linux
    runs-on: windows-latest
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: >-
            gcc:p cmake:p ninja:p nsis:p qt6-base:p qt6-charts:p qt6-svg:p boost:p cli11:p fmt:p
            nlohmann-json:p opencl-headers:p opencl-clhpp:p
      - uses: actions/download-artifact@v4
        with:
          name: linux
          path: build-portable/bin
      - run: cmake --preset default -DSTRIDESCOPE_TESTS=OFF && cmake --build --preset default
      # The machine has no OpenCL driver.
      - run: NO_DEVICE=1 tests/test_smoke.sh "$PWD/build/bin/stridescope-cli.exe"
      - run: build/bin/stridescope.exe --export plot.svg tests/data/run-v1.json && grep -q Bandwidth plot.svg
      - run: cd build && cpack
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/stridescope-*-windows.*

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja qt boost cli11 fmt icu4c nlohmann-json opencl-headers opencl-clhpp-headers
      - run: packaging/quickstart --build
      # A virtual Mac has no OpenCL device.
      - run: NO_DEVICE=1 tests/test_smoke.sh "$PWD/build/bin/stridescope-cli"
      - run: |
          build/bin/stridescope.app/Contents/MacOS/stridescope --export plot.svg tests/data/run-v1.json
          grep -q Bandwidth plot.svg
      - run: cd build && cpack
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/*.dmg

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [linux, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packages/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
