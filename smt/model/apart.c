#include "smt/model/apart.h"

#include "smt/model/tags.h"

static Value address_of(const Function *f, Value access) { return ir_use(f, ir_address_slot(f, access))->value; }

static Value root_of(Apartness *a, Value pointer) {
  if (!map_get(&a->roots, pointer))
    map_put(&a->roots, pointer, 1 + pointer_only_root(a->f, pointer));
  return map_get(&a->roots, pointer) - 1;
}

Value access_root(Apartness *a, Value access) { return root_of(a, address_of(a->f, access)); }

// The flow of a root through which alone its bytes may be reached, or NULL. Valid until the next call.
static const Flow *owning_flow(Apartness *a, Value root) {
  const Function *f = a->f;
  const Attributes *attributes = ir_attributes(f, root);
  if (ir_op(f, root) != OP_ALLOCA &&
      (ir_op(f, root) != OP_ARGUMENT || (!words_find(ir_text(f, attributes->unmodelled), "noalias") &&
                                         !words_find(ir_text(f, attributes->abi), "byval"))))
    return NULL;
  if (!map_get(&a->flow_places, root)) {
    vec_push(&a->flows, flow_of(f, root));
    map_put(&a->flow_places, root, a->flows.count);
  }
  return &a->flows.items[map_get(&a->flow_places, root) - 1];
}

static bool excludes(Apartness *a, Value owned, Value other) {
  const Flow *flow = owning_flow(a, root_of(a, owned));
  return flow && !pointer_may_be_based_on(a->f, other, flow);
}

static bool pointers_are_apart(Apartness *a, Value one, Value other) {
  Value first = root_of(a, one), second = root_of(a, other);
  if (ir_op(a->f, first) == OP_GLOBAL && ir_op(a->f, second) == OP_GLOBAL)
    return first != second;
  return excludes(a, one, other) || excludes(a, other, one);
}

bool is_private_access(Apartness *a, Value access) {
  Value root = access_root(a, access);
  return ir_op(a->f, root) == OP_ALLOCA && !(owning_flow(a, root)->captures.other & ~(unsigned)CAPTURES_NULLNESS);
}

static bool is_plain_access(const Function *f, Value v) {
  return (ir_op(f, v) == OP_LOAD || ir_op(f, v) == OP_STORE) && !(ir_flags(f, v) & FLAGS_ACCESS) &&
         !ir_operation(f, v)->effects;
}

// A callee that synchronizes may have another thread reach anything.
static bool reaches_only_arguments(const Function *f, Value call, unsigned kinds) {
  const Operation *operation = ir_operation(f, call);
  if (operation_calls(operation, CALL_LIFETIME_START) || operation_calls(operation, CALL_LIFETIME_END) ||
      operation_is_memory_intrinsic(operation))
    return true;
  if (operation->op != OP_OPAQUE || !(operation->effects & EFFECT_AS_DECLARED) || !call_has_word(f, call, "nosync"))
    return false;
  MemoryEffects effects = instruction_memory_effects(f, call);
  return !((effects.kinds[LOCATION_OTHER] | effects.kinds[LOCATION_ERRNO]) & kinds);
}

static bool event_is_apart(Apartness *a, Value access, Value event, unsigned kinds) {
  const Function *f = a->f;
  const Flow *flow = owning_flow(a, access_root(a, access));
  if (flow && flow_is_out_of_reach(f, flow, event, kinds))
    return true;
  bool apart = reaches_only_arguments(f, event, kinds);
  for (uint32_t i = 0; apart && i < ir_operand_count(f, event); i++) {
    Value passed = ir_operand(f, event, i);
    apart = !type_may_hold_pointer(ir_pool(f), ir_type(f, passed)) || !(operand_access_kinds(f, event, i) & kinds) ||
            (type_is_scalar_pointer(ir_type(f, passed)) && pointers_are_apart(a, address_of(f, access), passed));
  }
  return apart;
}

// A scope speaks only of what the event itself accesses, and not of what other threads do round an atomic.
static bool work_out(Apartness *a, Value access, Value other, unsigned kinds, bool in_one_scope) {
  const Function *f = a->f;
  Value root = access_root(a, access);
  if (kinds == MAY_WRITE && ir_op(f, root) == OP_GLOBAL && ir_global(f, root)->constant)
    return true;
  if (!is_plain_access(f, other))
    return event_is_apart(a, access, other, kinds) ||
           (in_one_scope && (ir_operation(f, other)->effects & EFFECT_CALL) && scopes_keep_apart(f, access, other));
  return pointers_are_apart(a, address_of(f, access), address_of(f, other)) || types_keep_apart(f, access, other) ||
         (in_one_scope && access != other &&
          (scopes_keep_apart(f, access, other) || scopes_keep_apart(f, other, access)));
}

bool is_apart(Apartness *a, Value access, Value other, unsigned access_kinds, bool in_one_scope) {
  uint64_t key = key_pair(access, other << 3 | access_kinds << 1 | in_one_scope);
  if (!map_get(&a->answers, key))
    map_put(&a->answers, key, 1U + work_out(a, access, other, access_kinds, in_one_scope));
  return map_get(&a->answers, key) - 1;
}

void apartness_free(Apartness *a) {
  VEC_EACH (flow, &a->flows)
    flow_free(flow);
  vec_free(&a->flows);
  map_free(&a->roots);
  map_free(&a->flow_places);
  map_free(&a->answers);
}
