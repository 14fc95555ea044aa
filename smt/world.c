#include "smt/world.h"

enum { MAX_GLOBALS = OBJECT_FIRST_LOCAL / 2, MAX_LOCALS = OBJECT_FIRST_LOCAL / 2 };

const Global *world_global(const World *world, uint32_t object) {
  return object - OBJECT_FIRST_GLOBAL < world->globals.count ? &world->globals.items[object - OBJECT_FIRST_GLOBAL]
                                                             : NULL;
}

const Local *world_local(const World *world, uint32_t object) {
  return object - OBJECT_FIRST_LOCAL < world->locals.count ? &world->locals.items[object - OBJECT_FIRST_LOCAL] : NULL;
}

static bool add_global(World *world, const Global *global, Error *error) {
  uint32_t object = world_global_object(world, global->name);
  if (!object) {
    map_put(&world->global_objects, global->name, OBJECT_FIRST_GLOBAL + world->globals.count);
    vec_push(&world->globals, *global);
    world->leaks_undef |= global->may_hold_undef;
    return world->globals.count <= MAX_GLOBALS || fail(error, "more than %d globals in one function", MAX_GLOBALS);
  }
  Global *known = &world->globals.items[object - OBJECT_FIRST_GLOBAL];
  if (known->size != global->size || known->constant != global->constant ||
      known->may_be_larger != global->may_be_larger || known->contents != global->contents ||
      known->definition != global->definition || known->thread_local != global->thread_local ||
      known->align_log2 > global->align_log2)
    return fail(error, "%s is defined differently on the two sides", pool_get(world->pool, global->name));
  if (!global->may_be_larger) // the source may be given the target's stricter place, if the target gets to choose it
    known->align_log2 = global->align_log2;
  return true;
}

static bool undef_reaches_an_effect(const Function *f) {
  IdList pending = {0};
  Map seen = {0};
  bool reaches = false;
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_op(f, v) == OP_UNDEF)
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

static bool survey(World *world, const Function *f, Error *error) {
  if (f->unsupported)
    return fail(error, "%s", ir_text(f, f->unsupported));
  for (Value v = 1; v < f->nodes.count; v++) {
    const Node *node = ir_node(f, v);
    if (node->state != NODE_PLACED && !(node->state == NODE_CONSTANT && node->use_count))
      continue;
    world->has_undef |= node->is.op == OP_UNDEF;
    world->leaks_undef |=
        node->is.op == OP_ALLOCA || node->is.op == OP_OPAQUE_CONSTANT || (node->is.effects & EFFECT_MAKES_UNDEF);
    if (node->is.op == OP_GLOBAL && !add_global(world, ir_global(f, v), error))
      return false;
  }
  world->leaks_undef |= world->has_undef && undef_reaches_an_effect(f);
  world->has_undef |= world->leaks_undef;
  return true;
}

static bool same_interface(const Function *f, Text attributes, Type type, Text other_attributes, Type other_type) {
  const Attributes *own = attributes_get(ir_pool(f), attributes), *other = attributes_get(ir_pool(f), other_attributes);
  // In two modules, the type in byval(%T) may have two sizes.
  return type_equal(type, other_type) && own->abi == other->abi &&
         (!strchr(ir_text(f, own->abi), '%') || own->dereferenceable == other->dereferenceable);
}

static bool same_signature(const Function *a, const Function *b) {
  if (a->arguments.count != b->arguments.count || a->variadic != b->variadic || a->convention != b->convention ||
      a->personality != b->personality)
    return false;
  for (uint32_t i = 0; i < a->arguments.count; i++) {
    const Operation *left = ir_operation(a, a->arguments.items[i]), *right = ir_operation(b, b->arguments.items[i]);
    if (!same_interface(a, left->attributes, left->type, right->attributes, right->type))
      return false;
  }
  return same_interface(a, a->return_attributes, a->return_type, b->return_attributes, b->return_type);
}

// These change what a function's instructions mean, or what its callers may do, so they can neither come nor go.
static bool keeps_environment(const Function *f, Text words, Text other_words) {
  const char *list = ir_text(f, words), *word;
  for (size_t length; (length = words_next(&list, &word));) {
    const char *mode = strstr(word, "-fp-math");
    if (((mode && mode < word + length) || starts_with(word, "denormal") ||
         words_contain("strictfp\treturns_twice\tnaked\tpresplitcoroutine", word, length)) &&
        !words_contain(ir_text(f, other_words), word, length))
      return false;
  }
  return true;
}

