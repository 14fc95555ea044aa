// Instructions that are neither phis nor terminators.
#include "smt/widths/encoder.h"

enum { MAX_OPERANDS = 3, BSWAP_UNIT = 16 };

static bool is_integer(IntType type) { return type.kind == INT_SCALAR || type.kind == INT_VECTOR; }

static IntValue compute(IntReader *r, IntOperation operation, const IntValue *operands, IntType type) {
  IntValue result = operands[0];
  bool overflows = opcode_table[operation.op].form == FORM_OVERFLOW;
  operation.width = operands[0].type.width;
  operation.result_width = type.width;
  if (!is_integer(operands[0].type) ||
      (overflows ? type.kind != INT_OVERFLOW_PAIR : type.kind != operands[0].type.kind))
    int_give_up(r, "only operations on integers are modelled at symbolic widths");
  for (unsigned lane = 0; lane < operands[0].type.lanes && !r->pair->obstacle; lane++) {
    IntLane inputs[MAX_OPERANDS] = {0};
    for (int i = 0; i < opcode_table[operation.op].operand_count; i++)
      inputs[i] = operands[i].lanes[lane];
    int_undefined_if(r, int_traps(r->f, &operation, inputs));
    result.lanes[lane] = int_compute(r->f, &operation, inputs);
    if (overflows)
      result.lanes[1] = (IntLane){int_overflow_bit(r->f, &operation, inputs), result.lanes[0].poison};
  }
  result.type = type;
  return result;
}

static unsigned read_flags(IntReader *r, Opcode op) {
  unsigned flags = 0;
  for (unsigned flag = 1; flag <= FLAG_SAMESIGN; flag <<= 1) {
    if (!(opcode_table[op].allowed_flags & ~flags & flag) || !int_accept(r, flag_spelling((Flag)flag)))
      continue;
    flags |= flag;
    if (flag == FLAG_NSW && int_accept(r, flag_spelling(FLAG_NUW)))
      flags |= FLAG_NUW;
  }
  return flags;
}

static IntValue read_binary(IntReader *r, Opcode op) {
  IntOperation operation = {.op = op, .flags = read_flags(r, op)};
  while (op == OP_ICMP && operation.predicate < CMP_SLE && !int_accept(r, predicate_spellings[operation.predicate]))
    operation.predicate++;
  if (operation.predicate == CMP_SLE)
    int_expect(r, predicate_spellings[CMP_SLE]);
  IntValue operands[2] = {int_read_typed_value(r)};
  IntType type = operands[0].type;
  int_expect(r, ",");
  operands[1] = int_read_value(r, type);
  if (op == OP_ICMP)
    type.width = int_numeral(r->f, 1);
  return compute(r, operation, operands, type);
}

static IntValue read_cast(IntReader *r, Opcode op) {
  IntOperation operation = {.op = op, .flags = read_flags(r, op)};
  IntValue operand = int_read_typed_value(r);
  int_expect(r, "to");
  IntType type = int_read_type(r);
  IntTerm from = operand.type.width;
  int_require(r, op == OP_TRUNC ? int_less(r->f, type.width, from) : int_less(r->f, from, type.width));
  return compute(r, operation, &operand, type);
}

static IntValue read_next_operand(IntReader *r) {
  int_expect(r, ",");
  return int_read_typed_value(r);
}

static IntValue read_select(IntReader *r) {
  IntValue condition = int_read_typed_value(r), a = read_next_operand(r), b = read_next_operand(r), result = a;
  int_require(r, int_equal(r->f, condition.type.width, int_numeral(r->f, 1)));
  int_require_same_type(r, a.type, b.type);
  for (unsigned i = 0; i < a.type.lanes; i++) {
    IntLane by = condition.lanes[condition.type.kind == INT_VECTOR ? i : 0];
    result.lanes[i] = int_pick(r, int_is_set(r->f, by.value), &a, &b).lanes[i];
    result.lanes[i].poison = int_or(r->f, by.poison, result.lanes[i].poison);
  }
  return result;
}

// A choice that looked at the other side's values could foresee what a call returns, so then it is 0.
static IntTerm choice_for(IntReader *r, IntType type, unsigned lane) {
  if (r->choice == CHOOSE_FREELY)
    return int_unknown_value(r, type).lanes[lane].value;
  const IntValues *model = r->choice == CHOOSE_AS_FROZEN ? &r->other->frozen : &r->other->events.items->operands;
  if (r->other->events.count > 1 || !model->count)
    return int_numeral(r->f, 0);
  return int_low(r->f, model->items[MIN(r->behaviour->frozen.count, model->count - 1)].lanes[lane].value, type.width);
}

