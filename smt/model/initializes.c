// `initializes` changes nothing if, on every path, each of its bytes is stored to before it is read or the function
// returns.
#include "smt/model/inference.h"

#include "smt/model/flow.h"

enum { MAX_WALKS = 256 };

typedef struct {
  SignedBits start, end; // from the argument; empty if that is not known
} Span;

typedef struct {
  const Function *f;
  Value argument;
  Flow flow;
} Search;

static Span span_at(const Search *s, Value pointer, uint64_t size) {
  const Function *f = s->f;
  SignedBits offset = 0;
  for (; ir_op(f, pointer) == OP_GEP && !ir_immediate(f, pointer); pointer = ir_operand(f, pointer, 0)) {
    for (uint32_t i = 1; i < ir_operand_count(f, pointer); i++) {
      GepStep step = gep_steps(ir_pool(f), ir_operation(f, pointer))[i - 1];
      Value index = ir_operand(f, pointer, i);
      if (!step.is_field && !ir_is_int_constant(f, index))
        return (Span){0};
      Bits moved = step.is_field ? step.bytes : (Bits)ir_signed_immediate(f, index) * step.bytes;
      offset = bits_signed(((Bits)offset + moved) & bits_mask(ir_bits(f, pointer)), ir_bits(f, pointer));
    }
  }
  return pointer == s->argument ? (Span){offset, offset + size} : (Span){0};
}

static Span stored_span(const Search *s, Value v) {
  const Function *f = s->f;
  const Operation *operation = ir_operation(f, v);
  if (operation->op == OP_STORE && !(operation->flags & FLAGS_ACCESS))
    return span_at(s, ir_operand(f, v, 1), access_size(operation, ir_accessed_type(f, v)));
  bool fills = operation_calls(operation, CALL_MEMSET) || operation_calls(operation, CALL_MEMCPY) ||
               operation_calls(operation, CALL_MEMMOVE);
  return fills && ir_is_int_constant(f, ir_operand(f, v, 2))
             ? span_at(s, ir_operand(f, v, 0), (uint64_t)ir_immediate(f, ir_operand(f, v, 2)))
             : (Span){0};
}

// A volatile or atomic store counts too, and so does letting the pointer go where it cannot be followed.
static bool may_read(const Search *s, Value v, Span wanted) {
  const Function *f = s->f;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
    if (!map_get(&s->flow.derived, ir_operand(f, v, i)) || ir_op(f, v) == OP_ICMP)
      continue;
    if (ir_op(f, v) == OP_OPAQUE) {
      if (!operation_is_memory_intrinsic(ir_operation(f, v)) || (operand_access_kinds(f, v, i) & MAY_READ) ||
          operand_captures(f, v, i).other)
        return true;
    } else if (ir_slot(f, v, i) != ir_address_slot(f, v)) {
      if (!map_get(&s->flow.derived, v))
        return true;
    } else if (ir_op(f, v) == OP_LOAD || (ir_flags(f, v) & FLAGS_ACCESS)) {
      Span read = span_at(s, ir_operand(f, v, i), access_size(ir_operation(f, v), ir_accessed_type(f, v)));
      if (read.start == read.end || (read.start < wanted.end && wanted.start < read.end))
        return true;
    }
  }
  return false;
}

// Returns how far from its start the span is initialized on every path.
static SignedBits initialized_up_to(const Search *s, Span wanted) {
  const Function *f = s->f;
  IdList pending = {0};
  Map seen = {0};
  SignedBits end = wanted.end;
  vec_push(&pending, ir_next(f, f->blocks.items[0]));
  while (pending.count && end > wanted.start) {
    Value v = vec_pop(&pending);
    Span stored = stored_span(s, v);
    if (ir_op(f, v) == OP_RET || may_read(s, v, wanted)) {
      end = wanted.start;
    } else if (stored.start <= wanted.start && wanted.start < stored.end) {
      end = MIN(end, stored.end);
    } else if (!operation_is_terminator(ir_operation(f, v))) {
      vec_push(&pending, ir_next(f, v));
    } else {
      for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
        if (ir_op(f, ir_operand(f, v, i)) == OP_BLOCK && map_add(&seen, ir_operand(f, v, i)))
          vec_push(&pending, ir_next(f, ir_operand(f, v, i)));
    }
  }
  vec_free(&pending);
  map_free(&seen);
  return end;
}

// The word is such as "initializes((0, 4), (8, 12))".
bool body_initializes(const Function *f, Value argument, const char *word) {
  Search s = {f, argument, flow_of(f, argument)};
  unsigned walks = 0;
  bool holds = true;
  for (const char *at = word + strlen("initializes("); holds && *at == '(';) {
    char *end;
    Span wanted = {.start = strtoll(at + 1, &end, 10)};
    wanted.end = strtoll(end + 1, &end, 10);
    at = end + 1 + strspn(end + 1, ", ");
    while (holds && wanted.start < wanted.end) {
      SignedBits reached = initialized_up_to(&s, wanted);
      holds = reached > wanted.start && ++walks < MAX_WALKS;
      wanted.start = reached;
    }
  }
  flow_free(&s.flow);
  return holds;
}
