// The opcodes that are not any one target's own.
#include "fuzz/mir/lifter.h"

enum { HALF_WORD_BITS = 32 };

// A copy of an undefined register is undefined too: later passes take it for another IMPLICIT_DEF.
static void lift_copy(Lifter *l) { write_content(l, l->outputs[0], read_content(l, l->inputs[0])); }

void lift_undefined(Lifter *l) {
  write_content(l, l->outputs[0], (Content){.holding = HOLDS_UNDEFINED, .type = defined_type(l, l->outputs[0])});
}

void lift_symbol(Lifter *l) {
  if (*l->inputs[0]->target_flags)
    lift_fail(l, (Type){0}, "target-flags(%s) in %s", l->inputs[0]->target_flags, l->opcode->name);
  write_content(l, l->outputs[0], symbol_address(l, l->inputs[0]));
}

// The instruction's last operand.
static NamedBits sub_register(Lifter *l, const MirOperand *value) {
  const MirOperand *o = &vec_last(&l->instruction->operands);
  const NamedBits *part = find_named_bits(l->request.target->sub_registers, o->sub_register);
  if (o == value + 1 && o->kind == MIR_SUB_REGISTER && part && part->low + part->bits < l->bits)
    return *part;
  lift_malformed(l, (Type){0});
  return (NamedBits){"", 0, l->bits};
}

// Like a copy, it is undefined if both its parts are.
static void insert_undefined(Lifter *l, Content whole, Content part, unsigned low) {
  if (whole.holding == HOLDS_UNDEFINED && part.holding == HOLDS_UNDEFINED) {
    lift_undefined(l);
    return;
  }
  Value rest = part.type.bits == HALF_WORD_BITS ? ir_undef(l->b.f, whole.type) : copied_value(l, whole);
  write_content(l, l->outputs[0], varying_content(l, build_insert(&l->b, rest, copied_value(l, part), low)));
}

void lift_insert_sub_register(Lifter *l) {
  IrBuilder *b = &l->b;
  NamedBits part = sub_register(l, l->inputs[1]);
  Content whole = read_content(l, l->inputs[0]), inserted = read_content(l, l->inputs[1]);
  if (may_be_undefined(l, whole) && may_be_undefined(l, inserted) && whole.type.bits == l->bits &&
      inserted.type.bits == part.bits) {
    insert_undefined(l, whole, inserted, part.low);
    return;
  }
  Value v = content_value(l, inserted, type_int(part.bits));
  // The move of 32 bits clears the rest, unless it is coalesced away.
  if ((whole.holding == HOLDS_UNDEFINED && !part.low) || part.bits == HALF_WORD_BITS)
    v = build_resize(b, v, l->bits, OP_ANYEXT);
  else
    v = build_insert(b, content_value(l, whole, type_int(l->bits)), v, part.low);
  write_content(l, l->outputs[0], content_of(l, v));
}

// It emits nothing. It claims that the upper bits are zero, and they are only what the defining instruction left there.
void lift_sub_register_to_register(Lifter *l) {
  const MirInstruction *instruction = l->instruction;
  const MirOperand *first = &instruction->operands.items[MIN(1, instruction->operands.count - 1)];
  const MirOperand *source = first + (first->kind == MIR_IMMEDIATE && !first->value && instruction->operands.count > 2);
  if (sub_register(l, source).bits != HALF_WORD_BITS || l->has_failed) {
    lift_malformed(l, (Type){0});
    return;
  }
  Content low = read_content(l, source);
  if (may_be_undefined(l, low) && low.type.bits == HALF_WORD_BITS) {
    insert_undefined(l, (Content){.holding = HOLDS_UNDEFINED, .type = type_int(WORD_BITS)}, low, 0);
    return;
  }
  Value v = content_value(l, low, type_int(HALF_WORD_BITS));
  v = low.upper ? build_concatenation(&l->b, v, low.upper) : build_resize(&l->b, v, WORD_BITS, OP_ANYEXT);
  write_content(l, l->outputs[0], content_of(l, v));
}

static const MirRow rows[] = {
    {.name = "COPY", "da", lift_copy},
    {.name = "PHI", "d*", lift_phi},
    {.name = "IMPLICIT_DEF", "d", lift_undefined},
};

const MirTable common_table = {.rows = rows, .count = COUNT_OF(rows)};
