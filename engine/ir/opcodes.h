// The one table of opcodes. The interpreter and the encoding each give their meaning separately.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  FLAG_NUW = 1 << 0,
  FLAG_NSW = 1 << 1,
  FLAG_EXACT = 1 << 2,
  FLAG_DISJOINT = 1 << 3,
  FLAG_NNEG = 1 << 4,
  FLAG_SAMESIGN = 1 << 5,
  FLAG_INBOUNDS = 1 << 6, // always together with FLAG_NUSW
  FLAG_NUSW = 1 << 7,
  FLAG_EDGE_POISON = 1 << 8, // the i1 argument of abs, ctlz and cttz
  FLAG_VOLATILE = 1 << 9,
  FLAG_ATOMIC = 1 << 10,
  FLAG_MUST_PROGRESS = 1 << 11, // llvm.loop.mustprogress on a terminator
  FLAGS_WRAP = FLAG_NUW | FLAG_NSW,
  FLAGS_GEP = FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW,
  FLAGS_ACCESS = FLAG_VOLATILE | FLAG_ATOMIC,
  FLAGS_POISON = FLAG_VOLATILE - 1,
} Flag;

// How an opcode is typed and printed.
typedef enum {
  FORM_LEAF,   // a constant, argument or block
  FORM_BINARY, // both operands and the result have one integer type
  FORM_CAST,
  FORM_INTRINSIC,   // a call whose operands and result have one integer type
  FORM_OVERFLOW,    // a call that returns the result and an overflow bit
  FORM_THREE_WAY,   // a call that compares, into another width
  FORM_IN_REGISTER, // one operand of the result's type, and a narrower width
  FORM_TERMINATOR,
  FORM_OTHER,
} Form;

enum { VARIADIC = -1 };

