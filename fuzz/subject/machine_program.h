// Test programs for llc: functions, inputs on which the interpreter finds them well defined, and a driver with no
// library.
#pragma once

#include "fuzz/subject/machine_linux.h"
#include "smt/check/check.h"

// The interpreter and the program share real addresses. The caller's objects lie in an arena, each in a room of its own
// between two guards, which the program unmaps. Globals lie below it, each right before a guard.
enum {
  ARENA_ADDRESS = 0x20000000,
  ROOM_BYTES = 1 << 16, // and of a guard: the largest page of any target
  ROOM_COUNT = 8,
  ARENA_BYTES = (2 * ROOM_COUNT + 1) * ROOM_BYTES,
  SLOT_BYTES = 128 // for a result
};

typedef struct {
  uint32_t function;
  const Function *f;
  char *inputs;    // in words, for a counterexample
  Buffer expected; // what the program writes for it: the result as it is stored, then each byte that it accesses
  Buffer relevant; // a mask over that
  uint32_t result_bytes;
  // If the function makes choices, `relevant` has the bits on which a sample of them agreed, and these are set.
  VEC(ObservedByte) sources; // of the expected bytes
  Model model;
} MachineTest;

typedef struct {
  Text name;
  uint32_t address, guard;
} PlacedGlobal;

typedef struct {
  Buffer tables, calls; // IR
  VEC(MachineTest) tests;
  VEC(PlacedGlobal) globals; // from the highest down
} MachineProgram;

// machine_tests.c
const char *machine_obstacle(const Function *f, const LinuxAbi *abi); // why it cannot be run, or NULL
// Adds tests of the function, and returns how many.
uint32_t machine_add_tests(MachineProgram *program, const Function *f, uint32_t index);
// Those of the relevant bits of an expected byte that no choice can alter.
unsigned machine_certain_bits(Checker *checker, const MachineTest *test, uint32_t byte);
void machine_program_free(MachineProgram *program);

// llc.c: the target and the opcodes of a function whose code is wrong. The caller frees it.
char *machine_opcodes_in(const Function *f);

// machine_program.c
// Adds the code for the test that is to be pushed next, and describes its inputs. `shown` are the bytes of memory.
void machine_print_test(MachineProgram *program, Run *run, MachineTest *test, const ObservedByte *shown,
                        uint32_t count);
void machine_print_program(Buffer *out, const MachineProgram *program, Function *const *functions, uint32_t count,
                           const LinuxAbi *abi);
void machine_add_linker_options(StringList *words, const MachineProgram *program);
void machine_add_llc_options(StringList *words, const Module *module);
// The lines after the function's label, in all that llc wrote. Returns false if it is not there.
bool machine_find_body(Buffer *body, const char *assembly, const Function *f);
static inline const LinuxAbi *machine_abi(const Module *module) {
  return linux_abi_for(pool_get(module->pool, module->triple));
}
