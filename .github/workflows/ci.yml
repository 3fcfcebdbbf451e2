name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # The formatter's version decides the layout, and this image has the one that the code follows.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: ci/lint

  sanitize:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ci/sanitize

  build:
    name: build and test (${{ matrix.arch }})
    strategy:
      fail-fast: false
      matrix:
        arch: [x86_64, arm64]
    runs-on: ${{ matrix.arch == 'arm64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ matrix.arch }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.arch }}-
      - run: ci/test
      - run: build/bin/opgauge mutate --sample 20
      - run: ci/validation-layer --tag smoke
      - run: cpack --config build/CPackConfig.cmake -B build/package
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.arch }}
          path: build/package/opgauge*
          if-no-files-found: error

  judge:
    name: judge (${{ matrix.arch }}, shard ${{ matrix.shard }})
    needs: build
    strategy:
      fail-fast: false
      matrix:
        arch: [x86_64, arm64]
        shard: [1, 2, 3]
    runs-on: ${{ matrix.arch == 'arm64' && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package-${{ matrix.arch }}
      - run: sudo apt-get update && sudo apt-get install --yes ./opgauge_*.deb mesa-vulkan-drivers
      - run: opgauge run --shard ${{ matrix.shard }}/3
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.arch }}-${{ matrix.shard }}
          path: opgauge-report/report.json

  report:
    needs: [build, judge]
    # A report matters most when a shard has failed.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
      - run: sudo apt-get update && sudo apt-get install --yes ./package-x86_64/opgauge_*.deb
      - name: Merge the shards
        run: |
          status=0
          for arch in x86_64 arm64; do
            opgauge merge shard-"$arch"-* --out "reports/$arch" || status=$?
            cat "reports/$arch/summary.md" >>"$GITHUB_STEP_SUMMARY" || status=$?
          done
          exit "$status"
      - name: Compare the architectures
        if: ${{ !cancelled() }}
        # Each has its own tolerances, so a difference (status 1) is information and no failure.
        run: opgauge diff reports/x86_64 reports/arm64 >reports/x86_64-to-arm64.txt || (($? == 1))
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports
