#include "smt/promises.h"

#include "engine/ir/cfg.h"

// These hold of any function that has no loop, makes no call and leaves memory alone.
static const char true_of_arithmetic[] =
    "nounwind\twillreturn\tmustprogress\tnorecurse\tnofree\tnosync\tnocallback\tmemory(none)";
// These speak only of calls and of returning, which any refinement preserves.
static const char observable[] =
    "nounwind\twillreturn\tmustprogress\tnorecurse\tnofree\tnosync\tnocallback\tnoreturn\ttail\tspeculatable";

static bool is_straight_arithmetic(const Function *f) {
  VEC_EACH (node, &f->nodes)
    if (node->state == NODE_PLACED &&
        (node->is.op == OP_LOAD || node->is.op == OP_STORE || (node->is.effects & ~EFFECT_CHOOSES)))
      return false;
  Cfg cfg;
  cfg_build(&cfg, f);
  bool has_cycle = cfg.has_cycle;
  cfg_free(&cfg);
  return !has_cycle;
}

bool promises_imply(const Pool *pool, const Attributes *source, const Attributes *target) {
  return source->abi == target->abi &&
         words_include(pool_get(pool, source->promises), pool_get(pool, target->promises));
}

// The copy of an argument is gone by the time the caller has the result.
static bool may_promise_a_copy(const Function *source, const Function *target) {
  const Pool *pool = ir_pool(target);
  bool has_copy = false;
  VEC_EACH (argument, &target->arguments)
    has_copy |= abi_passes_copy(pool_get(pool, ir_attributes(target, *argument)->abi));
  return has_copy && attributes_get(pool, target->return_attributes)->dereferenceable >
                         attributes_get(pool, source->return_attributes)->dereferenceable;
}

bool header_promises_kept(const World *world) {
  const Function *source = world->functions[SOURCE], *target = world->functions[TARGET];
  const Pool *pool = world->pool;
  const char *list = pool_get(pool, target->promises), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (!words_contain(pool_get(pool, source->promises), word, length) &&
        !(words_contain(true_of_arithmetic, word, length) && is_straight_arithmetic(target)))
      return false;
  for (uint32_t i = 0; i < source->arguments.count; i++)
    if (!promises_imply(pool, ir_attributes(source, source->arguments.items[i]),
                        ir_attributes(target, target->arguments.items[i])))
      return false;
  return !may_promise_a_copy(source, target) && promises_imply(pool, attributes_get(pool, source->return_attributes),
                                                               attributes_get(pool, target->return_attributes));
}

static Type accessed_type(const Function *f, Value v) {
  return ir_op(f, v) == OP_STORE  ? ir_type(f, ir_operand(f, v, 0))
         : ir_op(f, v) == OP_LOAD ? load_memory_type(ir_operation(f, v))
                                  : ir_type(f, v);
}

bool same_event(const World *world, Value source, Value target) {
  const Function *f = world->functions[SOURCE], *g = world->functions[TARGET];
  const Operation *a = ir_operation(f, source), *b = ir_operation(g, target);
  if (a->op != b->op || a->detail != b->detail || (a->flags & FLAGS_ACCESS) != (b->flags & FLAGS_ACCESS) ||
      !type_equal(accessed_type(f, source), accessed_type(g, target)) ||
      ir_operand_count(f, source) != ir_operand_count(g, target) ||
      !promises_imply(world->pool, ir_attributes(f, source), ir_attributes(g, target)))
    return false;
  for (uint32_t i = 0; i < ir_operand_count(f, source); i++)
    if (!type_equal(ir_type(f, ir_operand(f, source, i)), ir_type(g, ir_operand(g, target, i))) ||
        !promises_imply(world->pool, ir_slot_attributes(f, source, i), ir_slot_attributes(g, target, i)))
      return false;
  return true;
}

Value returned_argument(const Function *f) {
  VEC_EACH (argument, &f->arguments)
    if (words_include(ir_text(f, ir_attributes(f, *argument)->promises), "returned"))
      return *argument;
  return 0;
}

bool computes_returned_argument(const Function *f) {
  Value promised = returned_argument(f);
  VEC_EACH (block, &f->blocks) {
    Value last = ir_terminator(f, *block);
    if (promised && ir_op(f, last) == OP_RET && ir_operand(f, last, 0) != promised)
      return true;
  }
  return false;
}

static bool is_hidden(const Pool *pool, Text promises) { return !words_include(observable, pool_get(pool, promises)); }

bool header_governs_pointers(const Function *f) {
  const Pool *pool = ir_pool(f);
  bool governs = is_hidden(pool, f->promises) || is_hidden(pool, attributes_get(pool, f->return_attributes)->promises);
  VEC_EACH (argument, &f->arguments)
    governs |= is_hidden(pool, ir_attributes(f, *argument)->promises);
  return governs;
}

static void confine(IdList *pending, Map *confined, Value v) {
  if (map_add(confined, v))
    vec_push(pending, v);
}

void find_confined_values(const Function *f, Map *confined) {
  IdList pending = {0};
  bool is_in_memory = false;
  VEC_EACH (argument, &f->arguments)
    if (strstr(ir_text(f, ir_attributes(f, *argument)->promises), "capture"))
      confine(&pending, confined, *argument);
  while (pending.count) {
    Value v = vec_pop(&pending);
    IR_EACH_USE (use, f, v) {
      Value user = ir_user(f, use);
      if (use == ir_address_slot(f, user) || (ir_operation(f, user)->effects & EFFECT_ORDERED))
        continue;
      confine(&pending, confined, user);
      for (Value load = 1; ir_op(f, user) == OP_STORE && !is_in_memory && load < f->nodes.count; load++)
        if (ir_is_placed(f, load) && ir_op(f, load) == OP_LOAD)
          confine(&pending, confined, load);
      is_in_memory |= ir_op(f, user) == OP_STORE;
    }
  }
  vec_free(&pending);
}

// A callee's promise about an argument is mostly broken by what it does, which would be undefined on poison too.
static bool is_broken_by_passing(const char *promises) {
  return strstr(promises, "dereferenceable_or_null") || strstr(promises, "writable");
}

bool promises_need_lockstep(const World *world) {
  const Function *f = world->functions[TARGET];
  const Pool *pool = world->pool;
  bool touches_pointers = f->return_type.kind == TYPE_PTR;
  if (returned_argument(f))
    return true;
  bool shares_locals = false;
  VEC_EACH (local, &world->locals)
    shares_locals |= local->escapes;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    const Operation *is = ir_operation(f, v);
    bool is_event = is->effects & EFFECT_ORDERED;
    if (!is_event && ir_attributes(f, v)->promises)
      return true;
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
      Text promises = ir_slot_attributes(f, v, i)->promises;
      if (promises && (!is_event || is_broken_by_passing(pool_get(pool, promises))))
        return true;
      touches_pointers |= ir_type(f, ir_operand(f, v, i)).kind == TYPE_PTR;
    }
    // A call's own promises are compared with its partner's, but some also govern the accesses around it.
    if (is_event && (strstr(pool_get(pool, ir_attributes(f, v)->promises), "noalias") ||
                     strchr(pool_get(pool, ir_attributes(f, v)->promises), '!')))
      return true;
    if (shares_locals && words_include(pool_get(pool, ir_attributes(f, v)->promises), "tail"))
      return true;
    touches_pointers |= is->op == OP_LOAD || is->op == OP_STORE || is_event;
  }
  return touches_pointers && header_governs_pointers(f);
}
