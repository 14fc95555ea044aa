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
  FLAG_NNAN = 1 << 12,
  FLAG_NINF = 1 << 13,
  FLAGS_FINITE = FLAG_NNAN | FLAG_NINF,
  FLAGS_WRAP = FLAG_NUW | FLAG_NSW,
  FLAGS_GEP = FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW,
  FLAGS_ACCESS = FLAG_VOLATILE | FLAG_ATOMIC,
  FLAGS_POISON = FLAG_VOLATILE - 1, // of integers and pointers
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
  FORM_FLOAT,       // works lane by lane, and takes or gives floating point
  FORM_REDUCTION,   // a call that folds the lanes of a vector with its base
  FORM_PACKED, // x86 shifts all lanes by one count, which may be any size: a scalar, or the low 64 bits of a vector
  FORM_TERMINATOR,
  FORM_OTHER,
} Form;

enum { VARIADIC = -1 };

typedef enum {
  COMMUTES = 1 << 0,
  SIGNED = 1 << 1,    // reads its operands as signed numbers
  IS_CALL = 1 << 2,   // is written as a call of llvm.SPELLING
  MAKES_NAN = 1 << 3, // and chooses which
} OpcodeTrait;

// name, spelling, form, operand count, allowed flags, the arithmetic that it is built on, traits
// clang-format off
#define OPCODES(X) \
  X(NONE,            "none",               LEAF,        0,        0,                  NONE, 0) \
  X(BLOCK,           "label",              LEAF,        0,        0,                  NONE, 0) \
  X(ARGUMENT,        "argument",           LEAF,        0,        0,                  NONE, 0) \
  X(CONSTANT,        "constant",           LEAF,        0,        0,                  NONE, 0) \
  X(UNDEF,           "undef",              LEAF,        0,        0,                  NONE, 0) \
  X(POISON,          "poison",             LEAF,        0,        0,                  NONE, 0) \
  X(GLOBAL,          "global",             LEAF,        0,        0,                  NONE, 0) \
  X(OPAQUE_CONSTANT, "opaque constant",    LEAF,        0,        0,                  NONE, 0) \
  X(VECTOR,          "vector",             OTHER,       VARIADIC, 0,                  NONE, 0) \
  X(ADD,             "add",                BINARY,      2,        FLAGS_WRAP,         NONE, COMMUTES) \
  X(SUB,             "sub",                BINARY,      2,        FLAGS_WRAP,         NONE, 0) \
  X(MUL,             "mul",                BINARY,      2,        FLAGS_WRAP,         NONE, COMMUTES) \
  X(UDIV,            "udiv",               BINARY,      2,        FLAG_EXACT,         NONE, 0) \
  X(SDIV,            "sdiv",               BINARY,      2,        FLAG_EXACT,         NONE, SIGNED) \
  X(UREM,            "urem",               BINARY,      2,        0,                  NONE, 0) \
  X(SREM,            "srem",               BINARY,      2,        0,                  NONE, SIGNED) \
  X(SHL,             "shl",                BINARY,      2,        FLAGS_WRAP,         NONE, 0) \
  X(LSHR,            "lshr",               BINARY,      2,        FLAG_EXACT,         NONE, 0) \
  X(ASHR,            "ashr",               BINARY,      2,        FLAG_EXACT,         NONE, SIGNED) \
  X(AND,             "and",                BINARY,      2,        0,                  NONE, COMMUTES) \
  X(OR,              "or",                 BINARY,      2,        FLAG_DISJOINT,      NONE, COMMUTES) \
  X(XOR,             "xor",                BINARY,      2,        0,                  NONE, COMMUTES) \
  X(TRUNC,           "trunc",              CAST,        1,        FLAGS_WRAP,         NONE, 0) \
  X(ZEXT,            "zext",               CAST,        1,        FLAG_NNEG,          NONE, 0) \
  X(SEXT,            "sext",               CAST,        1,        0,                  NONE, SIGNED) \
  X(PTRTOINT,        "ptrtoint",           CAST,        1,        0,                  NONE, 0) \
  X(INTTOPTR,        "inttoptr",           CAST,        1,        0,                  NONE, 0) \
  X(BITCAST,         "bitcast",            CAST,        1,        0,                  NONE, 0) \
  X(ANYEXT,          "anyext",             CAST,        1,        0,                  NONE, 0) \
  X(SEXT_INREG,      "sext_inreg",         IN_REGISTER, 1,        0,                  NONE, SIGNED) \
  X(ASSERTSEXT,      "assertsext",         IN_REGISTER, 1,        0,                  NONE, SIGNED) \
  X(ASSERTZEXT,      "assertzext",         IN_REGISTER, 1,        0,                  NONE, 0) \
  X(ICMP,            "icmp",               OTHER,       2,        FLAG_SAMESIGN,      NONE, 0) \
  X(SELECT,          "select",             OTHER,       3,        FLAGS_FINITE,       NONE, 0) \
  X(FREEZE,          "freeze",             OTHER,       1,        0,                  NONE, 0) \
  X(PHI,             "phi",                OTHER,       VARIADIC, 0,                  NONE, 0) \
  X(GEP,             "getelementptr",      OTHER,       VARIADIC, FLAGS_GEP,          NONE, 0) \
  X(ALLOCA,          "alloca",             OTHER,       1,        0,                  NONE, 0) \
  X(LOAD,            "load",               OTHER,       1,        FLAGS_ACCESS,       NONE, 0) \
  X(STORE,           "store",              OTHER,       2,        FLAGS_ACCESS,       NONE, 0) \
  X(EXTRACTELEMENT,  "extractelement",     OTHER,       2,        0,                  NONE, 0) \
  X(INSERTELEMENT,   "insertelement",      OTHER,       3,        0,                  NONE, 0) \
  X(SHUFFLEVECTOR,   "shufflevector",      OTHER,       2,        0,                  NONE, 0) \
  X(EXTRACTVALUE,    "extractvalue",       OTHER,       1,        0,                  NONE, 0) \
  X(INSERTVALUE,     "insertvalue",        OTHER,       2,        0,                  NONE, 0) \
  X(SMIN,            "smin",               INTRINSIC,   2,        0,                  NONE, COMMUTES | SIGNED | IS_CALL) \
  X(SMAX,            "smax",               INTRINSIC,   2,        0,                  NONE, COMMUTES | SIGNED | IS_CALL) \
  X(UMIN,            "umin",               INTRINSIC,   2,        0,                  NONE, COMMUTES | IS_CALL) \
  X(UMAX,            "umax",               INTRINSIC,   2,        0,                  NONE, COMMUTES | IS_CALL) \
  X(ABS,             "abs",                INTRINSIC,   1,        FLAG_EDGE_POISON,   NONE, IS_CALL) \
  X(CTPOP,           "ctpop",              INTRINSIC,   1,        0,                  NONE, IS_CALL) \
  X(CTLZ,            "ctlz",               INTRINSIC,   1,        FLAG_EDGE_POISON,   NONE, IS_CALL) \
  X(CTTZ,            "cttz",               INTRINSIC,   1,        FLAG_EDGE_POISON,   NONE, IS_CALL) \
  X(BSWAP,           "bswap",              INTRINSIC,   1,        0,                  NONE, IS_CALL) \
  X(BITREVERSE,      "bitreverse",         INTRINSIC,   1,        0,                  NONE, IS_CALL) \
  X(FSHL,            "fshl",               INTRINSIC,   3,        0,                  NONE, IS_CALL) \
  X(FSHR,            "fshr",               INTRINSIC,   3,        0,                  NONE, IS_CALL) \
  X(UADD_SAT,        "uadd.sat",           INTRINSIC,   2,        0,                  ADD,  COMMUTES | IS_CALL) \
  X(SADD_SAT,        "sadd.sat",           INTRINSIC,   2,        0,                  ADD,  COMMUTES | SIGNED | IS_CALL) \
  X(USUB_SAT,        "usub.sat",           INTRINSIC,   2,        0,                  SUB,  IS_CALL) \
  X(SSUB_SAT,        "ssub.sat",           INTRINSIC,   2,        0,                  SUB,  SIGNED | IS_CALL) \
  X(USHL_SAT,        "ushl.sat",           INTRINSIC,   2,        0,                  SHL,  IS_CALL) \
  X(SSHL_SAT,        "sshl.sat",           INTRINSIC,   2,        0,                  SHL,  SIGNED | IS_CALL) \
  X(UADD_OVERFLOW,   "uadd.with.overflow", OVERFLOW,    2,        0,                  ADD,  COMMUTES | IS_CALL) \
  X(SADD_OVERFLOW,   "sadd.with.overflow", OVERFLOW,    2,        0,                  ADD,  COMMUTES | SIGNED | IS_CALL) \
  X(USUB_OVERFLOW,   "usub.with.overflow", OVERFLOW,    2,        0,                  SUB,  IS_CALL) \
  X(SSUB_OVERFLOW,   "ssub.with.overflow", OVERFLOW,    2,        0,                  SUB,  SIGNED | IS_CALL) \
  X(UMUL_OVERFLOW,   "umul.with.overflow", OVERFLOW,    2,        0,                  MUL,  COMMUTES | IS_CALL) \
  X(SMUL_OVERFLOW,   "smul.with.overflow", OVERFLOW,    2,        0,                  MUL,  COMMUTES | SIGNED | IS_CALL) \
  X(UCMP,            "ucmp",               THREE_WAY,   2,        0,                  NONE, IS_CALL) \
  X(SCMP,            "scmp",               THREE_WAY,   2,        0,                  NONE, SIGNED | IS_CALL) \
  X(ASSUME,          "assume",             OTHER,       1,        0,                  NONE, IS_CALL) \
  X(FADD,            "fadd",               FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | MAKES_NAN) \
  X(FSUB,            "fsub",               FLOAT,       2,        FLAGS_FINITE,       NONE, MAKES_NAN) \
  X(FMUL,            "fmul",               FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | MAKES_NAN) \
  X(FDIV,            "fdiv",               FLOAT,       2,        FLAGS_FINITE,       NONE, MAKES_NAN) \
  X(FPEXT,           "fpext",              FLOAT,       1,        FLAGS_FINITE,       NONE, MAKES_NAN) \
  X(FPTRUNC,         "fptrunc",            FLOAT,       1,        FLAGS_FINITE,       NONE, MAKES_NAN) \
  X(FNEG,            "fneg",               FLOAT,       1,        FLAGS_FINITE,       NONE, 0) \
  X(FABS,            "fabs",               FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL) \
  X(COPYSIGN,        "copysign",           FLOAT,       2,        FLAGS_FINITE,       NONE, IS_CALL) \
  X(FCMP,            "fcmp",               FLOAT,       2,        FLAGS_FINITE,       NONE, 0) \
  X(IS_FPCLASS,      "is.fpclass",         FLOAT,       1,        0,                  NONE, IS_CALL) \
  X(UITOFP,          "uitofp",             FLOAT,       1,        FLAG_NNEG,          NONE, 0) \
  X(SITOFP,          "sitofp",             FLOAT,       1,        0,                  NONE, SIGNED) \
  X(FPTOUI,          "fptoui",             FLOAT,       1,        0,                  NONE, 0) \
  X(FPTOSI,          "fptosi",             FLOAT,       1,        0,                  NONE, SIGNED) \
  X(MINIMUM,         "minimum",            FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | IS_CALL | MAKES_NAN) \
  X(MAXIMUM,         "maximum",            FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | IS_CALL | MAKES_NAN) \
  X(MINNUM,          "minnum",             FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | IS_CALL | MAKES_NAN) \
  X(MAXNUM,          "maxnum",             FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | IS_CALL | MAKES_NAN) \
  X(MINIMUMNUM,      "minimumnum",         FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | IS_CALL | MAKES_NAN) \
  X(MAXIMUMNUM,      "maximumnum",         FLOAT,       2,        FLAGS_FINITE,       NONE, COMMUTES | IS_CALL | MAKES_NAN) \
  X(CANONICALIZE,    "canonicalize",       FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(SQRT,            "sqrt",               FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(FLOOR,           "floor",              FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(CEIL,            "ceil",               FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(FTRUNC,          "trunc",              FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(ROUND,           "round",              FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(ROUNDEVEN,       "roundeven",          FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(RINT,            "rint",               FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(NEARBYINT,       "nearbyint",          FLOAT,       1,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(FMA,             "fma",                FLOAT,       3,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(FMULADD,         "fmuladd",            FLOAT,       3,        FLAGS_FINITE,       NONE, IS_CALL | MAKES_NAN) \
  X(REDUCE_ADD,      "vector.reduce.add",  REDUCTION,   1,        0,                  ADD,  IS_CALL) \
  X(REDUCE_MUL,      "vector.reduce.mul",  REDUCTION,   1,        0,                  MUL,  IS_CALL) \
  X(REDUCE_AND,      "vector.reduce.and",  REDUCTION,   1,        0,                  AND,  IS_CALL) \
  X(REDUCE_OR,       "vector.reduce.or",   REDUCTION,   1,        0,                  OR,   IS_CALL) \
  X(REDUCE_XOR,      "vector.reduce.xor",  REDUCTION,   1,        0,                  XOR,  IS_CALL) \
  X(REDUCE_SMIN,     "vector.reduce.smin", REDUCTION,   1,        0,                  SMIN, IS_CALL) \
  X(REDUCE_SMAX,     "vector.reduce.smax", REDUCTION,   1,        0,                  SMAX, IS_CALL) \
  X(REDUCE_UMIN,     "vector.reduce.umin", REDUCTION,   1,        0,                  UMIN, IS_CALL) \
  X(REDUCE_UMAX,     "vector.reduce.umax", REDUCTION,   1,        0,                  UMAX, IS_CALL) \
  X(X86_SHL,         "x86.psll",           PACKED,      2,        0,                  SHL,  0) \
  X(X86_LSHR,        "x86.psrl",           PACKED,      2,        0,                  LSHR, 0) \
  X(X86_ASHR,        "x86.psra",           PACKED,      2,        0,                  ASHR, 0) \
  X(PTRMASK,         "ptrmask",            OTHER,       2,        0,                  NONE, IS_CALL) \
  X(EXPECT,          "expect",             OTHER,       2,        0,                  NONE, IS_CALL) \
  X(OPAQUE,          "opaque",             OTHER,       VARIADIC, FLAG_MUST_PROGRESS, NONE, 0) \
  X(RET,             "ret",                TERMINATOR,  VARIADIC, 0,                  NONE, 0) \
  X(JUMP,            "br",                 TERMINATOR,  1,        FLAG_MUST_PROGRESS, NONE, 0) \
  X(BRANCH,          "br",                 TERMINATOR,  3,        FLAG_MUST_PROGRESS, NONE, 0) \
  X(SWITCH,          "switch",             TERMINATOR,  VARIADIC, FLAG_MUST_PROGRESS, NONE, 0) \
  X(INDIRECTBR,      "indirectbr",         TERMINATOR,  VARIADIC, FLAG_MUST_PROGRESS, NONE, 0) \
  X(UNREACHABLE,     "unreachable",        TERMINATOR,  0,        0,                  NONE, 0)
// clang-format on

// Operands that are not obvious:
//   phi         value, block, value, block...      store       value, address
//   branch      condition, if true, if false       alloca      element count
//   switch      value, default, case, block...     indirectbr  address, block's address, block...
//   vector      the scalars of a constant vector or aggregate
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
  Opcode base;
  bool commutes, is_signed, is_call, makes_nan;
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

// The predicate of an fcmp is the set of outcomes for which it holds.
typedef enum { IF_EQUAL = 1, IF_GREATER = 2, IF_LESS = 4, IF_UNORDERED = 8 } FloatOrder;

extern const char *const predicate_spellings[PREDICATE_COUNT];
const char *flag_spelling(Flag flag); // of one flag; NULL if it is not written as a word

static inline bool predicate_is_signed(Predicate p) {
  return p == CMP_SGT || p == CMP_SGE || p == CMP_SLT || p == CMP_SLE;
}
static inline bool opcode_is_ext(Opcode op) { return op == OP_ZEXT || op == OP_SEXT; }
static inline bool opcode_is_sign_operation(Opcode op) { return op == OP_FNEG || op == OP_FABS || op == OP_COPYSIGN; }
static inline bool opcode_is_shift(Opcode op) { return op == OP_SHL || op == OP_LSHR || op == OP_ASHR; }
static inline bool opcode_is_signed_division(Opcode op) { return op == OP_SDIV || op == OP_SREM; }
static inline bool opcode_is_division(Opcode op) {
  return op == OP_UDIV || op == OP_UREM || opcode_is_signed_division(op);
}
