#include "smt/model/context.h"

#include "smt/model/environment.h"
#include "smt/model/flow.h"

#include <limits.h>

enum { MAX_GLOBALS = OBJECT_FIRST_LOCAL / 2, MAX_LOCALS = OBJECT_FIRST_LOCAL / 2 };

const Global *context_global(const PairContext *context, uint32_t object) {
  return object - OBJECT_FIRST_GLOBAL < context->globals.count ? &context->globals.items[object - OBJECT_FIRST_GLOBAL]
                                                               : NULL;
}

const Local *context_local(const PairContext *context, uint32_t object) {
  return object - OBJECT_FIRST_LOCAL < context->locals.count ? &context->locals.items[object - OBJECT_FIRST_LOCAL]
                                                             : NULL;
}

static bool add_global(PairContext *context, const Global *global, Error *error) {
  uint32_t object = context_global_object(context, global->name);
  if (!object) {
    map_put(&context->global_objects, global->name, OBJECT_FIRST_GLOBAL + context->globals.count);
    vec_push(&context->globals, *global);
    context->leaks_undef |= global->may_hold_undef;
    return context->globals.count <= MAX_GLOBALS || fail(error, "more than %d globals in one function", MAX_GLOBALS);
  }
  Global *known = &context->globals.items[object - OBJECT_FIRST_GLOBAL];
  if (known->size != global->size || known->constant != global->constant ||
      known->may_be_larger != global->may_be_larger || known->contents != global->contents ||
      known->definition != global->definition || known->thread_local != global->thread_local ||
      known->align_log2 > global->align_log2)
    return fail(error, "%s is defined differently on the two sides", pool_get(context->pool, global->name));
  if (!global->may_be_larger) // the source may be given the target's stricter place, if the target gets to choose it
    known->align_log2 = global->align_log2;
  return true;
}

bool argument_may_be_undef(const PairContext *context, uint32_t index) {
  return context->undef_inputs && !map_get(&context->defined_arguments, index);
}

static bool undef_reaches_an_effect(const PairContext *context, const Function *f) {
  IdList pending = {0};
  Map seen = {0};
  bool reaches = false;
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_op(f, v) == OP_UNDEF || (ir_op(f, v) == OP_ARGUMENT && argument_may_be_undef(context, ir_index(f, v))))
      vec_push(&pending, v);
  while (pending.count && !reaches) {
    Value tainted = vec_pop(&pending);
    IR_EACH_USE (use, f, tainted) {
      Value user = ir_user(f, use);
      if (ir_op(f, user) == OP_FREEZE || (use == ir_address_slot(f, user) && ir_op(f, user) != OP_OPAQUE))
        continue;
      reaches |= ir_op(f, user) == OP_STORE || (ir_operation(f, user)->effects & EFFECT_ORDERED);
      if (map_add(&seen, user))
        vec_push(&pending, user);
    }
  }
  vec_free(&pending);
  map_free(&seen);
  return reaches;
}

// What a callee stores is taken to be of the type that is then loaded.
static bool stores_opaquely(const Operation *operation) {
  return (operation->effects & EFFECT_WRITES) &&
         (!(operation->effects & EFFECT_CALL) || operation_is_memory_intrinsic(operation));
}

// Bytes that are stored at one width and loaded at another, or from another address, may hold undef, if either width is
// not whole bytes. So do the gaps in an aggregate that is stored.
static bool may_misread_padding(const Function *f) {
  unsigned widths[2] = {0}; // of the loads, and of the stores: UINT_MAX if they differ
  bool has_padding = false;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (ir_is_placed(f, v) && stores_opaquely(ir_operation(f, v)))
      widths[1] = UINT_MAX;
    if (!ir_is_placed(f, v) || (ir_op(f, v) != OP_LOAD && ir_op(f, v) != OP_STORE))
      continue;
    Type type = ir_accessed_type(f, v);
    uint64_t covered = 0;
    for (unsigned i = 0; i < type_field_count(ir_pool(f), type); i++) {
      unsigned bits = type_total_bits(type_field(ir_pool(f), type, i)), *known = &widths[ir_op(f, v) == OP_STORE];
      *known = !*known || *known == bits ? bits : UINT_MAX;
      has_padding |= bits % 8 != 0;
      covered += type_store_size(type_field(ir_pool(f), type, i));
    }
    if (ir_op(f, v) == OP_STORE && covered < access_size(ir_operation(f, v), type))
      return true;
  }
  return has_padding && widths[0] && widths[1] && (widths[0] != widths[1] || widths[0] > CHAR_BIT);
}

