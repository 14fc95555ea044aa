// What stores and events leave of what is known about memory. The source is undefined if they write what noalias, a tag
// or a scope keeps from them, and nothing is owed there, so such bytes may be taken to stay.
#include "smt/lockstep/simulation.h"

#include "smt/model/tags.h"

enum { MAX_CELLS = 96, MAX_CLOBBERS = 64 };

bool is_plain_store(const Function *f, Value v) {
  return ir_op(f, v) == OP_STORE && !(ir_flags(f, v) & FLAGS_ACCESS) && !ir_operation(f, v)->effects;
}

// A set is a sorted array in the pool, so equal sets are equal numbers.
IdList set_members(const Simulation *s, Text set) {
  uint32_t count = pool_size(s->context->pool, set) / sizeof(Value);
  return (IdList){count ? (Value *)pool_data(s->context->pool, set) : NULL, count, count};
}

Text set_with(Simulation *s, Text set, Value member) {
  IdList old = set_members(s, set), members = {0};
  if (id_list_contains(&old, member))
    return set;
  VEC_EACH (v, &old)
    if (*v < member)
      vec_push(&members, *v);
  vec_push(&members, member);
  VEC_EACH (v, &old)
    if (*v > member)
      vec_push(&members, *v);
  set = pool_intern(s->context->pool, members.items, members.count * sizeof(Value));
  vec_free(&members);
  return set;
}

Text set_union(Simulation *s, Text set, Text other) {
  IdList added = set_members(s, set == other ? 0 : other);
  VEC_EACH (v, &added)
    set = set_with(s, set, *v);
  return set;
}

// No cell whose sets could span a declaration of a scope outlives it.
bool set_is_apart(Simulation *s, Text set, Value access, unsigned access_kinds) {
  IdList members = set_members(s, set);
  VEC_EACH (v, &members)
    if (!access || !is_apart(&s->apartness, access, *v, access_kinds, true))
      return false;
  return true;
}

// These two speak of addresses that are accessed, and so neither poison nor undef.
bool cell_is_at(const Simulation *s, const Cell *cell, Expr address, Type type) {
  BasedAddress own = split_address(s->exprs, cell->address), other = split_address(s->exprs, address);
  return type_equal(cell->type, type) && own.base == other.base &&
         !((own.offset - other.offset) & bits_mask(s->context->pointer_bits));
}

bool cell_misses(const Simulation *s, const Cell *cell, Expr address, Type type) {
  BasedAddress own = split_address(s->exprs, cell->address), other = split_address(s->exprs, address);
  Bits mask = bits_mask(s->context->pointer_bits);
  return own.base == other.base && cell->type.kind < TYPE_AGGREGATE && type.kind < TYPE_AGGREGATE &&
         ((other.offset - own.offset) & mask) >= type_store_size(cell->type) &&
         ((own.offset - other.offset) & mask) >= type_store_size(type);
}

bool cell_holds_value(Simulation *s, const Cell *cell, Value load) {
  return cell->value && set_is_apart(s, cell->clobbers, load, MAY_WRITE);
}

void add_cell(Path *path, Cell cell) {
  for (uint32_t i = 0; path->cells.count >= MAX_CELLS && i < path->cells.count; i++)
    if (!cell_is_pending(&path->cells.items[i]) && (path->cells.items[i].taken || !path->cells.items[i].accessible))
      vec_remove(&path->cells, i);
  vec_push(&path->cells, cell);
}

// A later load may yet show that the write was elsewhere.
static void clobber(Simulation *s, Cell *cell, Value write) {
  if (!cell->value || (cell->witness && is_apart(&s->apartness, cell->witness, write, MAY_WRITE, true)))
    return;
  cell->clobbers = set_with(s, cell->clobbers, write);
  if (set_members(s, cell->clobbers).count > MAX_CLOBBERS)
    cell->value = cell->clobbers = 0;
}

// Storing again what the source last stored there changes nothing.
static bool is_idle_store(const Simulation *s, const Path *path, const Cell *made) {
  VEC_EACH (cell, &path->cells)
    if (!cell->dirty && cell->value == made->value && !cell->clobbers && cell->witness &&
        ir_op(side_function(s, SOURCE), cell->witness) == OP_STORE && cell_is_at(s, cell, made->address, made->type))
      return true;
  return false;
}

void note_store(Simulation *s, Path *path, bool is_matched) {
  Value store = path->at[SOURCE];
  Cell made = {.key = key_pair(SOURCE, store),
               .address = path_operand(s, path, SOURCE, store, 1),
               .value = path_operand(s, path, SOURCE, store, 0),
               .type = ir_accessed_type(side_function(s, SOURCE), store),
               .stores = set_with(s, 0, store),
               .witness = store,
               .accessible = true,
               .written = true,
               .taken = true};
  bool is_idle = !is_matched && is_idle_store(s, path, &made);
  made.dirty = !is_matched && !is_idle;
  s->used_cells |= !is_matched;
  if (!is_matched)
    require_defined(s, path, SOURCE, made.address);
  for (uint32_t i = path->cells.count; i--;) {
    Cell *cell = &path->cells.items[i];
    if (!cell->owed && cell_is_at(s, cell, made.address, made.type)) {
      made.key = cell->key;
      made.dirty |= !is_matched && cell->dirty;
      vec_remove(&path->cells, i);
    } else if (cell->owed ? !cell_misses(s, cell, made.address, made.type)
                          : !is_idle && !cell_misses(s, cell, made.address, made.type)) {
      clobber(s, cell, store);
    }
  }
  add_cell(path, made);
}

