name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call: # from release.yml

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Docker's own filter refuses `setarch -R`, which ThreadSanitizer may need.
      # The engines from Debian unstable run with private mounts, which need the other two.
      options: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --cap-add SYS_ADMIN
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: .ci/run

  packages:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: make package windows portable npm
      - run: make test-arm test-portable test-windows WINDOWS_TESTS=tests/cli
      - run: build/inlay pack examples/demo/inlay.json -o out/demo && mv out build/recordings/demo
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/
          if-no-files-found: error
      # What Linux wrote, for the jobs below to compare with.
      - uses: actions/upload-artifact@v4
        with:
          name: recordings
          path: build/recordings/
          if-no-files-found: error

  macos:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, target: macos-arm64 }
          - { runner: macos-15-intel, target: macos-x86_64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      INLAY: ${{ github.workspace }}/build/inlay
      INLAY_RECORDINGS: build/recordings
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: build
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the program, and what its tests need
        run: |
          tar -xf build/packages/*-${{ matrix.target }}.tar.gz -C build --strip-components=1
          pip install 'pytest==7.*' pytest-xdist 'pillow==9.*' 'numpy==1.*' jsonschema pyyaml
          brew install make ninja
          echo "$(brew --prefix make)/libexec/gnubin" >>"$GITHUB_PATH"
      - name: The same bytes as on Linux
        run: python -m pytest -q tests/ports/test_recorded_bytes.py
      - name: The command-line tests, some of which need a disk that tells case apart
        run: |
          hdiutil create -type SPARSE -size 8g -fs 'Case-sensitive APFS' -volname tests -attach "$RUNNER_TEMP/tests"
          python -m pytest -q -n auto --basetemp /Volumes/tests/scratch -m 'not svg' tests/cli --ignore tests/cli/scripts

  windows:
    needs: packages
    runs-on: windows-latest
    timeout-minutes: 15
    env:
      INLAY: ${{ github.workspace }}/build/inlay.exe
      INLAY_RECORDINGS: build/recordings
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: build
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install 'pytest==7.*' && 7z e build/packages/*.zip -obuild -r inlay.exe
      - name: The same bytes as on Linux
        run: python -m pytest -q tests/ports/test_recorded_bytes.py

  npm:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20", latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          sparse-checkout: /examples/demo/
          sparse-checkout-cone-mode: false
      - uses: actions/download-artifact@v4
        with:
          path: build
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - name: The same bytes as the native program on Linux
        run: |
          echo '{"private": true}' >package.json
          npm install ./build/packages/inlay-*.tgz
          npx --no inlay pack examples/demo/inlay.json -o out/demo
          diff -r build/recordings/demo out
