// What it takes to build and run a Linux program with no C library, for each architecture that both lld and qemu-user
// have.
#pragma once

#include "engine/support/buffer.h"

typedef struct {
  const char *name;
  const char *architectures; // as a Target has them
  const char *triple;        // for which the program is compiled
  const char *emulator;
  const char *system_call; // inline assembly that takes its number and three arguments
  unsigned write, exit, munmap;
  const char *llc_options; // tab-separated; what lld, the emulator or a program with no library needs
  bool has_excess_precision;
} LinuxAbi;

const LinuxAbi *linux_abi_for(const char *triple); // NULL if there is none
StringList linux_triples(void);
bool linux_runs_natively(const LinuxAbi *abi);