static bool touches_memory(const Operation *event) {
  return event->op != OP_OPAQUE || (event->effects & (EFFECT_READS | EFFECT_WRITES | EFFECT_FREES));
}

static bool is_marker(const Operation *event) {
  return operation_calls(event, CALL_LIFETIME_START) || operation_calls(event, CALL_LIFETIME_END);
}

// Whether each store that can have made it dirty was to an alloca: to this one, if it is not 0.
static bool is_dirty_in_alloca(Simulation *s, const Cell *cell, Value alloca) {
  IdList stores = set_members(s, cell->stores);
  VEC_EACH (store, &stores) {
    Value root = access_root(&s->apartness, *store);
    if (ir_op(side_function(s, SOURCE), root) != OP_ALLOCA || (alloca && root != alloca))
      return false;
  }
  return true;
}

static bool is_hidden_from(Simulation *s, const Cell *cell, Value event) {
  const Operation *operation = ir_operation(side_function(s, SOURCE), event);
  IdList stores = set_members(s, cell->stores);
  VEC_EACH (store, &stores)
    if (touches_memory(operation) && !is_apart(&s->apartness, *store, event, MAY_ACCESS, false))
      return false;
  return !effects_may_leave(operation->effects) || is_dirty_in_alloca(s, cell, 0);
}

// A call that returns twice does so after whatever the function itself has gone on to store. A declaration begins a
// scope afresh, and the accesses before it are of another. Restoring the stack frees even a private alloca.
static bool ends_claims(const Simulation *s, const Cell *cell, Value event) {
  const Function *f = side_function(s, SOURCE);
  if ((ir_attributes(f, event)->traits & CONTROL_DEPENDENT) || operation_calls(ir_operation(f, event), CALL_STACK))
    return true;
  if (!operation_calls(ir_operation(f, event), CALL_SCOPE_DECLARATION))
    return false;
  IdList stores = set_members(s, cell->stores);
  bool is_scoped = cell->clobbers || cell->owed || (cell->witness && has_scopes(f, cell->witness));
  VEC_EACH (store, &stores)
    is_scoped |= has_scopes(f, *store);
  return is_scoped;
}

// The event must find the same memory on both sides, and must not keep the source from a load that it owes.
bool cells_allow_event(Simulation *s, Path *path) {
  const Function *f = side_function(s, SOURCE);
  Value event = path->at[SOURCE];
  const Operation *operation = ir_operation(f, event);
  for (uint32_t i = path->cells.count; i--;) {
    const Cell *cell = &path->cells.items[i];
    if (cell->owed &&
        (event_may_stop(operation) || (operation->effects & (EFFECT_WRITES | EFFECT_FREES) && !is_marker(operation) &&
                                       !operation_is_memory_intrinsic(operation))))
      return false;
    // A marker leaves nothing of what its alloca held, on either side.
    if (cell->dirty && !cell->owed && is_marker(operation) && ir_operand_count(f, event) == 1 &&
        ir_is_static_alloca(f, ir_operand(f, event, 0)) && is_dirty_in_alloca(s, cell, ir_operand(f, event, 0)))
      vec_remove(&path->cells, i);
    else if ((cell_is_pending(cell) && ends_claims(s, cell, event)) || (cell->dirty && !is_hidden_from(s, cell, event)))
      return false;
  }
  return true;
}

void note_event(Simulation *s, Path *path) {
  const Function *f = side_function(s, SOURCE);
  Value event = path->at[SOURCE];
  const Operation *operation = ir_operation(f, event);
  bool writes = operation->op != OP_OPAQUE || (operation->effects & (EFFECT_WRITES | EFFECT_FREES)),
       is_local = is_marker(operation) || operation_is_memory_intrinsic(operation);
  for (uint32_t i = path->cells.count; i--;) {
    Cell *cell = &path->cells.items[i];
    bool ends = ends_claims(s, cell, event);
    if (writes) {
      cell->vouches = false;
      bool is_left_alone = cell->witness && (is_local || is_private_access(&s->apartness, cell->witness)) &&
                           is_apart(&s->apartness, cell->witness, event, MAY_WRITE, false);
      cell->accessible &= is_left_alone || operation_is_memory_intrinsic(operation);
      cell->written &= is_left_alone;
      clobber(s, cell, event);
    }
    if (ends || (!cell_is_pending(cell) && !cell->accessible && (!cell->value || (cell->witness && cell->clobbers))))
      vec_remove(&path->cells, i);
  }
}

bool cells_allow_return(Simulation *s, const Path *path) {
  VEC_EACH (cell, &path->cells)
    if (cell->owed || (cell->dirty && !is_dirty_in_alloca(s, cell, 0)))
      return false;
  return true;
}