bool world_build(World *world, const Function *source, const Function *target, Error *error) {
  const Module *module = source->module;
  REQUIRE(module->pool == target->module->pool);
  *world = (World){.functions = {source, target},
                   .pool = module->pool,
                   .pointer_bits = module->pointer_bits,
                   .big_endian = module->big_endian,
                   .null_is_valid = source->null_is_valid};
  world->same_ids = module == target->module && source->name == target->name;
  if (module->pointer_bits != target->module->pointer_bits || module->big_endian != target->module->big_endian)
    return fail(error, "the two sides have different data layouts");
  if (source->null_is_valid != target->null_is_valid)
    return fail(error, "only one side has null_pointer_is_valid");
  if (!same_signature(source, target))
    return fail(error, "the two sides have different signatures or calling conventions");
  if (source->settings != target->settings && !(keeps_environment(source, source->settings, target->settings) &&
                                                keeps_environment(source, target->settings, source->settings)))
    return fail(error, "the two sides have different floating-point modes");
  if (source->promises != target->promises && !keeps_environment(source, source->promises, target->promises))
    return fail(error, "the target lacks an attribute that may not be dropped");
  if (!survey(world, source, error))
    return false;
  uint32_t of_source = world->globals.count;
  if (source != target && !survey(world, target, error))
    return false;
  // The address of a block is known only by the block's name.
  for (uint32_t i = of_source; i < world->globals.count; i++)
    if (world->globals.items[i].is_label)
      return fail(error, "the address of a block that the source does not name alike");
  return true;
}

static bool escapes(const Function *f, Value alloca) {
  IdList pending = {0};
  Map seen = {0};
  bool escaped = false;
  vec_push(&pending, alloca);
  while (pending.count && !escaped) {
    Value pointer = vec_pop(&pending);
    IR_EACH_USE (use, f, pointer) {
      Value user = ir_user(f, use);
      Opcode op = ir_op(f, user);
      if (op != OP_GEP && op != OP_PHI && op != OP_SELECT && op != OP_FREEZE)
        escaped |= op == OP_OPAQUE || use != ir_address_slot(f, user);
      else if (map_add(&seen, user))
        vec_push(&pending, user);
    }
  }
  vec_free(&pending);
  map_free(&seen);
  return escaped;
}

static Local *find_partner(World *world, const Local *wanted, bool by_name) {
  Text name = ir_node(world->functions[TARGET], wanted->allocas[TARGET])->spelling.name;
  VEC_EACH (local, &world->locals)
    if (!local->allocas[TARGET] && local->size == wanted->size && local->align_log2 <= wanted->align_log2 &&
        (!by_name || ir_node(world->functions[SOURCE], local->allocas[SOURCE])->spelling.name == name))
      return local;
  return NULL;
}

static void add_local(World *world, Side side, Value alloca) {
  const Function *f = world->functions[side];
  const Operation *is = ir_operation(f, alloca);
  Value count = ir_operand(f, alloca, 0);
  Bits size =
      ir_is_int_constant(f, count) && ir_immediate(f, count) <= UINT32_MAX ? ir_immediate(f, count) * is->size : 0;
  Local added = {.size = size <= bits_signed_max(world->pointer_bits) / 4 ? (uint64_t)size : 0,
                 .align_log2 = is->align_log2,
                 .escapes = escapes(f, alloca)};
  added.allocas[side] = alloca;
  Local *local = side == TARGET ? find_partner(world, &added, true) : NULL;
  if (side == TARGET && !local)
    local = find_partner(world, &added, false);
  if (local) {
    added.allocas[SOURCE] = local->allocas[SOURCE];
    added.escapes |= local->escapes;
    *local = added;
  } else {
    if (world->locals.count == MAX_LOCALS)
      return;
    vec_push(&world->locals, added);
    local = &vec_last(&world->locals);
  }
  map_put(&world->local_objects, key_pair(side, alloca), OBJECT_FIRST_LOCAL + (uint32_t)(local - world->locals.items));
}

void world_match_locals(World *world) {
  if (world->locals.count)
    return;
  for (Side side = SOURCE; side <= TARGET; side++)
    for (Value v = 1; v < world->functions[side]->nodes.count; v++)
      if (ir_is_placed(world->functions[side], v) && ir_op(world->functions[side], v) == OP_ALLOCA)
        add_local(world, side, v);
}

void world_free(World *world) {
  vec_free(&world->globals);
  vec_free(&world->locals);
  map_free(&world->global_objects);
  map_free(&world->local_objects);
}
