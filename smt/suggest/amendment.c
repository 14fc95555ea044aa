#include "smt/suggest/amendment.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"

enum { POISON_FLAGS = FLAGS_POISON | FLAGS_FINITE };

static void add_flag_words(Buffer *out, unsigned flags) {
  for (unsigned rest = flags & POISON_FLAGS; rest; rest &= rest - 1) {
    Flag flag = (Flag)(rest & -rest);
    if (flag_spelling(flag) && !(flag == FLAG_NUSW && (flags & FLAG_INBOUNDS)))
      buffer_printf(out, " %s", flag_spelling(flag));
  }
}

static bool is_word(const char *at, const char *word) {
  return word && strlen(word) == (size_t)(token_end(at) - at) && starts_with(at, word);
}

static bool is_flag_word(const char *at) {
  for (unsigned rest = POISON_FLAGS; rest; rest &= rest - 1)
    if (is_word(at, flag_spelling((Flag)(rest & -rest))))
      return true;
  return false;
}

// An instruction that is printed from its text needs the flags there too. They follow the opcode.
static Text respelled(Pool *pool, const char *form, const Operation *operation) {
  Buffer text = {0};
  const char *call = opcode_table[operation->op].is_call ? strstr(form, "call ") : NULL,
             *at = token_end(call ? call : form);
  buffer_append(&text, form, (size_t)(at - form));
  add_flag_words(&text, operation->flags);
  for (; *at; at = token_end(at)) {
    if (is_word(at, "fast"))
      buffer_add(&text, "reassoc nsz arcp contract afn");
    else if ((opcode_table[operation->op].allowed_flags & FLAG_EDGE_POISON) &&
             (is_word(at, "true") || is_word(at, "false")))
      buffer_add(&text, operation->flags & FLAG_EDGE_POISON ? "true" : "false");
    else if (is_flag_word(at))
      buffer_truncate(&text, text.count - 1);
    else
      buffer_append(&text, at, (size_t)(token_end(at) - at));
  }
  Text result = pool_string(pool, text.items);
  vec_free(&text);
  return result;
}

static void set_flags(Function *f, Value v, unsigned flags) {
  Node *node = ir_edit(f, v);
  node->operation.flags = (uint16_t)flags;
  if (node->spelling.form)
    node->spelling.form = respelled(ir_pool(f), ir_text(f, node->spelling.form), &node->operation);
}

typedef struct {
  Function *f;
  Value position;
} Inserter;

static Inserter after_definition(Function *f, Value v) {
  Inserter at = {f, ir_is_placed(f, v) ? v : f->blocks.items[0]};
  while (ir_op(f, ir_next(f, at.position)) == OP_PHI)
    at.position = ir_next(f, at.position);
  return at;
}

static Value insert(Inserter *at, Operation operation, Value a, Value b, const char *name) {
  Value v = ir_create(at->f, operation, (Value[]){a, b}, b ? 2 : 1);
  ir_link_after(at->f, v, at->position);
  ir_edit(at->f, v)->spelling.name = pool_string(ir_pool(at->f), name);
  ir_edit(at->f, v)->name_is_hint = true;
  return at->position = v;
}

static Value compare(Inserter *at, Predicate predicate, Value v, Bits constant) {
  Type type = ir_type(at->f, v);
  return insert(at, (Operation){.op = OP_ICMP, .type = type_int(1), .variant = (uint8_t)predicate}, v,
                ir_int(at->f, type, constant & bits_mask(type.bits)), "holds");
}