static IntValue read_freeze(IntReader *r) {
  IntValue value = int_read_typed_value(r);
  if (!is_integer(value.type))
    int_give_up(r, "only a freeze of integers is modelled at symbolic widths");
  for (unsigned i = 0; i < value.type.lanes; i++)
    value.lanes[i] = (IntLane){int_ite(r->f, value.lanes[i].poison, choice_for(r, value.type, i), value.lanes[i].value),
                               int_truth(r->f, false)};
  vec_push(&r->behaviour->frozen, value);
  return value;
}

// Of extractelement, or of insertelement. An index that is out of range gives poison.
static IntValue read_lane_access(IntReader *r, bool inserts) {
  Formulas *f = r->f;
  IntValue vector = int_read_typed_value(r), element = inserts ? read_next_operand(r) : vector, result = vector;
  IntLane index = read_next_operand(r).lanes[0];
  IntTerm is_outside = int_or(f, index.poison, int_at_most(f, int_numeral(f, vector.type.lanes), index.value));
  int_require(r, int_equal(f, vector.type.width, element.type.width));
  for (unsigned i = 0; i < vector.type.lanes; i++) {
    IntTerm is_here = int_equal(f, index.value, int_numeral(f, i));
    IntLane from = inserts ? element.lanes[0] : vector.lanes[i], *to = &result.lanes[inserts ? i : 0];
    *to = (IntLane){int_ite(f, is_here, from.value, to->value),
                    int_or(f, is_outside, int_ite(f, is_here, from.poison, to->poison))};
  }
  if (!inserts)
    result.type = (IntType){INT_SCALAR, 1, vector.type.width};
  return result;
}

static IntValue read_extractvalue(IntReader *r) {
  IntValue pair = int_read_typed_value(r);
  int_expect(r, ",");
  bool is_bit = int_accept(r, "1");
  if (pair.type.kind != INT_OVERFLOW_PAIR || (!is_bit && !int_accept(r, "0")))
    int_give_up(r, NULL);
  pair.lanes[0] = pair.lanes[is_bit];
  pair.type = (IntType){INT_SCALAR, 1, is_bit ? int_numeral(r->f, 1) : pair.type.width};
  return pair;
}

// Takes over the event's operands.
static IntValue make_event(IntReader *r, IntEvent event, IntType type) {
  uint32_t place = r->behaviour->events.count;
  event.reached = r->reached;
  event.undefined_before = r->undefined;
  event.result =
      r->other && place < r->other->events.count ? r->other->events.items[place].result : int_unknown_value(r, type);
  if (event.result.type.kind != type.kind || event.result.type.lanes != type.lanes ||
      event.result.type.width != type.width)
    int_give_up(r, "the two sides do not make the same loads, stores and calls");
  vec_push(&r->behaviour->events, event);
  return event.result;
}

static IntValue read_access(IntReader *r, bool is_load) {
  IntEvent event = {.what = r->at - 1};
  VEC_EACH (earlier, &r->behaviour->events) // it could read the spare bits of a store, which are no one value
    if (is_load && token_is(earlier->what, "store"))
      int_give_up(r, "a load after a store is not modelled at symbolic widths");
  IntType type = is_load ? int_read_type(r) : (IntType){INT_VOID, 0, int_numeral(r->f, 1)};
  if (!is_load)
    vec_push(&event.operands, int_read_typed_value(r));
  vec_push(&event.operands, read_next_operand(r));
  if (int_accept(r, ",")) {
    int_expect(r, "align");
    event.alignment = int_read_constant(r);
  }
  return make_event(r, event, type);
}

// The suffixes after the name are types, which follow from those of the call.
static Opcode intrinsic_named(const Token *callee) {
  for (Opcode op = 0; op < OPCODE_COUNT && starts_with(callee->start, "@llvm."); op++) {
    const OpcodeInfo *info = &opcode_table[op];
    const char *name = callee->start + strlen("@llvm."), *rest = name + strlen(info->spelling);
    if ((info->form == FORM_INTRINSIC || info->form == FORM_OVERFLOW || info->form == FORM_THREE_WAY ||
         op == OP_ASSUME) &&
        starts_with(name, info->spelling) &&
        (rest == callee->end || starts_with(rest, ".i") || starts_with(rest, ".v")))
      return op;
  }
  return OP_NONE;
}

