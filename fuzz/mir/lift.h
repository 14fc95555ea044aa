// A machine function as a function of widen's IR, so that the checker can compare it with the IR that it was made from.
#pragma once

#include "fuzz/mir/mir.h"

typedef enum { MIR_NO_STAGE, MIR_LEGALIZER, MIR_ISEL, MIR_STAGE_COUNT } MirStage;

typedef struct MirTarget MirTarget;

// abi.c
const char *mir_stage_name(MirStage stage);
MirStage mir_stage_named(const char *name);                                        // MIR_NO_STAGE if there is none
const MirTarget *mir_target_for(const char *triple, MirStage stage, Error *error); // or NULL

// source.c: the function as a caller in machine code sees it. Its arguments are bits, and so never poison. Its result
// is an integer that is extended as the ABI promises. What it stores are whole bytes. NULL if the ABI is not known.
Function *mir_source(const Function *f, const MirTarget *target, Error *error);

// tidy_source.c: a refinement of that source which is more like the machine function. It serves only for a proof.
Function *mir_tidied_source(const Function *source, const MirFunction *mir);
bool may_start_undefined(const Function *f); // its memory, so that not all that it loads before a store is bits
void mir_define_source(Function *f);         // define_source.c: likewise, for a machine function that freezes nothing

// The less defined a lifted function is, the harder it is to be right, so a proof of any of these is a proof of the
// machine code. Only the exact one can refute it.
typedef enum {
  LIFT_EXACT,
  LIFT_WEAKENED, // brought nearer to the source, by steps that only ever make it less defined
  LIFT_UNFROZEN, // also passes on the poison that the source would have in its place
} LiftForm;

typedef struct {
  const MirFunction *mir;
  const Function *source; // from mir_source
  const MirTarget *target;
  MirStage stage;
  unsigned llvm_version;
  LiftForm form;
  bool drops_flags;
} LiftRequest;

typedef struct {
  Function *function;
  IdList origins;         // by value: 1 + the machine instruction that it was made for, or 0
  IdList registers;       // the values that machine instructions leave in registers
  bool has_undefined_phi; // after selection, one that receives an undefined register
} Lifted;

// Fails with the name of what is not understood. The result must be freed in either case.
bool mir_lift(const LiftRequest *request, Lifted *lifted, Error *error);
void lifted_free(Lifted *lifted);

// Makes one choice for the bits that are arbitrary above a narrow value. What refutes the result refutes the original.
typedef enum { FILL_HIGHEST, FILL_LOWEST, FILL_ONES, FILLING_COUNT } Filling;
void lifted_fill(Lifted *lifted, Filling filling);