static Value insert_condition(Inserter *at, const Amendment *a) {
  Value v = a->value;
  Type type = ir_type(at->f, v);
  switch (a->kind) {
  case AMEND_NOT_POISON: return compare(at, CMP_UGE, v, 0); // to assume poison is UB
  case AMEND_NON_NEGATIVE: return compare(at, CMP_SGE, v, 0);
  case AMEND_NON_ZERO: return compare(at, CMP_NE, v, 0);
  case AMEND_NOT_LEAST: return compare(at, CMP_NE, v, bits_sign(type.bits));
  case AMEND_POWER_OF_TWO: return compare(at, CMP_EQ, insert(at, operation_of(OP_CTPOP, type), v, 0, "ones"), 1);
  case AMEND_FITS_SIGNED:
    v = insert(at, operation_of(OP_ADD, type), v, ir_int(at->f, type, bits_sign(a->detail)), "biased");
    return compare(at, CMP_ULE, v, bits_mask(a->detail));
  case AMEND_FITS_UNSIGNED: return compare(at, CMP_ULE, v, bits_mask(a->detail));
  case AMEND_NO_OVERFLOW:
    v = insert(at, operation_of((Opcode)a->detail, type_overflow_pair(ir_pool(at->f), type)), v, a->other, "checked");
    v = insert(at, (Operation){.op = OP_EXTRACTVALUE, .type = type_int(1), .immediate = 1}, v, 0, "overflows");
    return compare(at, CMP_EQ, v, 0);
  default: UNREACHABLE();
  }
}

void add_assumption_after(Function *f, Value position, Value condition) {
  ir_link_after(f, ir_create(f, operation_of(OP_ASSUME, (Type){0}), &condition, 1), position);
}

static void freeze(Function *f, Value v) {
  Inserter at = after_definition(f, v);
  Value frozen = insert(&at, operation_of(OP_FREEZE, ir_type(f, v)), v, 0, "frozen");
  ir_replace_uses(f, v, frozen);
  ir_set_operand(f, ir_slot(f, frozen, 0), v);
}

Value amendment_apply(Function *f, const Amendment *a) {
  Attributes attributes = *ir_attributes(f, a->value);
  unsigned flags = ir_flags(f, a->value);
  switch (a->kind) {
  case AMEND_DROP_FLAG:
    set_flags(f, a->value, flags & ~(a->detail | (a->detail == FLAG_NUSW ? FLAG_INBOUNDS : 0)));
    return 0;
  case AMEND_ADD_FLAG:
    set_flags(f, a->value, flags | a->detail | (a->detail == FLAG_INBOUNDS ? FLAG_NUSW : 0));
    return 0;
  case AMEND_FREEZE: freeze(f, a->value); return 0;
  case AMEND_NOT_POISON:
    if (ir_op(f, a->value) != OP_ARGUMENT)
      break;
    attributes.noundef = true;
    ir_edit(f, a->value)->operation.attributes = attributes_intern(ir_pool(f), &attributes);
    return 0;
  default: break;
  }
  Inserter at = after_definition(f, a->value);
  Value condition = insert_condition(&at, a);
  add_assumption_after(f, condition, condition);
  return ir_next(f, condition);
}

static void print_flag(Buffer *out, const Function *f, const Amendment *a) {
  const char *word = flag_spelling((Flag)a->detail);
  if (a->detail == FLAG_NUSW && (ir_flags(f, a->value) & FLAG_INBOUNDS))
    word = "inbounds (with its nusw)";
  buffer_printf(out, "%s on `", word ? word : "the poison flag");
  ir_display_instruction(out, f, a->value);
  buffer_add_char(out, '`');
}

void amendment_print(Buffer *out, const Function *original, const Amendment *a) {
  static const char *const phrases[] = {[AMEND_FREEZE] = "",
                                        [AMEND_NOT_POISON] = " is not poison",
                                        [AMEND_NON_NEGATIVE] = " is non-negative",
                                        [AMEND_NON_ZERO] = " is not zero",
                                        [AMEND_NOT_LEAST] = " is not the least signed value",
                                        [AMEND_POWER_OF_TWO] = " is a power of two"};
  Printer printer = {.function = original, .style.display = true, .out = out};
  if (a->kind == AMEND_DROP_FLAG || a->kind == AMEND_ADD_FLAG) {
    print_flag(out, original, a);
    return;
  }
  print_value(&printer, a->value);
  if (a->kind == AMEND_NO_OVERFLOW) {
    const OpcodeInfo *info = &opcode_table[a->detail];
    buffer_add(out, info->base == OP_ADD ? " + " : info->base == OP_SUB ? " - " : " * ");
    print_value(&printer, a->other);
    buffer_printf(out, " does not overflow, %s", info->is_signed ? "signed" : "unsigned");
  } else if (a->kind == AMEND_FITS_SIGNED || a->kind == AMEND_FITS_UNSIGNED) {
    buffer_printf(out, " fits in %u bit%s, %s", a->detail, plural(a->detail),
                  a->kind == AMEND_FITS_SIGNED ? "signed" : "unsigned");
  } else {
    buffer_add(out, phrases[a->kind]);
  }
}