static IntValue call_intrinsic(IntReader *r, Opcode op, const IntValues *arguments, IntType type) {
  Formulas *f = r->f;
  const OpcodeInfo *info = &opcode_table[op];
  IntOperation operation = {.op = op};
  bool has_edge = info->allowed_flags & FLAG_EDGE_POISON;
  IntTerm edge = has_edge && arguments->count ? vec_last(arguments).lanes[0].value : int_numeral(f, 0);
  if (arguments->count != (uint32_t)info->operand_count + has_edge ||
      (edge != int_numeral(f, 0) && edge != int_numeral(f, 1))) {
    int_give_up(r, "this call's arguments are not modelled at symbolic widths");
    return int_unknown_value(r, type);
  }
  const IntValue *first = arguments->items;
  if (op == OP_ASSUME) {
    int_undefined_if(r, int_or(f, first->lanes[0].poison, int_not(f, int_is_set(f, first->lanes[0].value))));
    return int_unknown_value(r, type);
  }
  operation.flags = edge == int_numeral(f, 1) ? FLAG_EDGE_POISON : 0;
  for (int i = 1; i < info->operand_count; i++)
    int_require_same_type(r, first->type, first[i].type);
  int_require(r, info->form == FORM_THREE_WAY ? int_less(f, int_numeral(f, 1), type.width)
                                              : int_equal(f, type.width, first->type.width));
  if (op == OP_BSWAP)
    int_require(r, int_equal(f, int_remainder(f, type.width, int_numeral(f, BSWAP_UNIT)), int_numeral(f, 0)));
  return compute(r, operation, first, type);
}

// An attribute such as `convergent` could forbid more than that both sides make the same calls.
static bool is_plain_declaration(const Item *callee) {
  if (!callee || callee->kind != ITEM_DECLARATION || starts_with(callee->name->start, "@llvm.") ||
      starts_with(callee->name->start, "@\""))
    return false;
  const Token *at = callee->name + 1;
  for (int depth = 0; at != callee->end && (depth += token_is(at, "(") - token_is(at, ")"));)
    at++;
  return at + 1 == callee->end;
}

static IntValue read_call(IntReader *r) {
  IntAttributes of_result = int_read_attributes(r);
  IntType type = int_read_type(r);
  Opcode op = intrinsic_named(r->at);
  if (!op && !is_plain_declaration(item_named(r->pair->items, r->at)))
    int_give_up(r, NULL);
  IntEvent event = {.what = int_next(r)};
  vec_push(&event.extensions, of_result.extension);
  int_expect(r, "(");
  while (!r->pair->obstacle && !int_accept(r, ")")) {
    if (event.operands.count)
      int_expect(r, ",");
    IntType own = int_read_type(r);
    IntAttributes attributes = int_read_attributes(r);
    vec_push(&event.extensions, attributes.extension);
    vec_push(&event.operands, int_apply_attributes(r, attributes, int_read_value(r, own)));
  }
  IntValue result = op ? call_intrinsic(r, op, &event.operands, type) : make_event(r, event, type);
  if (op)
    int_event_free(&event);
  return int_apply_attributes(r, of_result, result);
}

IntValue int_read_instruction(IntReader *r) {
  for (Opcode op = 0; op < OPCODE_COUNT; op++) {
    bool is_cast = op == OP_TRUNC || opcode_is_ext(op);
    if ((is_cast || op == OP_ICMP || opcode_table[op].form == FORM_BINARY) && int_accept(r, opcode_table[op].spelling))
      return is_cast ? read_cast(r, op) : read_binary(r, op);
  }
  if (int_accept(r, "select"))
    return read_select(r);
  if (int_accept(r, "freeze"))
    return read_freeze(r);
  if (int_accept(r, "extractelement") || int_accept(r, "insertelement"))
    return read_lane_access(r, token_is(r->at - 1, "insertelement"));
  if (int_accept(r, "extractvalue"))
    return read_extractvalue(r);
  if (int_accept(r, "load") || int_accept(r, "store"))
    return read_access(r, token_is(r->at - 1, "load"));
  int_accept(r, "tail"); // it only speaks of allocas, and there are none
  int_expect(r, "call");
  return read_call(r);
}
