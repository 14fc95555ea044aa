// A function that is being encoded. Internal to this folder.
#pragma once

#include "engine/ir/cfg.h"
#include "smt/encode/function.h"

typedef struct {
  Behaviour *behaviour;
  Encoder *encoder;
  Terms *terms;
  const Function *f;
  Cfg cfg;
  Symbolic *values, *arriving; // by value; `arriving` is what a phi takes when its block next runs
  Term *reached;               // by block: whether it runs next time round
  Term guard;
  uint32_t unknowns;
  Map evaluations; // by signature, of the opaque operations that choose
} Execution;

void undefined_if(Execution *x, Term condition);
Symbolic apply_attributes(Execution *x, Symbolic value, const Attributes *attributes);
Symbolic operand(Execution *x, Value v, uint32_t index);
SymbolicScalar defined_operand(Execution *x, Value v, uint32_t index);

SymbolicScalar pointer_moved(Encoder *e, SymbolicScalar pointer, uint64_t offset);
// Through operand `index`, whose value the pointer is made from. Returns the pointer, settled.
SymbolicScalar begin_access(Execution *x, Value v, uint32_t index, SymbolicScalar pointer, Term size, bool writes);
Symbolic encode_memory_intrinsic(Execution *x, Value v, const Symbolic *operands);
Symbolic encode_access(Execution *x, Value v);
Symbolic encode_alloca(Execution *x, Value v);

void begin_event(Execution *x, Value v, const Symbolic *operands, uint32_t count, unsigned effects);
Symbolic encode_event(Execution *x, Value v, const Symbolic *operands, uint32_t count);
bool is_unpaired_call(const Execution *x, Value v);
Symbolic encode_unpaired_call(Execution *x, Value v, Symbolic *operands, uint32_t count); // with room for one more
Symbolic encode_scan(Execution *x, Value v, Symbolic *operands);
Symbolic encode_relocation(Execution *x, Value v, const Symbolic *operands, uint32_t count);
bool ignores_sign_of_zero(const Function *f, Value v); // by nsz
Symbolic with_any_zero(Execution *x, Symbolic value);  // each zero in it has either sign, by choice
bool is_kept_opaque(Execution *x, Value v);            // by a fast-math flag
Symbolic encode_opaque(Execution *x, Value v, const Symbolic *operands, uint32_t count);