static void list_flags(Amendments *list, Amendment amendment, unsigned flags) {
  for (flags &= POISON_FLAGS; flags; flags &= flags - 1) {
    amendment.detail = flags & -flags;
    vec_push(list, amendment);
  }
}

void list_flags_to_drop(Amendments *list, const Function *f, bool in_source) {
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      list_flags(list, (Amendment){.kind = AMEND_DROP_FLAG, .in_source = in_source, .value = v}, ir_flags(f, v));
}

// Any flag is right on an instruction that nothing uses, and tells nobody anything.
void list_flags_to_add(Amendments *list, const Function *f, bool in_source) {
  VEC_EACH (block, &f->blocks) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      unsigned flags = opcode_table[ir_op(f, v)].allowed_flags & ~ir_flags(f, v);
      if (ir_op(f, v) == OP_SELECT && ir_type(f, v).kind != TYPE_FLOAT)
        flags = 0;
      if (ir_use_count(f, v))
        list_flags(list, (Amendment){.kind = AMEND_ADD_FLAG, .in_source = in_source, .value = v}, flags);
    }
  }
}

static IdList used_values(const Function *f, bool of_arguments_only) {
  IdList values = {0};
  VEC_EACH (argument, &f->arguments)
    vec_push(&values, *argument);
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      if (!of_arguments_only && ir_use_count(f, v) && !operation_is_terminator(ir_operation(f, v)))
        vec_push(&values, v);
  return values;
}

void list_freezes(Amendments *list, const Function *target) {
  IdList values = used_values(target, false);
  VEC_EACH (v, &values)
    if (ir_use_count(target, *v) && ir_type(target, *v).kind != TYPE_FOREIGN && ir_op(target, *v) != OP_FREEZE &&
        ir_op(target, *v) != OP_ALLOCA)
      vec_push(list, (Amendment){.kind = AMEND_FREEZE, .value = *v});
  vec_free(&values);
}

void list_conditions(Amendments *list, const Function *source, AmendmentKind kind, bool of_arguments_only) {
  IdList values = used_values(source, of_arguments_only);
  VEC_EACH (v, &values)
    if (kind == AMEND_NOT_POISON && ir_op(source, *v) == OP_ARGUMENT
            ? !ir_attributes(source, *v)->noundef
            : type_is_scalar_int(ir_type(source, *v)) && ir_bits(source, *v) > 1)
      vec_push(list, (Amendment){.kind = kind, .in_source = true, .value = *v, .detail = 1});
  vec_free(&values);
}

static Value counterpart(Function *source, const Function *target, Value v) {
  if (ir_is_int_constant(target, v))
    return ir_int(source, ir_type(target, v), ir_immediate(target, v));
  return ir_op(target, v) == OP_ARGUMENT ? source->arguments.items[ir_index(target, v)] : 0;
}

void list_overflows(Amendments *list, Function *source, const Function *target) {
  VEC_EACH (block, &target->blocks) {
    IR_EACH_INSTRUCTION (v, target, *block) {
      for (Opcode op = 0; op < OPCODE_COUNT && type_is_scalar_int(ir_type(target, v)); op++) {
        if (opcode_table[op].form != FORM_OVERFLOW || opcode_table[op].base != ir_op(target, v))
          continue;
        Value a = counterpart(source, target, ir_operand(target, v, 0)),
              b = counterpart(source, target, ir_operand(target, v, 1));
        if (a && b)
          vec_push(list, (Amendment){AMEND_NO_OVERFLOW, true, a, b, op});
      }
    }
  }
}
