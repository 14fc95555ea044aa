name: fuzz

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ci/test

  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    strategy:
      fail-fast: false
      matrix:
        fuzzer: [libfuzzer, afl]
    env:
      SECONDS_TO_FUZZ: ${{ github.event_name == 'schedule' && 14400 || 120 }}
    steps:
      - uses: actions/checkout@v4
      # Findings are not cached, so a run fails only for what it finds itself.
      - uses: actions/cache/restore@v4
        with:
          path: |
            campaign/corpus
            proofs
          key: widen-${{ matrix.fuzzer }}-${{ github.run_id }}
          restore-keys: widen-${{ matrix.fuzzer }}-
      - run: ci/fuzz --fuzzer ${{ matrix.fuzzer }} --time "$SECONDS_TO_FUZZ" -j "$(nproc)" --out campaign --cache proofs --junit junit.xml
      - if: always()
        run: build/widen report campaign
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: |
            campaign/corpus
            proofs
          key: widen-${{ matrix.fuzzer }}-${{ github.run_id }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: findings-${{ matrix.fuzzer }}
          path: |
            campaign/findings
            campaign/undecided
            campaign/report.html
            junit.xml
