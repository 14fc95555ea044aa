// The C library's searches and comparisons over a few bytes, for a source whose target does without the call.
#include "smt/encode/execution.h"

static SymbolicScalar byte_at(Execution *x, Value v, uint32_t index, Symbolic pointer, uint64_t offset) {
  Encoder *e = x->encoder;
  SymbolicScalar place = symbolic_scalar(e, apply_attributes(x, pointer, &(Attributes){.noundef = true}), 0);
  place = begin_access(x, v, index, pointer_moved(e, place, offset), memory_size(e, 1), false);
  Symbolic byte = memory_load(x->behaviour, x->guard, place, type_int(8));
  x->behaviour->freezes |= symbolic_has_undef(e, byte);
  return symbolic_scalar(e, behaviour_pin(x->behaviour, byte), 0);
}

// What the call gives if it stops at this byte, and whether it does.
static SymbolicScalar scan_step(Execution *x, Value v, const Symbolic *operands, uint64_t offset, Term *stops) {
  Encoder *e = x->encoder;
  Terms *terms = x->terms;
  const Operation *call = ir_operation(x->f, v);
  SymbolicScalar own = byte_at(x, v, 0, operands[0], offset), other = {term_constant(terms, 8, 0), TERM_FALSE, 0},
                 result;
  if (call->immediate == SCAN_MEMCHR || call->immediate == SCAN_MEMRCHR) {
    other = symbolic_extract(e, operands[1], 0, 8);
    result = pointer_moved(e, symbolic_scalar(e, operands[0], 0), offset);
  } else if (call->immediate == SCAN_STRNLEN) {
    result = (SymbolicScalar){term_constant(terms, call->type.bits, offset), TERM_FALSE, 0};
  } else {
    other = byte_at(x, v, 1, operands[1], offset);
    result = (SymbolicScalar){term_binary(terms, T_SUB, term_resize(terms, own.bits, call->type.bits, false),
                                          term_resize(terms, other.bits, call->type.bits, false)),
                              TERM_FALSE, 0};
  }
  Term is_poison = term_or(terms, own.poison, other.poison), equal = term_equal(terms, own.bits, other.bits);
  *stops = call->immediate >= SCAN_MEMCMP ? term_not(terms, equal) : equal;
  if (call->immediate == SCAN_STRNCMP)
    *stops = term_or(terms, *stops, term_with(terms, T_EQ, own.bits, 0));
  // The callee would branch on it, so poison is the least that can come of it.
  *stops = term_or(terms, *stops, is_poison);
  result.poison = term_or(terms, result.poison, is_poison);
  return result;
}

Symbolic encode_scan(Execution *x, Value v, Symbolic *operands) {
  Encoder *e = x->encoder;
  const Operation *call = ir_operation(x->f, v);
  Term guard = x->guard, goes_on = TERM_TRUE;
  for (unsigned i = 0; i < 2; i++) {
    x->behaviour->freezes |= symbolic_has_undef(e, operands[i]);
    operands[i] = behaviour_pin(x->behaviour, operands[i]);
  }
  Operation unfound = {
      .op = OP_CONSTANT, .type = call->type, .immediate = call->immediate == SCAN_STRNLEN ? call->size : 0};
  SymbolicScalar result = symbolic_scalar(e, encode_operation(e, &unfound, NULL, 0, &(Term){TERM_FALSE}), 0);
  for (uint64_t i = 0; i < call->size; i++) {
    Term stops;
    x->guard = term_and(x->terms, guard, goes_on);
    SymbolicScalar found = scan_step(x, v, operands, call->immediate == SCAN_MEMRCHR ? call->size - 1 - i : i, &stops);
    result = scalar_choose(e, term_and(x->terms, goes_on, stops), found, result);
    goes_on = term_and(x->terms, goes_on, term_not(x->terms, stops));
  }
  x->guard = guard;
  return symbolic_new(e, call->type, &result);
}
