// The genes that stand for control flow, and the ends of a function. Scopes nest, so values dominate their uses.
#include "fuzz/generate/builder.h"

enum { STEPS_FIRST = 4 }; // in a loop's flags: the counter's step comes before the body

static Value terminate(Builder *b, Opcode op, const Value *operands, uint32_t count) {
  return emit_instruction(b, operation_of(op, (Type){0}), operands, count);
}

static void enter_new_block(Builder *b, UseId edge) {
  b->block = ir_add_block(b->f);
  ir_set_operand(b->f, edge, b->block);
}

// What nothing uses is stored, so that it counts. `spared` is about to be used.
static void store_unused(Builder *b, uint32_t first, Value spared) {
  Function *f = b->f;
  for (uint32_t i = first, count = b->visible.count; i < count; i++) {
    Value v = b->visible.items[i];
    if (v == spared || !ir_is_placed(f, v) || ir_use_count(f, v) || ir_type(f, v).kind == TYPE_PTR ||
        (ir_op(f, v) == OP_LOAD && i % 2))
      continue;
    bool shares = b->sink && f->arguments.count >= MAX_ARGUMENTS;
    if (!shares)
      b->sink = ir_add_argument(f, type_ptr(f->module->pointer_bits), 0);
    emit_store(b, v, b->sink, 0);
  }
}

static Value latest(const Builder *b, const IdList *values, uint32_t first, uint32_t last, Type type) {
  while (last-- > first) {
    Type own = ir_type(b->f, values->items[last]);
    if (type.bits ? type_equal(own, type)
                  : own.kind == type.kind && !own.lanes && ir_is_placed(b->f, values->items[last]))
      return values->items[last];
  }
  return 0;
}

static Value latest_of_kind(const Builder *b, uint32_t first, TypeKind kind) {
  return latest(b, &b->visible, first, b->visible.count, (Type){.kind = (uint8_t)kind});
}

static void finish_arm(Builder *b, Scope *scope) {
  store_unused(b, scope->outer_count, latest_of_kind(b, scope->outer_count, TYPE_INT));
  Arm arm = {ir_slot(b->f, terminate(b, OP_JUMP, NULL, 1), 0), b->block, b->retired.count, 0};
  for (uint32_t i = scope->outer_count; i < b->visible.count; i++)
    vec_push(&b->retired, b->visible.items[i]);
  arm.last = b->retired.count;
  b->visible.count = scope->outer_count;
  scope->arms[scope->arm_count++] = arm;
}

// Returns 0 when every edge has a block.
static UseId next_edge(const Builder *b, Scope *scope) {
  uint32_t slot = scope->next_slot;
  scope->next_slot += ir_op(b->f, scope->terminator) == OP_SWITCH ? 2 : 1;
  return slot < ir_operand_count(b->f, scope->terminator) ? ir_slot(b->f, scope->terminator, slot) : 0;
}

static void open_choice(Builder *b, Scope *scope, bool is_switch) {
  Value key = is_switch ? refer_integer(b, b->gene->a) : refer_truth(b, b->gene->a);
  Type type = ir_type(b->f, key);
  Bits first = gene_constant(b->gene, type.bits);
  if (is_switch)
    scope->terminator = terminate(
        b, OP_SWITCH,
        (Value[]){key, 0, ir_int(b->f, type, first), 0, ir_int(b->f, type, first + 1 + 2 * (Bits)b->gene->b), 0}, 6);
  else
    weigh(b, scope->terminator = terminate(b, OP_BRANCH, (Value[]){key, 0, 0}, 3));
  scope->next_slot = 1;
  scope->outer_count = b->visible.count;
  enter_new_block(b, next_edge(b, scope));
}

static void open_dead_arm(Builder *b, Scope *scope) {
  scope->terminator = terminate(b, OP_JUMP, NULL, 1);
  scope->outer_count = b->visible.count;
  b->block = ir_add_block(b->f);
}