static void note_address_width(PairContext *context, const Operation *operation) {
  for (unsigned i = 0; i < type_field_count(context->pool, operation->type); i++) {
    Type field = type_field(context->pool, operation->type, i);
    if (field.kind == TYPE_PTR)
      context->address_bits =
          MIN(context->address_bits, operation->op == OP_GEP ? gep_index_bits(operation) : field.bits);
  }
}

static bool survey(PairContext *context, const Function *f, Error *error) {
  if (f->unsupported)
    return fail(error, "%s", ir_text(f, f->unsupported));
  for (Value v = 1; v < f->nodes.count; v++) {
    const Node *node = ir_node(f, v);
    if (node->operation.type.spelling)
      note_address_width(context, &node->operation);
    if (node->state != NODE_PLACED && !(node->state == NODE_CONSTANT && node->use_count))
      continue;
    context->has_undef |= node->operation.op == OP_UNDEF;
    context->leaks_undef |= node->operation.op == OP_ALLOCA || node->operation.op == OP_OPAQUE_CONSTANT ||
                            (node->operation.effects & EFFECT_MAKES_UNDEF);
    if (node->operation.op == OP_GLOBAL && !add_global(context, ir_global(f, v), error))
      return false;
  }
  context->leaks_undef =
      context->leaks_undef || (context->has_undef && undef_reaches_an_effect(context, f)) || may_misread_padding(f);
  context->has_undef |= context->leaks_undef;
  return true;
}

static bool may_be_label(const Function *f, Value pointer) {
  IdList roots = pointer_roots(f, pointer);
  bool may = false;
  VEC_EACH (root, &roots)
    may |= ir_op(f, *root) == OP_GLOBAL && ir_global(f, *root)->is_label;
  vec_free(&roots);
  return may;
}

// The LangRef lets the address of a block be compared with null alone.
static bool compares_labels(const Function *f) {
  for (Value v = 1; v < f->nodes.count; v++)
    for (uint32_t i = 0; i < 2 && ir_is_placed(f, v) && ir_op(f, v) == OP_ICMP; i++)
      if (ir_op(f, ir_operand(f, v, 1 - i)) != OP_CONSTANT && may_be_label(f, ir_operand(f, v, i)))
        return true;
  return false;
}

bool context_build(PairContext *context, const Function *source, const Function *target, Error *error) {
  const Module *module = source->module;
  REQUIRE(module->pool == target->module->pool);
  *context = (PairContext){.functions = {source, target},
                           .pool = module->pool,
                           .pointer_bits = module->pointer_bits,
                           .address_bits = module->pointer_bits,
                           .big_endian = module->big_endian,
                           .null_is_valid = source->null_is_valid};
  context->same_ids = module == target->module && source->name == target->name;
  if (!same_environment(source, target, error))
    return false;
  context->governed_by = source->governed_by ? source->governed_by : target->governed_by;
  if (!survey(context, source, error))
    return false;
  uint32_t of_source = context->globals.count;
  if (source != target && !survey(context, target, error))
    return false;
  // The address of a block is known only by the block's name.
  for (uint32_t i = of_source; i < context->globals.count; i++)
    if (context->globals.items[i].is_label)
      return fail(error, "the address of a block that the source does not name alike");
  bool has_label = false;
  VEC_EACH (global, &context->globals)
    has_label |= global->is_label;
  if (has_label && (compares_labels(source) || compares_labels(target)))
    context->governed_by = pool_string(context->pool, "a comparison of the address of a block");
  return true;
}

// An argument need not be undef if the source is then undefined before it can stop.
static void find_defined_arguments(const Function *f, Map *defined) {
  VEC_EACH (argument, &f->arguments)
    if (attributes_require_defined(ir_attributes(f, *argument)))
      map_add(defined, ir_index(f, *argument));
  IR_EACH_INSTRUCTION (v, f, f->blocks.items[0]) {
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
      Value used = ir_operand(f, v, i);
      while (ir_op(f, used) == OP_GEP && !ir_type(f, used).lanes)
        used = ir_operand(f, used, 0);
      bool is_required = (ir_slot(f, v, i) == ir_address_slot(f, v) && !(ir_flags(f, v) & FLAG_VOLATILE)) ||
                         ir_op(f, v) == OP_BRANCH || ir_op(f, v) == OP_SWITCH ||
                         attributes_require_defined(ir_slot_attributes(f, v, i));
      if (is_required && ir_op(f, used) == OP_ARGUMENT)
        map_add(defined, ir_index(f, used));
    }
    if ((ir_operation(f, v)->effects & EFFECT_STOPS) || (ir_flags(f, v) & FLAG_VOLATILE))
      return;
  }
}

