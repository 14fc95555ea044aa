#include "engine/ir/opcodes.h"

#include <stddef.h>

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

const char *flag_spelling(Flag flag) {
  switch (flag) {
  case FLAG_NUW: return "nuw";
  case FLAG_NSW: return "nsw";
  case FLAG_EXACT: return "exact";
  case FLAG_DISJOINT: return "disjoint";
  case FLAG_NNEG: return "nneg";
  case FLAG_SAMESIGN: return "samesign";
  case FLAG_INBOUNDS: return "inbounds";
  case FLAG_NUSW: return "nusw";
  case FLAG_VOLATILE: return "volatile";
  case FLAG_ATOMIC: return "atomic";
  case FLAG_NNAN: return "nnan";
  case FLAG_NINF: return "ninf";
  default: return NULL;
  }
}