static Value add_join_phi(Builder *b, const Scope *scope, TypeKind kind) {
  Function *f = b->f;
  Value model = 0, operands[2 * MAX_ARMS];
  for (uint32_t i = 0; i < scope->arm_count && !model; i++)
    model = latest(b, &b->retired, scope->arms[i].first, scope->arms[i].last, (Type){.kind = (uint8_t)kind});
  if (!model)
    return 0;
  Type type = ir_type(f, model);
  Value outer = latest(b, &b->visible, 0, scope->outer_count, type);
  if (kind == TYPE_INT && (!outer || scope->gene.c % 4 == 3))
    outer = ir_int(f, type, gene_constant(&scope->gene, type.bits));
  for (size_t i = 0; i < scope->arm_count; i++) {
    Value own = latest(b, &b->retired, scope->arms[i].first, scope->arms[i].last, type);
    if (!own && !outer)
      outer = new_argument(b, type);
    operands[2 * i] = own ? own : outer;
    operands[2 * i + 1] = scope->arms[i].block;
  }
  return emit_instruction(b, operation_of(OP_PHI, type), operands, 2 * scope->arm_count);
}

static Value close_choice(Builder *b, Scope *scope) {
  finish_arm(b, scope);
  for (UseId edge; (edge = next_edge(b, scope));)
    scope->arms[scope->arm_count++] = (Arm){edge, ir_block(b->f, scope->terminator), 0, 0};
  b->block = ir_add_block(b->f);
  for (uint32_t i = 0; i < scope->arm_count; i++)
    ir_set_operand(b->f, scope->arms[i].slot, b->block);
  add_join_phi(b, scope, TYPE_PTR);
  return add_join_phi(b, scope, TYPE_INT);
}

static void add_step(Builder *b, Scope *scope) {
  static const int8_t steps[] = {1, 1, 2, -1, 4, 3, 8, -2};
  Type type = ir_type(b->f, scope->counter);
  const Gene *gene = b->gene;
  b->gene = &scope->gene;
  Operation operation = {.op = OP_ADD, .type = type, .flags = (uint16_t)gene_flags(b, OP_ADD)};
  scope->step = emit_instruction(
      b, operation, (Value[]){scope->counter, ir_int(b->f, type, (Bits)steps[scope->gene.op % COUNT_OF(steps)])}, 2);
  b->gene = gene;
}

static Value open_loop(Builder *b, Scope *scope) {
  Type type = type_int(b->gene->type % 2 ? b->f->module->pointer_bits : gene_width(b->gene->type));
  Value start = refer(b, b->gene->a, SORT_INTEGER, type, true), before = b->block;
  // Half of all loops carry a second value: an integer or a pointer.
  TypeKind carried_kind = b->gene->c % 4 == 2 ? TYPE_INT : TYPE_PTR;
  Value carried = b->gene->c % 4 > 1 ? latest_of_kind(b, 0, carried_kind) : 0;
  enter_new_block(b, ir_slot(b->f, terminate(b, OP_JUMP, NULL, 1), 0));
  scope->header = b->block;
  if (carried)
    scope->carried =
        emit_instruction(b, operation_of(OP_PHI, ir_type(b->f, carried)), (Value[]){carried, before, 0, 0}, 4);
  scope->counter = emit_instruction(b, operation_of(OP_PHI, type), (Value[]){start, before, 0, 0}, 4);
  if (b->gene->flags & STEPS_FIRST) {
    add_step(b, scope);
    b->visible.items[b->visible.count - 2] = scope->step; // the counter stays the latest value
    vec_last(&b->visible) = scope->counter;
  }
  return scope->counter;
}

static void close_phi(Builder *b, Value phi, Value incoming) {
  ir_set_operand(b->f, ir_slot(b->f, phi, 2), incoming);
  ir_set_operand(b->f, ir_slot(b->f, phi, 3), b->block);
}

static void close_loop(Builder *b, Scope *scope) {
  Function *f = b->f;
  if (scope->carried)
    close_phi(b, scope->carried, latest(b, &b->visible, 0, b->visible.count, ir_type(f, scope->carried)));
  if (!scope->step)
    add_step(b, scope);
  close_phi(b, scope->counter, scope->step);
  Type type = ir_type(f, scope->counter);
  Value bound = scope->gene.b % 2 ? new_argument(b, type) : ir_int(f, type, 8 + scope->gene.b % 8);
  Value more =
      ir_append(f, b->block,
                (Operation){.op = OP_ICMP, .type = type_int(1), .variant = scope->gene.b % 8 < 6 ? CMP_ULT : CMP_SLT},
                (Value[]){scope->step, bound}, 2);
  enter_new_block(b, ir_slot(f, terminate(b, OP_BRANCH, (Value[]){more, scope->header, 0}, 3), 2));
}