void context_allow_undef_inputs(PairContext *context) {
  find_defined_arguments(context->functions[SOURCE], &context->defined_arguments);
  context->undef_inputs = context->has_undef = true;
  for (Side side = SOURCE; side <= TARGET; side++)
    context->leaks_undef |= undef_reaches_an_effect(context, context->functions[side]);
}

static bool escapes(const Function *f, Value alloca) {
  Map derived = {0};
  bool escaped = ir_pointer_escapes(f, alloca, &derived);
  map_free(&derived);
  return escaped;
}

static Local *find_partner(PairContext *context, const Local *wanted, bool by_name) {
  Text name = ir_node(context->functions[TARGET], wanted->allocas[TARGET])->spelling.name;
  VEC_EACH (local, &context->locals)
    if (!local->allocas[TARGET] && local->size == wanted->size && local->align_log2 <= wanted->align_log2 &&
        (!by_name || ir_node(context->functions[SOURCE], local->allocas[SOURCE])->spelling.name == name))
      return local;
  return NULL;
}

static void add_local(PairContext *context, Side side, Value alloca) {
  const Function *f = context->functions[side];
  const Operation *operation = ir_operation(f, alloca);
  Value count = ir_operand(f, alloca, 0);
  Bits size = ir_is_int_constant(f, count) && ir_immediate(f, count) <= UINT32_MAX
                  ? ir_immediate(f, count) * operation->size
                  : 0;
  Local added = {.size = size <= bits_signed_max(context->pointer_bits) / 4 ? (uint64_t)size : 0,
                 .align_log2 = operation->align_log2,
                 .escapes = escapes(f, alloca)};
  added.allocas[side] = alloca;
  added.starts_dead[side] = ir_starts_dead(f, alloca);
  Local *local = side == TARGET ? find_partner(context, &added, true) : NULL;
  if (side == TARGET && !local)
    local = find_partner(context, &added, false);
  if (local) {
    added.allocas[SOURCE] = local->allocas[SOURCE];
    added.starts_dead[SOURCE] = local->starts_dead[SOURCE];
    added.escapes |= local->escapes;
    *local = added;
  } else {
    if (context->locals.count == MAX_LOCALS)
      return;
    vec_push(&context->locals, added);
    local = &vec_last(&context->locals);
  }
  map_put(&context->local_objects, key_pair(side, alloca),
          OBJECT_FIRST_LOCAL + (uint32_t)(local - context->locals.items));
}

bool context_target_calls(const PairContext *context, const Operation *call) {
  VEC_EACH (node, &context->functions[TARGET]->nodes)
    if (node->state == NODE_PLACED && node->operation.op == OP_OPAQUE && node->operation.detail == call->detail)
      return true;
  return false;
}

// They come last, so that no alloca of the target is paired with one.
static void add_elided_allocations(PairContext *context) {
  const Function *f = context->functions[SOURCE];
  for (Value v = 1; v < f->nodes.count && context->locals.count < MAX_LOCALS; v++) {
    const Operation *call = ir_operation(f, v);
    if (!ir_is_placed(f, v) || !(operation_calls(call, CALL_MALLOC) || operation_calls(call, CALL_CALLOC)) ||
        call->size > bits_signed_max(context->pointer_bits) / 4 || context_target_calls(context, call))
      continue;
    map_put(&context->local_objects, key_pair(SOURCE, v), OBJECT_FIRST_LOCAL + context->locals.count);
    vec_push(&context->locals, (Local){.size = call->size, .escapes = escapes(f, v)});
  }
}

void context_match_locals(PairContext *context) {
  if (context->locals.count)
    return;
  for (Side side = SOURCE; side <= TARGET; side++)
    for (Value v = 1; v < context->functions[side]->nodes.count; v++)
      if (ir_is_placed(context->functions[side], v) && ir_op(context->functions[side], v) == OP_ALLOCA)
        add_local(context, side, v);
  add_elided_allocations(context);
}

void context_free(PairContext *context) {
  vec_free(&context->globals);
  vec_free(&context->locals);
  map_free(&context->global_objects);
  map_free(&context->local_objects);
  map_free(&context->defined_arguments);
}