// name, spelling, form, operand count, allowed flags, commutes
// clang-format off
#define OPCODES(X) \
  X(NONE,           "none",               LEAF,        0, 0, false) \
  X(BLOCK,          "label",              LEAF,        0, 0, false) \
  X(ARGUMENT,       "argument",           LEAF,        0, 0, false) \
  X(CONSTANT,       "constant",           LEAF,        0, 0, false) \
  X(UNDEF,          "undef",              LEAF,        0, 0, false) \
  X(POISON,         "poison",             LEAF,        0, 0, false) \
  X(GLOBAL,         "global",             LEAF,        0, 0, false) \
  X(OPAQUE_CONSTANT, "opaque constant",   LEAF,        0, 0, false) \
  X(VECTOR,         "vector",             OTHER, VARIADIC, 0, false) \
  X(ADD,            "add",                BINARY,      2, FLAGS_WRAP, true) \
  X(SUB,            "sub",                BINARY,      2, FLAGS_WRAP, false) \
  X(MUL,            "mul",                BINARY,      2, FLAGS_WRAP, true) \
  X(UDIV,           "udiv",               BINARY,      2, FLAG_EXACT, false) \
  X(SDIV,           "sdiv",               BINARY,      2, FLAG_EXACT, false) \
  X(UREM,           "urem",               BINARY,      2, 0, false) \
  X(SREM,           "srem",               BINARY,      2, 0, false) \
  X(SHL,            "shl",                BINARY,      2, FLAGS_WRAP, false) \
  X(LSHR,           "lshr",               BINARY,      2, FLAG_EXACT, false) \
  X(ASHR,           "ashr",               BINARY,      2, FLAG_EXACT, false) \
  X(AND,            "and",                BINARY,      2, 0, true) \
  X(OR,             "or",                 BINARY,      2, FLAG_DISJOINT, true) \
  X(XOR,            "xor",                BINARY,      2, 0, true) \
  X(TRUNC,          "trunc",              CAST,        1, FLAGS_WRAP, false) \
  X(ZEXT,           "zext",               CAST,        1, FLAG_NNEG, false) \
  X(SEXT,           "sext",               CAST,        1, 0, false) \
  X(PTRTOINT,       "ptrtoint",           CAST,        1, 0, false) \
  X(INTTOPTR,       "inttoptr",           CAST,        1, 0, false) \
  X(BITCAST,        "bitcast",            CAST,        1, 0, false) \
  X(ANYEXT,         "anyext",             CAST,        1, 0, false) \
  X(SEXT_INREG,     "sext_inreg",         IN_REGISTER, 1, 0, false) \
  X(ASSERTSEXT,     "assertsext",         IN_REGISTER, 1, 0, false) \
  X(ASSERTZEXT,     "assertzext",         IN_REGISTER, 1, 0, false) \
  X(ICMP,           "icmp",               OTHER,       2, FLAG_SAMESIGN, false) \
  X(SELECT,         "select",             OTHER,       3, 0, false) \
  X(FREEZE,         "freeze",             OTHER,       1, 0, false) \
  X(PHI,            "phi",                OTHER, VARIADIC, 0, false) \
  X(GEP,            "getelementptr",      OTHER, VARIADIC, FLAGS_GEP, false) \
  X(ALLOCA,         "alloca",             OTHER,       1, 0, false) \
  X(LOAD,           "load",               OTHER,       1, FLAGS_ACCESS, false) \
  X(STORE,          "store",              OTHER,       2, FLAGS_ACCESS, false) \
  X(EXTRACTELEMENT, "extractelement",     OTHER,       2, 0, false) \
  X(INSERTELEMENT,  "insertelement",      OTHER,       3, 0, false) \
  X(SHUFFLEVECTOR,  "shufflevector",      OTHER,       2, 0, false) \
  X(EXTRACTVALUE,   "extractvalue",       OTHER,       1, 0, false) \
  X(SMIN,           "smin",               INTRINSIC,   2, 0, true) \
  X(SMAX,           "smax",               INTRINSIC,   2, 0, true) \
  X(UMIN,           "umin",               INTRINSIC,   2, 0, true) \
  X(UMAX,           "umax",               INTRINSIC,   2, 0, true) \
  X(ABS,            "abs",                INTRINSIC,   1, FLAG_EDGE_POISON, false) \
  X(CTPOP,          "ctpop",              INTRINSIC,   1, 0, false) \
  X(CTLZ,           "ctlz",               INTRINSIC,   1, FLAG_EDGE_POISON, false) \
  X(CTTZ,           "cttz",               INTRINSIC,   1, FLAG_EDGE_POISON, false) \
  X(BSWAP,          "bswap",              INTRINSIC,   1, 0, false) \
  X(BITREVERSE,     "bitreverse",         INTRINSIC,   1, 0, false) \
  X(FSHL,           "fshl",               INTRINSIC,   3, 0, false) \
  X(FSHR,           "fshr",               INTRINSIC,   3, 0, false) \
  X(UADD_SAT,       "uadd.sat",           INTRINSIC,   2, 0, true) \
  X(SADD_SAT,       "sadd.sat",           INTRINSIC,   2, 0, true) \
  X(USUB_SAT,       "usub.sat",           INTRINSIC,   2, 0, false) \
  X(SSUB_SAT,       "ssub.sat",           INTRINSIC,   2, 0, false) \
  X(USHL_SAT,       "ushl.sat",           INTRINSIC,   2, 0, false) \
  X(SSHL_SAT,       "sshl.sat",           INTRINSIC,   2, 0, false) \
  X(UADD_OVERFLOW,  "uadd.with.overflow", OVERFLOW,    2, 0, true) \
  X(SADD_OVERFLOW,  "sadd.with.overflow", OVERFLOW,    2, 0, true) \
  X(USUB_OVERFLOW,  "usub.with.overflow", OVERFLOW,    2, 0, false) \
  X(SSUB_OVERFLOW,  "ssub.with.overflow", OVERFLOW,    2, 0, false) \
  X(UMUL_OVERFLOW,  "umul.with.overflow", OVERFLOW,    2, 0, true) \
  X(SMUL_OVERFLOW,  "smul.with.overflow", OVERFLOW,    2, 0, true) \
  X(UCMP,           "ucmp",               THREE_WAY,   2, 0, false) \
  X(SCMP,           "scmp",               THREE_WAY,   2, 0, false) \
  X(ASSUME,         "assume",             OTHER,       1, 0, false) \
  X(OPAQUE,         "opaque",             OTHER, VARIADIC, FLAG_MUST_PROGRESS, false) \
  X(RET,            "ret",                TERMINATOR, VARIADIC, 0, false) \
  X(JUMP,           "br",                 TERMINATOR,  1, FLAG_MUST_PROGRESS, false) \
  X(BRANCH,         "br",                 TERMINATOR,  3, FLAG_MUST_PROGRESS, false) \
  X(SWITCH,         "switch",             TERMINATOR, VARIADIC, FLAG_MUST_PROGRESS, false) \
  X(INDIRECTBR,     "indirectbr",         TERMINATOR, VARIADIC, FLAG_MUST_PROGRESS, false) \
  X(UNREACHABLE,    "unreachable",        TERMINATOR,  0, 0, false)
// clang-format on

// Operands that are not obvious:
//   phi         value, block, value, block...      store       value, address
//   branch      condition, if true, if false       alloca      element count
//   switch      value, default, case, block...     indirectbr  address, block's address, block...
typedef enum {
#define X(name, ...) OP_##name,
  OPCODES(X)
#undef X
      OPCODE_COUNT
} Opcode;

typedef struct {
  const char *spelling;
  Form form;
  int operand_count;
  unsigned allowed_flags;
  bool commutes;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

typedef enum {
  CMP_EQ,
  CMP_NE,
  CMP_UGT,
  CMP_UGE,
  CMP_ULT,
  CMP_ULE,
  CMP_SGT,
  CMP_SGE,
  CMP_SLT,
  CMP_SLE,
  PREDICATE_COUNT
} Predicate;

extern const char *const predicate_spellings[PREDICATE_COUNT];

static inline bool opcode_is_ext(Opcode op) { return op == OP_ZEXT || op == OP_SEXT; }
static inline bool opcode_is_shift(Opcode op) { return op == OP_SHL || op == OP_LSHR || op == OP_ASHR; }
static inline bool opcode_is_signed_division(Opcode op) { return op == OP_SDIV || op == OP_SREM; }
static inline bool opcode_is_division(Opcode op) {
  return op == OP_UDIV || op == OP_UREM || opcode_is_signed_division(op);
}
