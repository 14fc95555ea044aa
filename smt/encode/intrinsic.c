// memset, memcpy, memmove, and masked loads, stores, gathers and scatters.
#include "smt/encode/execution.h"

static SymbolicScalar defined(Execution *x, Symbolic value) {
  return symbolic_scalar(x->encoder, apply_attributes(x, value, &(Attributes){.noundef = true}), 0);
}

static bool has_own_copy(const Function *f) {
  VEC_EACH (argument, &f->arguments)
    if (ir_attributes(f, *argument)->traits & COPIES)
      return true;
  return false;
}

// A tail call must not touch the caller's frame. The source is not held to that, which is the safe side.
static SymbolicScalar reach(Execution *x, Value v, uint32_t index, SymbolicScalar pointer, Term size, bool writes) {
  pointer = begin_access(x, v, index, pointer, size, writes);
  vec_push(&x->behaviour->accessed, pointer.bits);
  if (!words_find(ir_text(x->f, ir_attributes(x->f, v)->unmodelled), "tail") || x->behaviour->side == SOURCE)
    return pointer;
  if (has_own_copy(x->f))
    x->behaviour->proof_approximation = behaviour_obstacle(x->behaviour, "a tail call beside a byval argument");
  undefined_if(x, object_is_local(x->encoder, pointer.object));
  return pointer;
}

// With a length of 0, the pointers may be anything.
static void encode_transfer(Execution *x, Value v, const Symbolic *operands, KnownCall known) {
  Encoder *e = x->encoder;
  Terms *terms = x->terms;
  Term stated = defined(x, operands[2]).bits, length = term_resize(terms, stated, e->context->pointer_bits, false);
  undefined_if(x, term_differs(terms, stated, term_resize(terms, length, term_bits(terms, stated), false)));
  Term is_empty = term_with(terms, T_EQ, length, 0);
  x->guard = term_and(terms, x->guard, term_not(terms, is_empty));
  if (x->guard == TERM_FALSE)
    return;
  // What is assumed of an accessible address holds whether or not it is accessed, but not of the end of an object.
  Term size = term_ite(terms, is_empty, term_like(terms, length, 1), length);
  SymbolicScalar to = reach(x, v, 0, defined(x, operands[0]), size, true);
  vec_push(&x->behaviour->accessed, length);
  if (known == CALL_MEMSET) {
    SymbolicScalar byte = symbolic_extract(e, operands[1], 0, 8); // the C library's takes an int
    memory_fill(x->behaviour, x->guard, to, length, symbolic_new(e, type_int(8), &byte));
    return;
  }
  SymbolicScalar from = reach(x, v, 1, defined(x, operands[1]), size, false);
  Term overlap =
      term_and(terms, term_differs(terms, to.bits, from.bits), ranges_overlap(e, to.bits, length, from.bits, length));
  if (known == CALL_MEMCPY)
    undefined_if(x, term_and(terms, objects_equal(e, to.object, from.object), overlap));
  memory_copy(x->behaviour, x->guard, to, from, length);
}

// The LangRef does not say what a lane of poison does. A proof must hold whether it is undefined behaviour, or only
// leaves it open whether the lane is on.
static Term lane_is_on(Execution *x, SymbolicScalar lane) {
  Behaviour *b = x->behaviour;
  if (lane.poison == TERM_FALSE)
    return lane.bits;
  undefined_if(x, term_and(x->terms, lane.poison, term_symbol(x->terms, SYMBOL_OPAQUE, 0, 1)));
  b->freezes = true;
  return term_ite(x->terms, lane.poison, symbolic_scalar(x->encoder, behaviour_fresh(b, type_int(1), false), 0).bits,
                  lane.bits);
}

// `data` is what is stored, or what the lanes that are off yield.
static Symbolic encode_masked(Execution *x, Value v, uint32_t address, const Symbolic *operands, Symbolic data) {
  Encoder *e = x->encoder;
  Terms *terms = x->terms;
  Behaviour *b = x->behaviour;
  bool is_store = address == 1, is_scattered = operands[address].type.lanes;
  Type element = type_element(data.type);
  b->freezes |= symbolic_has_undef(e, operands[address + 1]);
  Symbolic mask = behaviour_pin(b, operands[address + 1]);
  SymbolicScalar lanes[MAX_LANES];
  Term guard = x->guard, any_on = TERM_FALSE, object = object_constant(e, OBJECT_NONE);
  for (unsigned i = 0; i < data.type.lanes; i++) {
    x->guard = guard;
    SymbolicScalar own = lanes[i] = symbolic_scalar(e, data, i), flag = symbolic_scalar(e, mask, i);
    Term is_on = lane_is_on(x, flag);
    x->guard = term_and(terms, guard, is_on);
    if (is_on != TERM_FALSE) {
      Symbolic given = {type_element(operands[address].type), operands[address].first + (is_scattered ? i : 0)};
      SymbolicScalar pointer =
          pointer_moved(e, defined(x, given), is_scattered ? 0 : (uint64_t)i * type_store_size(element));
      pointer = reach(x, v, address, pointer, memory_size(e, type_store_size(element)), is_store);
      if (!is_scattered)
        undefined_if(x, term_and(terms, any_on, term_differs(terms, object, pointer.object)));
      object = any_on == TERM_FALSE ? pointer.object : term_ite(terms, is_on, pointer.object, object);
      any_on = term_or(terms, any_on, is_on);
      own.poison = term_or(terms, own.poison, flag.poison);
      if (is_store)
        memory_store(b, x->guard, pointer, symbolic_new(e, element, &own));
      else
        lanes[i] = scalar_choose(e, is_on, symbolic_scalar(e, memory_load(b, x->guard, pointer, element), 0), own);
    }
    lanes[i].poison = term_or(terms, lanes[i].poison, flag.poison);
  }
  return is_store ? (Symbolic){0} : symbolic_new(e, data.type, lanes);
}

Symbolic encode_memory_intrinsic(Execution *x, Value v, const Symbolic *operands) {
  KnownCall known = ir_operation(x->f, v)->variant;
  Term guard = x->guard;
  Symbolic result = ir_type(x->f, v).kind == TYPE_PTR ? operands[0] : (Symbolic){0};
  if (known == CALL_MASKED_LOAD || known == CALL_MASKED_STORE)
    result = encode_masked(x, v, known == CALL_MASKED_STORE, operands, operands[known == CALL_MASKED_LOAD ? 2 : 0]);
  else
    encode_transfer(x, v, operands, known);
  x->guard = guard;
  return result;
}
