// Blocks, branches, phis and returns.
#include "fuzz/mir/lifter.h"

static const MirBlock *block_at(const Lifter *l, uint32_t place) { return &l->request.mir->blocks.items[place]; }

// The count of blocks if there is none.
static uint32_t place_of(const Lifter *l, uint32_t number) {
  uint32_t count = l->request.mir->blocks.count, guess = number - block_at(l, 0)->number, place = 0;
  if (guess < count && block_at(l, guess)->number == number)
    return guess;
  while (place < count && block_at(l, place)->number != number)
    place++;
  return place;
}

static bool may_follow(const Lifter *l, uint32_t from, uint32_t to) {
  return to && to < l->request.mir->blocks.count &&
         (!block_at(l, from)->lists_successors ||
          id_list_contains(&block_at(l, from)->successors, block_at(l, to)->number));
}

static Value edge_to(Lifter *l, uint32_t place) {
  if (!l->blocks[place].head)
    l->blocks[place].head = ir_add_block(l->b.f);
  vec_push(&l->edges, (Edge){l->block, place, l->b.before});
  return l->blocks[place].head;
}

static void terminate(Lifter *l, Opcode op, const Value *operands, uint32_t count) {
  Value terminator = build(&l->b, operation_of(op, (Type){0}), operands, count);
  if (op == OP_BRANCH)
    note_origin(l, terminator, l->branch);
}

// Ends the block of IR. A conditional branch has waited until now for its other edge.
static void go_on_to(Lifter *l, Value next) {
  if (l->condition)
    terminate(l, OP_BRANCH, (Value[]){l->condition, edge_to(l, l->taken), next}, 3);
  else
    terminate(l, OP_JUMP, &next, 1);
  l->condition = 0;
}

static void begin_new_block(Lifter *l) {
  Value next = ir_add_block(l->b.f);
  go_on_to(l, next);
  l->b.before = next;
}

static uint32_t destination(Lifter *l, const MirOperand *block) {
  uint32_t place = place_of(l, block->index);
  if (!may_follow(l, l->block, place))
    lift_fail(l, (Type){0}, "a branch to a block that is not a successor");
  return place;
}

void branch_if(Lifter *l, Value condition, const MirOperand *block) {
  uint32_t place = destination(l, block);
  if (l->has_failed)
    return;
  if (l->condition)
    begin_new_block(l);
  l->condition = condition;
  l->taken = place;
  l->branch = l->instruction;
}

void lift_jump(Lifter *l) {
  uint32_t place = destination(l, l->inputs[0]);
  if (!l->has_failed)
    go_on_to(l, edge_to(l, place));
  l->has_left = true;
}

// Later passes keep only the bits that the return says it uses.
static Value returned_word(Lifter *l, unsigned unit, unsigned bits) {
  const MirInstruction *instruction = l->instruction;
  for (uint32_t i = 0; i < instruction->operands.count + instruction->implicit.count; i++) {
    const MirOperand *o = i < instruction->operands.count
                              ? &instruction->operands.items[i]
                              : &instruction->implicit.items[i - instruction->operands.count];
    PhysicalRegister place;
    if (o->kind == MIR_PHYSICAL && !o->is_def && find_physical_register(l->request.target, o->name, &place) &&
        place.unit == unit && !place.low)
      return build_resize(&l->b, read_register(l, o, place.bits), bits, OP_ANYEXT);
  }
  return build_arbitrary(&l->b, type_int(bits));
}

void lift_return(Lifter *l) {
  const unsigned *units = l->request.target->result_units;
  unsigned bits = l->b.f->return_type.bits;
  VEC_EACH (o, &l->instruction->operands)
    if (o->kind != MIR_PHYSICAL && (o->kind != MIR_IMMEDIATE || o->value)) // x86 may pop bytes
      lift_malformed(l, (Type){0});
  Value result = bits ? returned_word(l, units[0], MIN(bits, WORD_BITS)) : 0;
  if (bits > WORD_BITS)
    result = build_concatenation(&l->b, result, returned_word(l, units[1], bits - WORD_BITS));
  terminate(l, OP_RET, &result, result != 0);
  l->has_left = true;
}

void lift_phi(Lifter *l) {
  Function *f = l->b.f;
  Value phi = ir_create(f, operation_of(OP_PHI, defined_type(l, l->outputs[0])), NULL, 0);
  for (const MirInstruction *earlier = l->request.mir->instructions.items + block_at(l, l->block)->first;
       earlier < l->instruction; earlier++)
    if (!ends_with(earlier->opcode, "PHI") && !starts_with(earlier->opcode, "DBG_"))
      lift_fail(l, (Type){0}, "a phi after %s", earlier->opcode);
  ir_link_after(f, phi, ir_previous(f, first_after_phis(f, l->b.before)));
  vec_push(&l->phis, (struct PendingPhi){phi, l->block, l->instruction});
  bool varies = map_get(l->undefined_phis, key_pointer(l->instruction));
  write_content(l, l->outputs[0], varies ? varying_content(l, phi) : content_of(l, phi));
}

