// Test programs for llc: functions, inputs on which the interpreter finds them well defined, and a driver with no
// library.
#pragma once

#include "engine/target/target.h"
#include "smt/interpret/run.h"

enum { ARENA_ADDRESS = 0x20000000, ARENA_BYTES = 1 << 16, SLOT_BYTES = 128 };

typedef struct {
  uint32_t function;
  char *inputs;    // in words, for a counterexample
  Buffer expected; // what the program writes for it: the result, then each byte that the function stores
  Buffer relevant; // a mask over that
  uint32_t result_bytes;
} MachineTest;

typedef struct {
  Buffer tables, calls; // IR
  VEC(MachineTest) tests;
} MachineProgram;

const char *machine_obstacle(const Function *f); // why it cannot be run, or NULL
// Adds tests of the function, and returns how many.
uint32_t machine_add_tests(MachineProgram *program, const Function *f, uint32_t index);
void machine_print_program(Buffer *out, const MachineProgram *program, Function *const *functions, uint32_t count,
                           const Target *target);
void machine_program_free(MachineProgram *program);
