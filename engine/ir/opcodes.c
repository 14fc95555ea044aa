#include "engine/ir/opcodes.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define X(name, spelling, form, operands, flags, base, traits)                                                         \
  {spelling,                                                                                                           \
   FORM_##form,                                                                                                        \
   operands,                                                                                                           \
   flags,                                                                                                              \
   OP_##base,                                                                                                          \
   ((traits) & COMMUTES) != 0,                                                                                         \
   ((traits) & SIGNED) != 0,                                                                                           \
   ((traits) & IS_CALL) != 0,                                                                                          \
   ((traits) & MAKES_NAN) != 0},
    OPCODES(X)
#undef X
};

const char *const predicate_spellings[PREDICATE_COUNT] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                          "ule", "sgt", "sge", "slt", "sle"};