static void add_exit(Builder *b, uint8_t condition) {
  Value branch = terminate(b, OP_BRANCH, (Value[]){refer_truth(b, condition), 0, 0}, 3);
  weigh(b, branch);
  vec_push(&b->exits, ir_slot(b->f, branch, 1 + b->gene->b % 2));
  enter_new_block(b, ir_slot(b->f, branch, 2 - b->gene->b % 2));
}

static Value close_scope(Builder *b) {
  Scope *scope = &b->scopes[--b->depth];
  if (!scope->header)
    return close_choice(b, scope);
  close_loop(b, scope);
  return 0;
}

Value builder_add(Builder *b, const Gene *gene) {
  GeneKind kind = gene->kind % GENE_KIND_COUNT;
  Scope *scope = b->depth ? &b->scopes[b->depth - 1] : NULL;
  b->gene = gene;
  if (kind < GENE_IF)
    return add_instruction(b);
  if (kind == GENE_END)
    return scope ? close_scope(b) : 0;
  if (kind == GENE_EXIT) {
    add_exit(b, gene->a);
  } else if (kind == GENE_ELSE) {
    if (!scope || scope->header || scope->next_slot >= ir_operand_count(b->f, scope->terminator))
      return 0;
    finish_arm(b, scope);
    enter_new_block(b, next_edge(b, scope));
  } else if (b->depth < MAX_SCOPES) {
    scope = &b->scopes[b->depth++];
    *scope = (Scope){.gene = *gene};
    if (kind == GENE_LOOP)
      return open_loop(b, scope);
    if (kind == GENE_IF && gene->op >= UNUSUAL_OP)
      open_dead_arm(b, scope);
    else
      open_choice(b, scope, kind == GENE_SWITCH);
  }
  return 0;
}

void builder_begin(Builder *b, Module *module, const char *name, Dialect dialect) {
  *b = (Builder){.f = function_new(module, name, (Type){0}), .dialect = dialect};
  b->block = ir_add_block(b->f);
}

// An address that nothing uses is read in a later block, which is where addresses get rebuilt.
static void read_unused_addresses(Builder *b, Value spared) {
  bool has_left_block = false;
  for (uint32_t i = 0, count = b->visible.count; i < count; i++) {
    Value v = b->visible.items[i];
    if (v == spared || !ir_is_placed(b->f, v) || ir_use_count(b->f, v) || ir_type(b->f, v).kind != TYPE_PTR)
      continue;
    if (!has_left_block)
      add_exit(b, REFER_ARGUMENT);
    has_left_block = true;
    emit_load(b, type_int(8U << v % 3), v, 0);
  }
}

static void set_features(Function *f) {
  const Target *target = target_for_triple(ir_text(f, f->module->triple));
  f->features = target->store_extract.needs_features | target->mul_needs_features;
  if (f->features)
    f->settings = pool_string(ir_pool(f), f->features == FEATURE_NEON ? "\"target-features\"=\"+neon\""
                                                                      : "\"target-features\"=\"+m\"");
}

Function *builder_finish(Builder *b, const GenomeHeader *header) {
  static const Gene plain = {0};
  Function *f = b->f;
  b->gene = &plain;
  while (b->depth)
    close_scope(b);
  Value result = header->traits & TRAIT_RETURNS_POINTER ? latest_of_kind(b, 0, TYPE_PTR) : 0;
  read_unused_addresses(b, result);
  if (!result)
    result = latest_of_kind(b, 0, TYPE_INT);
  store_unused(b, 0, result);
  f->return_type = ir_type(f, result);
  terminate(b, OP_RET, &result, result != 0);
  if (b->exits.count) {
    b->block = ir_add_block(f);
    terminate(b, OP_RET, (Value[]){result ? ir_int(f, f->return_type, 0) : 0}, result != 0);
  }
  VEC_EACH (edge, &b->exits)
    ir_set_operand(f, *edge, b->block);
  if ((header->traits & TRAIT_FEATURES) && !b->dialect.runnable)
    set_features(f);
  vec_free(&b->visible);
  vec_free(&b->retired);
  vec_free(&b->exits);
  b->gene = NULL;
  return f;
}

Function *genome_decode(const Genome *genome, Module *module, const char *name, Dialect dialect) {
  Builder b;
  builder_begin(&b, module, name, dialect);
  for (uint32_t i = 0; i < genome->count; i++)
    builder_add(&b, &genome->genes[i]);
  return builder_finish(&b, &genome->header);
}
