// Formulas over unbounded integers. Equal ones share an id.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/pool.h"

// The functions from pow2 on are those of lemmas.h.
#define INT_OPS(X)                                                                                                     \
  X(NUMERAL, "", false)                                                                                                \
  X(VARIABLE, "", false)                                                                                               \
  X(PROPOSITION, "", true)                                                                                             \
  X(TRUE, "true", true)                                                                                                \
  X(FALSE, "false", true)                                                                                              \
  X(NOT, "not", true)                                                                                                  \
  X(AND, "and", true)                                                                                                  \
  X(OR, "or", true)                                                                                                    \
  X(EQUAL, "=", true)                                                                                                  \
  X(LESS, "<", true)                                                                                                   \
  X(ITE, "ite", false)                                                                                                 \
  X(ADD, "+", false)                                                                                                   \
  X(SUBTRACT, "-", false)                                                                                              \
  X(POW2, "pow2", false)                                                                                               \
  X(LOW, "low", false)                                                                                                 \
  X(SIGNED, "signed", false)                                                                                           \
  X(SHL, "shl", false)                                                                                                 \
  X(SHR, "shr", false)                                                                                                 \
  X(MULTIPLY, "mul", false)                                                                                            \
  X(QUOTIENT, "quot", false)                                                                                           \
  X(BIT_AND, "band", false)                                                                                            \
  X(BIT_OR, "bor", false)                                                                                              \
  X(BIT_XOR, "bxor", false)                                                                                            \
  X(WITNESS, "witness", false)                                                                                         \
  X(ONES, "ones", false)                                                                                               \
  X(LENGTH, "length", false)                                                                                           \
  X(TRAILING, "trailing", false)                                                                                       \
  X(SWAPPED, "swapped", false)                                                                                         \
  X(REVERSED, "reversed", false)

typedef enum {
#define X(name, ...) INT_##name,
  INT_OPS(X)
#undef X
} IntOp;

typedef uint32_t IntTerm; // 0 is none

// Has no padding, so it is interned as bytes.
typedef struct {
  Bits magnitude; // of a numeral; or what tells a variable from the others
  IntOp op;
  IntTerm of[3];
} IntNode;

typedef Pool Formulas;

static inline const IntNode *int_node(const Formulas *f, IntTerm t) { return pool_data(f, t); }
static inline IntOp int_op(const Formulas *f, IntTerm t) { return int_node(f, t)->op; }
IntTerm int_make(Formulas *f, IntOp op, IntTerm a, IntTerm b); // operands that it does not take are 0
IntTerm int_ite(Formulas *f, IntTerm condition, IntTerm a, IntTerm b);
IntTerm int_numeral(Formulas *f, Bits magnitude);
IntTerm int_fresh(Formulas *f, IntOp variable_or_proposition);
bool int_is_small(const Formulas *f, IntTerm t, SignedBits *value); // a numeral below 2^126, or the negation of one
IntTerm int_small(Formulas *f, SignedBits value);
void int_print_definition(Buffer *out, const Formulas *f, IntTerm t); // in SMT-LIB, under the name tID

static inline IntTerm int_truth(Formulas *f, bool holds) { return int_make(f, holds ? INT_TRUE : INT_FALSE, 0, 0); }
static inline IntTerm int_not(Formulas *f, IntTerm a) { return int_make(f, INT_NOT, a, 0); }
static inline IntTerm int_and(Formulas *f, IntTerm a, IntTerm b) { return int_make(f, INT_AND, a, b); }
static inline IntTerm int_or(Formulas *f, IntTerm a, IntTerm b) { return int_make(f, INT_OR, a, b); }
static inline IntTerm int_equal(Formulas *f, IntTerm a, IntTerm b) { return int_make(f, INT_EQUAL, a, b); }
static inline IntTerm int_differ(Formulas *f, IntTerm a, IntTerm b) { return int_not(f, int_equal(f, a, b)); }
static inline IntTerm int_less(Formulas *f, IntTerm a, IntTerm b) { return int_make(f, INT_LESS, a, b); }
static inline IntTerm int_at_most(Formulas *f, IntTerm a, IntTerm b) { return int_not(f, int_less(f, b, a)); }
static inline IntTerm int_add(Formulas *f, IntTerm a, IntTerm b) { return int_make(f, INT_ADD, a, b); }
static inline IntTerm int_subtract(Formulas *f, IntTerm a, IntTerm b) { return int_make(f, INT_SUBTRACT, a, b); }
static inline IntTerm int_less_one(Formulas *f, IntTerm a) { return int_subtract(f, a, int_numeral(f, 1)); }
static inline IntTerm int_negate(Formulas *f, IntTerm a) { return int_subtract(f, int_numeral(f, 0), a); }
static inline IntTerm int_pow2(Formulas *f, IntTerm k) { return int_make(f, INT_POW2, k, 0); }
static inline IntTerm int_low(Formulas *f, IntTerm x, IntTerm k) { return int_make(f, INT_LOW, x, k); }
static inline IntTerm int_signed(Formulas *f, IntTerm x, IntTerm k) { return int_make(f, INT_SIGNED, x, k); }
static inline IntTerm int_remainder(Formulas *f, IntTerm x, IntTerm y) {
  return int_subtract(f, x, int_make(f, INT_MULTIPLY, int_make(f, INT_QUOTIENT, x, y), y));
}
