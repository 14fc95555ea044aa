#include "engine/ir/opcodes.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define X(name, spelling, form, operands, flags, commutes) {spelling, FORM_##form, operands, flags, commutes},
    OPCODES(X)
#undef X
};

const char *const predicate_spellings[PREDICATE_COUNT] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                          "ule", "sgt", "sge", "slt", "sle"};
