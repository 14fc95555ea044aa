#include "fuzz/subject/machine_linux.h"

#include "engine/target/target.h"

#include <sys/utsname.h>

#define CALL(instruction, registers) "\"" instruction "\", \"" registers ",~{memory}\""
#define GENERIC_NUMBERS 64, 93, 215
#define OLD_NUMBERS 4, 1, 91

#define AARCH64 CALL("svc #0", "={x0},{x8},{x0},{x1},{x2}"), GENERIC_NUMBERS
// Thumb keeps its frame pointer in r7.
#define ARM CALL("mov r12, r7; mov r7, r3; svc #0; mov r7, r12", "={r0},{r3},{r0},{r1},{r2},~{r12}"), OLD_NUMBERS
#define RISCV CALL("ecall", "={x10},{x17},{x10},{x11},{x12}"), GENERIC_NUMBERS
#define POWERPC CALL("sc", "={r3},{r0},{r3},{r4},{r5},~{cr0}"), OLD_NUMBERS
#define MIPS CALL("syscall", "={$2},{$2},{$4},{$5},{$6},~{$3},~{$7}")
#define MIPS32 MIPS, 4004, 4001, 4091, "-mattr=+noabicalls", false
#define MIPS64 MIPS, 5001, 5058, 5011, "-mattr=+noabicalls", false

// The first row that matches a triple counts.
// clang-format off
static const LinuxAbi abis[] = {
  {"x86_64", "x86_64\tamd64", "x86_64-unknown-linux-gnu", "qemu-x86_64",
   CALL("syscall", "={rax},{rax},{rdi},{rsi},{rdx},~{rcx},~{r11}"), 1, 60, 11, "", false},
  {"i386", "i386\ti486\ti586\ti686\tx86-", "i386-unknown-linux-gnu", "qemu-i386",
   CALL("int $$0x80", "={eax},{eax},{ebx},{ecx},{edx}"), OLD_NUMBERS, "", true},
  {"aarch64_be", "aarch64_be", "aarch64_be-unknown-linux-gnu", "qemu-aarch64_be", AARCH64, "", false},
  {"aarch64", "aarch64-\tarm64-\tarm64e-", "aarch64-unknown-linux-gnu", "qemu-aarch64", AARCH64, "", false},
  {"armeb", "armeb", "armebv7-unknown-linux-gnueabihf", "qemu-armeb", ARM, "-mattr=+hwdiv-arm", false},
  {"armv7", "armv\tarm-", "armv7-unknown-linux-gnueabihf", "qemu-arm", ARM, "-mattr=+hwdiv-arm", false},
  {"thumbv7", "thumbv\tthumb-", "thumbv7-unknown-linux-gnueabihf", "qemu-arm", ARM, "-mattr=+hwdiv", false},
  {"riscv32", "riscv32-", "riscv32-unknown-linux-gnu", "qemu-riscv32", RISCV, "-mattr=+m", false},
  {"riscv64", "riscv64-", "riscv64-unknown-linux-gnu", "qemu-riscv64", RISCV, "-mattr=+m", false},
  {"ppc", "powerpc-\tppc-\tppc32-", "powerpc-unknown-linux-gnu", "qemu-ppc", POWERPC, "", false},
  {"ppc64", "powerpc64-\tppc64-", "powerpc64-unknown-linux-musl", "qemu-ppc64", POWERPC, "-target-abi=elfv2", false},
  {"ppc64le", "powerpc64le\tppc64le", "powerpc64le-unknown-linux-gnu", "qemu-ppc64le", POWERPC, "", false},
  {"mips", "mips-", "mips-unknown-linux-gnu", "qemu-mips", MIPS32},
  {"mipsel", "mipsel", "mipsel-unknown-linux-gnu", "qemu-mipsel", MIPS32},
  {"mips64", "mips64-", "mips64-unknown-linux-gnuabi64", "qemu-mips64", MIPS64},
  {"mips64el", "mips64el", "mips64el-unknown-linux-gnuabi64", "qemu-mips64el", MIPS64},
  {"s390x", "s390x\tsystemz", "s390x-unknown-linux-gnu", "qemu-s390x",
   CALL("svc 0", "={r2},{r1},{r2},{r3},{r4}"), OLD_NUMBERS, "", false},
  {"loongarch64", "loongarch64", "loongarch64-unknown-linux-gnu", "qemu-loongarch64",
   CALL("syscall 0", "={$r4},{$r11},{$r4},{$r5},{$r6}"), GENERIC_NUMBERS, "-mattr=+d,-lsx", false},
  {"sparc64", "sparcv9\tsparc64", "sparcv9-unknown-linux-gnu", "qemu-sparc64",
   CALL("ta 0x6d", "={o0},{g1},{o0},{o1},{o2}"), 4, 1, 73, "", false},
  {"hexagon", "hexagon", "hexagon-unknown-linux-musl", "qemu-hexagon",
   CALL("trap0(#1)", "={r0},{r6},{r0},{r1},{r2}"), GENERIC_NUMBERS, "-hexagon-small-data-threshold=0\t-mcpu=hexagonv67", false},
};
// clang-format on

const LinuxAbi *linux_abi_for(const char *triple) {
  for (const LinuxAbi *abi = abis; abi < abis + COUNT_OF(abis); abi++)
    if (triple_has_prefix(*triple ? triple : target_default()->triple, abi->architectures))
      return abi;
  return NULL;
}

StringList linux_triples(void) {
  StringList triples = {0};
  for (const LinuxAbi *abi = abis; abi < abis + COUNT_OF(abis); abi++)
    vec_push(&triples, copy_string(abi->triple));
  return triples;
}

bool linux_runs_natively(const LinuxAbi *abi) {
  struct utsname host;
  return uname(&host) == 0 && linux_abi_for(host.machine) == abi;
}
