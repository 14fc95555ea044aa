// Hash-consed bit-vector terms of 1 to 128 bits. A truth value is one bit. Operands have lower ids than their users.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/map.h"
#include "smt/term/derivation.h"
#include "smt/term/symbol.h"

// Every operation is total: x / 0 is 0, x % 0 is x, and a shift by the width or more shifts every bit out.
typedef enum {
  T_CONSTANT,
  T_SYMBOL,
  T_NOT,
  T_ZEXT,
  T_SEXT,
  T_TRUNC,
  T_ITE,
  T_AND,
  T_OR,
  T_XOR,
  T_ADD,
  T_SUB,
  T_MUL,
  T_UDIV,
  T_SDIV,
  T_UREM,
  T_SREM,
  T_SHL,
  T_LSHR,
  T_ASHR,
  T_DISTANCE, // a subtraction of addresses, which the normalizer writes as a canonical sum
  T_EQ,
  T_ULT,
  T_SLT,
  // Whether the result over the integers does not fit.
  T_UADD_WRAPS,
  T_SADD_WRAPS,
  T_SSUB_WRAPS,
  T_UMUL_WRAPS,
  T_SMUL_WRAPS,
  T_USHL_WRAPS,
  T_SSHL_WRAPS,
  T_SDIV_WRAPS,
  T_SHIFTS_OUT, // whether a right shift drops a set bit
  TERM_OP_COUNT
} TermOp;

// Has no padding.
typedef struct {
  Bits value; // a constant's bits; a symbol's kind, and above it its index
  Term operands[3];
  uint8_t op, bits;
  bool has_undef, has_source_choice;
} TermNode;

typedef struct {
  VEC(TermNode) nodes;
  Map index;
  Derivation *log; // of every rewrite since the last reset, unless NULL
} Terms;

enum { TERM_FALSE = 1, TERM_TRUE = 2, SYMBOL_KIND_BITS = 8 };

void terms_reset(Terms *terms); // also before the first use
void terms_free(Terms *terms);

static inline const TermNode *term_node(const Terms *terms, Term t) { return &terms->nodes.items[t]; }
static inline TermOp term_op(const Terms *terms, Term t) { return (TermOp)term_node(terms, t)->op; }
static inline unsigned term_bits(const Terms *terms, Term t) { return term_node(terms, t)->bits; }
static inline Term term_operand(const Terms *terms, Term t, unsigned index) {
  return term_node(terms, t)->operands[index];
}
static inline Bits term_value(const Terms *terms, Term t) { return term_node(terms, t)->value; }
static inline bool term_is_constant(const Terms *terms, Term t) { return term_op(terms, t) == T_CONSTANT; }
static inline bool term_is(const Terms *terms, Term t, Bits value) {
  return term_is_constant(terms, t) && term_value(terms, t) == (value & bits_mask(term_bits(terms, t)));
}
static inline SymbolKind symbol_kind(const TermNode *symbol) { return (SymbolKind)(uint8_t)symbol->value; }
static inline uint32_t symbol_index(const TermNode *symbol) { return (uint32_t)(symbol->value >> SYMBOL_KIND_BITS); }

static inline bool term_is_float(const TermNode *node) {
  return node->op == T_SYMBOL && symbol_kind(node) >= SYMBOL_FLOAT_ADD && symbol_kind(node) <= SYMBOL_FLOAT_INTEGRAL;
}

Term term_intern(Terms *terms, TermNode node);          // exactly this node
Term term_make(Terms *terms, TermNode node);            // this node, or a simpler term that always equals it
Term term_raw(Terms *terms, TermOp op, Term a, Term b); // exactly this operation, of one operand or two
Term term_raw_resize(Terms *terms, Term a, unsigned bits, bool is_signed);
// Logs a lemma that holds whatever the operands of `subject` are.
void term_log(Terms *terms, Law law, Equation conclusion, Term subject, const Equation *premises, uint32_t count);
Term term_constant(Terms *terms, unsigned bits, Bits value);
Term term_apply(Terms *terms, SymbolKind kind, uint32_t index, unsigned bits, Term a, Term b, Term c);
Term term_binary(Terms *terms, TermOp op, Term a, Term b);
Term term_not(Terms *terms, Term a);
Term term_ite(Terms *terms, Term condition, Term a, Term b);
Term term_resize(Terms *terms, Term a, unsigned bits, bool is_signed);
Term term_slice(Terms *terms, Term a, unsigned low, unsigned bits);
Term term_add_constant(Terms *terms, Term a, Bits offset);

static inline Term term_symbol(Terms *terms, SymbolKind kind, uint32_t index, unsigned bits) {
  return term_apply(terms, kind, index, bits, 0, 0, 0);
}
static inline Term term_like(Terms *terms, Term a, Bits value) {
  return term_constant(terms, term_bits(terms, a), value);
}
static inline Term term_with(Terms *terms, TermOp op, Term a, Bits value) {
  return term_binary(terms, op, a, term_like(terms, a, value));
}
static inline Term term_and(Terms *terms, Term a, Term b) {
  if (a == TERM_TRUE)
    return b;
  return b == TERM_TRUE ? a : term_binary(terms, T_AND, a, b);
}
static inline Term term_or(Terms *terms, Term a, Term b) {
  if (a == TERM_FALSE)
    return b;
  return b == TERM_FALSE ? a : term_binary(terms, T_OR, a, b);
}
static inline Term term_implies(Terms *terms, Term a, Term b) { return term_or(terms, term_not(terms, a), b); }
static inline Term term_equal(Terms *terms, Term a, Term b) { return term_binary(terms, T_EQ, a, b); }
static inline Term term_differs(Terms *terms, Term a, Term b) { return term_not(terms, term_equal(terms, a, b)); }
static inline Term term_at_most(Terms *terms, Term a, Term b) {
  return term_not(terms, term_binary(terms, T_ULT, b, a));
}
static inline Term term_negative(Terms *terms, Term a) { return term_with(terms, T_SLT, a, 0); }
static inline Term term_truth(bool value) { return value ? TERM_TRUE : TERM_FALSE; }

// simplify.c, which is not trusted: term_make logs what it claims.
typedef struct {
  Law law;
  Term result; // 0 when no rewrite applies
} Simplification;

bool term_swaps_operands(const Terms *terms, const TermNode *node); // for one order of commuting operands
Simplification term_simplify(Terms *terms, const TermNode *node);

bool term_is_hard(const Terms *terms,
                  const TermNode *node); // a division, a product of two unknowns, or arithmetic on floats
uint64_t term_circuit_size(const Terms *terms, Term formula); // of the hard terms, in cells of a multiplier
bool term_has_floats(const Terms *terms, Term formula);
bool term_has_hard_arithmetic(const Terms *terms, Term formula);
// Replaces the list with the terms under `root`, operands first.
void terms_under(const Terms *terms, Term root, IdList *order);
uint32_t term_size(const Terms *terms, Term root); // how many are under it
// Rebuilds `root` with each term that has an entry in `replacements` replaced, and adds what it rebuilt to the map.
Term term_substitute(Terms *terms, Term root, Map *replacements);

Bits term_compute(const Terms *terms, const TermNode *node, const Bits operands[3]);        // of anything but a symbol
typedef VEC(Bits) TermValues;                                                               // by term
InputSymbol term_input(const Terms *terms, const TermNode *node, const TermValues *values); // with its operands' values
void terms_evaluate(const Terms *terms, const IdList *order, Oracle oracle, TermValues *values);
