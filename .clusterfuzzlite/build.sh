#!/usr/bin/env bash
# The ClusterFuzzLite and OSS-Fuzz build contract. Run from the root of the project.
set -euo pipefail
# The round-trip harness and the paranoid one's loops are left out: they would bring LLVM's shared library along.
harnesses=(engine transaction semantics paranoid)
cmake -S . -B "$WORK/build" -G Ninja -DCMAKE_BUILD_TYPE=None -DWIDEN_HOSTED_FUZZING=ON --log-level=WARNING
cmake --build "$WORK/build" --target widen-fuzz-engine

# Build-time packages are absent at run time, and Debian has no static Z3.
mkdir -p "$OUT/lib"
ldd "$WORK/build/libexec/widen/widen-fuzz-engine" | awk '/libz3|libstdc\+\+/ { print $3 }' | xargs -I {} cp -L {} "$OUT/lib/"
# One program holds these harnesses. The service takes only regular files, so each name gets a copy.
for harness in "${harnesses[@]}"; do
  cp -L "$WORK/build/libexec/widen/widen-fuzz-engine" "$OUT/widen-fuzz-$harness"
  printf '[libfuzzer]\nmax_len = 1156\nentropic = 0\n' >"$OUT/widen-fuzz-$harness.options"
  zip -qj "$OUT/widen-fuzz-${harness}_seed_corpus.zip" corpus/genomes/*
done
