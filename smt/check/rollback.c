// A rollback must restore every record exactly. The IR's journal says which to look at; a snapshot covers them all.
#include "smt/check/validator.h"

#include "engine/ir/print.h"

static const char *differing_part(const Node *old, const Node *now) {
  if (old->state != now->state)
    return "presence";
  if (!type_equal(old->operation.type, now->operation.type))
    return "type";
  if (old->operation.flags != now->operation.flags)
    return "flags";
  if (!operation_equal(&old->operation, &now->operation))
    return "operation";
  if (old->block != now->block || old->previous != now->previous || old->next != now->next)
    return "position";
  if (old->first_use != now->first_use || old->last_use != now->last_use || old->use_count != now->use_count)
    return "use list";
  return memcmp(&old->origin, &now->origin, sizeof old->origin) != 0 ? "entry in the origin table" : "record";
}

static bool not_restored(const Function *f, Value v, const char *part, Error *error) {
  Buffer name = {0};
  ir_print_name(&name, f, v);
  error_format(error, "the rollback does not restore the %s of %s", part, buffer_string(&name));
  vec_free(&name);
  return false;
}

static bool node_is_restored(const Function *f, Value v, const Node *old, Error *error) {
  return memcmp(old, ir_node(f, v), sizeof *old) == 0 || not_restored(f, v, differing_part(old, ir_node(f, v)), error);
}

static bool use_is_restored(const Function *f, UseId use, const Use *old, Error *error) {
  if (memcmp(old, ir_use(f, use), sizeof *old) == 0)
    return true;
  return old->value == ir_use(f, use)->value ? not_restored(f, old->value, "use list", error)
                                             : not_restored(f, old->user, "operands", error);
}

bool rollback_is_exact(const Function *f, const Bookmark *bookmark, Map *seen, Error *error) {
  const Journal *journal = &f->journal;
  for (Value v = bookmark->nodes; v < f->nodes.count; v++)
    if (ir_node(f, v)->state != NODE_ERASED && (!ir_is_constant(f, v) || ir_use_count(f, v)))
      return not_restored(f, v, "absence", error);
  map_clear(seen);
  for (uint32_t i = bookmark->use_writes; i < journal->uses.count; i++) {
    const struct UseWrite *write = &journal->uses.items[i];
    if (write->id < bookmark->uses && map_add(seen, key_pair(1, write->id)) &&
        !use_is_restored(f, write->id, &write->old, error))
      return false;
  }
  for (uint32_t i = bookmark->node_writes; i < journal->nodes.count; i++) {
    const struct NodeWrite *write = &journal->nodes.items[i];
    if (write->id < bookmark->nodes && map_add(seen, write->id) && !node_is_restored(f, write->id, &write->old, error))
      return false;
  }
  for (Value v = 0; bookmark->snapshot && v < bookmark->nodes; v++)
    if (!node_is_restored(f, v, ir_node(bookmark->snapshot, v), error))
      return false;
  for (UseId use = 0; bookmark->snapshot && use < bookmark->uses; use++)
    if (!use_is_restored(f, use, ir_use(bookmark->snapshot, use), error))
      return false;
  return true;
}

Function *function_at_bookmark(const Function *f, const Bookmark *bookmark) {
  Function *old = function_clone(bookmark->snapshot ? bookmark->snapshot : f);
  if (bookmark->snapshot)
    return old;
  for (uint32_t i = f->journal.nodes.count; i-- > bookmark->node_writes;)
    old->nodes.items[f->journal.nodes.items[i].id] = f->journal.nodes.items[i].old;
  for (uint32_t i = f->journal.uses.count; i-- > bookmark->use_writes;)
    old->uses.items[f->journal.uses.items[i].id] = f->journal.uses.items[i].old;
  return old;
}