static Value incoming_value(Lifter *l, const struct PendingPhi *pending, const Edge *edge) {
  const MirInstruction *phi = pending->instruction;
  Type type = ir_type(l->b.f, pending->phi);
  l->b.before = ir_terminator(l->b.f, edge->source);
  for (uint32_t i = 1; i + 1 < phi->operands.count; i += 2) {
    const MirOperand *value = &phi->operands.items[i], *block = value + 1;
    if (block->kind != MIR_BLOCK || block->index != block_at(l, edge->from)->number || value->kind != MIR_VIRTUAL)
      continue;
    Content content = read_content(l, value);
    if (l->request.stage != MIR_ISEL || !may_be_undefined(l, content) || !type_equal(content.type, type))
      return content_value(l, content, type);
    map_add(l->undefined_phis, key_pointer(phi));
    return copied_value(l, content);
  }
  return lift_fail(l, type, "a phi with no register for one of its predecessors");
}

static void fill_phi(Lifter *l, const struct PendingPhi *pending) {
  IdList operands = {0};
  l->instruction = pending->instruction;
  l->opcode = mir_opcode_named(l->request.target, l->request.stage, l->instruction->opcode);
  VEC_EACH (edge, &l->edges) {
    if (edge->to != pending->block)
      continue;
    bool is_twin = operands.count && vec_last(&operands) == edge->source;
    vec_push(&operands, is_twin ? operands.items[operands.count - 2] : incoming_value(l, pending, edge));
    vec_push(&operands, edge->source);
  }
  ir_add_slots(l->b.f, pending->phi, operands.count);
  for (uint32_t i = 0; i < operands.count; i++)
    ir_set_operand(l->b.f, ir_slot(l->b.f, pending->phi, i), operands.items[i]);
  vec_free(&operands);
}

// Every place to which the block may lead, and perhaps more.
static IdList successors_of(const Lifter *l, uint32_t place) {
  IdList successors = {0};
  bool falls_through = true;
  for (uint32_t i = block_at(l, place)->first; i < block_at(l, place)->end; i++) {
    const MirInstruction *instruction = &l->request.mir->instructions.items[i];
    const MirOpcode *opcode = mir_opcode_named(l->request.target, l->request.stage, instruction->opcode);
    if (!opcode || opcode->row->lift == lift_phi)
      continue;
    falls_through &= opcode->row->lift != lift_jump && opcode->row->lift != lift_return;
    VEC_EACH (o, &instruction->operands)
      if (o->kind == MIR_BLOCK && may_follow(l, place, place_of(l, o->index)))
        id_list_add_once(&successors, place_of(l, o->index));
  }
  if (falls_through && may_follow(l, place, place + 1))
    id_list_add_once(&successors, place + 1);
  return successors;
}

typedef struct {
  IdList order;         // postorder
  IdList *predecessors; // by place
} Graph;

static Graph graph_of(const Lifter *l) {
  typedef struct {
    uint32_t place;
    IdList left;
  } Visit;
  Graph graph = {.predecessors = NEW(IdList, l->request.mir->blocks.count)};
  VEC(Visit) stack = {0};
  vec_push(&stack, (Visit){0, successors_of(l, 0)});
  while (stack.count) {
    Visit *top = &vec_last(&stack);
    if (!top->left.count) {
      vec_push(&graph.order, top->place);
      vec_free(&top->left);
      stack.count--;
      continue;
    }
    uint32_t next = vec_pop(&top->left);
    vec_push(&graph.predecessors[next], top->place);
    if (graph.predecessors[next].count == 1)
      vec_push(&stack, (Visit){next, successors_of(l, next)});
  }
  vec_free(&stack);
  return graph;
}

// A physical register is known only if every predecessor leaves the same in it.
static PhysicalState state_on_entry(const Lifter *l, const IdList *predecessors) {
  PhysicalState state = l->blocks[predecessors->items[0]].state;
  VEC_EACH (place, predecessors) {
    const BlockState *other = &l->blocks[*place];
    if (!other->is_lifted)
      return (PhysicalState){0};
    for (unsigned unit = 0; unit < MAX_UNITS; unit++)
      state.units[unit] = state.units[unit] == other->state.units[unit] ? state.units[unit] : 0;
    if (memcmp(&state.status, &other->state.status, sizeof state.status) != 0)
      state.status = (StatusFlags){0};
  }
  return state;
}

static void lift_block(Lifter *l, uint32_t place) {
  const MirBlock *block = block_at(l, place);
  l->block = place;
  l->b.before = l->blocks[place].head;
  l->has_left = false;
  for (uint32_t i = block->first; i < block->end && !l->has_failed; i++)
    lift_instruction(l, &l->request.mir->instructions.items[i]);
  l->blocks[place].state = l->physical;
  l->blocks[place].is_lifted = true;
  if (l->has_left || l->has_failed)
    return;
  if (may_follow(l, place, place + 1)) {
    go_on_to(l, edge_to(l, place + 1));
    return;
  }
  if (l->condition)
    begin_new_block(l);
  terminate(l, OP_UNREACHABLE, NULL, 0);
}

// In reverse postorder, so that a register is defined before it is used.
void lift_blocks(Lifter *l) {
  Graph graph = graph_of(l);
  while (graph.order.count && !l->has_failed) {
    uint32_t place = vec_pop(&graph.order);
    if (place)
      l->physical = state_on_entry(l, &graph.predecessors[place]);
    lift_block(l, place);
  }
  VEC_EACH (pending, &l->phis)
    if (!l->has_failed)
      fill_phi(l, pending);
  for (uint32_t place = 0; place < l->request.mir->blocks.count; place++)
    vec_free(&graph.predecessors[place]);
  free(graph.predecessors);
  vec_free(&graph.order);
}
