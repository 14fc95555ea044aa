# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this
# The Debian packages that widen needs.
compile_packages=(cmake ninja-build make binutils clang-22 llvm-22 llvm-22-dev libclang-rt-22-dev libstdc++-12-dev
  libz3-dev libjansson-dev libxxhash-dev libcmocka-dev)
build_packages=("${compile_packages[@]}" afl++)
# AFL++ is left out of these, because it brings a second clang.
core_packages=("${compile_packages[@]}" llvm-22-tools clang-format-22 shellcheck python3 python3-minimal jq z3 libstb-dev libxml2-utils time)
test_packages=("${core_packages[@]}" afl++ clang-tidy-22 lld-22 cvc5 qemu-user cvise gcc git
  clang-14 llvm-13 llvm-14 llvm-15 llvm-16 llvm-19 llvm-19-dev slurmctld slurmd slurm-client chromium pkg-config dpkg-dev file zip procps)
