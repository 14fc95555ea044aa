// Small machine functions, each round one opcode of a table.
#pragma once

#include "engine/support/random.h"
#include "fuzz/mir/target.h"

enum { INPUTS = 128, ARGUMENTS = 4, MACHINE_COUNT = 4 };

typedef struct {
  char *body;
  const MirOpcode *opcode; // NULL if the body is written out below
} Case;

typedef struct Bench Bench;

// In a body, %0 to %3 are the arguments, %stack.0 holds the second, and %10 and %11 become the result.
typedef struct {
  const char *triple, *options[3];
  MirStage stage;
  const char *prologue, *epilogue;
  void (*add_cases)(Bench *b, const MirOpcode *opcode);
  const char *const *bodies; // for the opcodes that need more round them than their signature says
} Machine;

struct Bench {
  const Machine *machine;
  VEC(Case) cases;
  Random random;
  uint64_t inputs[INPUTS][ARGUMENTS];
};

extern const Machine machines[MACHINE_COUNT];

// Its signature does not say enough to write a function round it, so one of the machine's bodies must have it.
bool needs_own_body(const MirOpcode *opcode, MirStage stage);
void add_all_cases(Bench *b);
