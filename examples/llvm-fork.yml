# A GitHub Actions workflow for a fork of llvm-project. Copy it to .github/workflows/widen.yml, set the repository
# variable WIDEN_REPOSITORY to the OWNER/NAME of widen's source, and list the faults that you know of in .widen-known.
name: widen

on:
  pull_request:

permissions:
  contents: read

env:
  TESTS: llvm/test/Transforms
  PASS: codegenprepare
  SECONDS_TO_FUZZ: 600
  MIN_CHECKED: 1000
  CMAKE_C_COMPILER_LAUNCHER: ccache
  CMAKE_CXX_COMPILER_LAUNCHER: ccache
  CCACHE_DIR: ${{ github.workspace }}/ccache

defaults:
  run:
    shell: bash

jobs:
  widen:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
        with:
          path: fork
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.WIDEN_REPOSITORY }}
          path: widen
      - uses: actions/cache@v4
        with:
          path: ccache
          key: widen-ccache-${{ github.run_id }}
          restore-keys: widen-ccache-

      - id: tools
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ccache python3
          widen/ci/build
      - id: build
        run: |
          for tree in base fork; do
            CCACHE_BASEDIR="$PWD/$tree" cmake -S "$tree/llvm" -B "$tree/build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
              -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DLLVM_ENABLE_ASSERTIONS=ON
            CCACHE_BASEDIR="$PWD/$tree" cmake --build "$tree/build" --target opt
          done
          touch fork/.widen-known

      # What the base gets wrong too does not count, and nor does what cannot be decided.
      - id: tests
        run: |
          widen/build/widen check --run-lines --opt fork/build/bin/opt --baseline base/build/bin/opt \
            --known fork/.widen-known --max-undecided 100 --junit tests.xml -j "$(nproc)" "fork/$TESTS"
      - id: campaign
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          widen/build/widen fuzz --opt fork/build/bin/opt --baseline base/build/bin/opt --pass "$PASS" \
            --known fork/.widen-known --time "$SECONDS_TO_FUZZ" --min-checked "$MIN_CHECKED" \
            --junit campaign.xml -j "$(nproc)" --out campaign
      - id: report
        if: ${{ !cancelled() && steps.campaign.outcome != 'skipped' }}
        run: |
          widen/build/widen report campaign
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: widen
          path: |
            tests.xml
            campaign.xml
            campaign/report.html
            campaign/findings
