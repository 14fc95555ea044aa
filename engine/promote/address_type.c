// Address type promotion: chains of sexts that start from one head are widened together, and then share one sext.
#include "engine/promote/engine.h"

static const Value HEAD_DONE = UINT32_MAX;

enum { MAX_MERGE_CANDIDATES = 64 }; // for each head; keeps merging linear

static void file_exts(Engine *e, const IdList *resting) {
  VEC_EACH (ext, resting) {
    Value head = ir_operand(e->f, *ext, 0);
    map_put(&e->heads, head, HEAD_DONE);
    vec_push(&e->filed, (FiledExt){head, *ext});
  }
}

static void promote_waiting(Engine *e, const IdList *waiting) {
  IdList resting = {0};
  VEC_EACH (ext, waiting) {
    if (!ir_is_placed(e->f, *ext))
      continue;
    resting.count = 0;
    climb_from(e, *ext, &resting);
    engine_commit(e, COVER_T2);
    file_exts(e, &resting);
  }
  vec_free(&resting);
}

bool drive_address_type(Engine *e, Value ext, bool has_multi_index_user, const IdList *resting) {
  IdList waiting = {0};
  bool pays = has_multi_index_user && resting->count == 1;
  VEC_EACH (rested, resting) {
    Value entry = map_get(&e->heads, ir_operand(e->f, *rested, 0));
    pays |= entry != 0;
    if (entry && entry != HEAD_DONE)
      id_list_add_once(&waiting, entry);
  }
  if (pays) {
    engine_commit(e, COVER_T1);
    file_exts(e, resting);
    promote_waiting(e, &waiting);
  } else {
    VEC_EACH (rested, resting)
      map_put(&e->heads, ir_operand(e->f, *rested, 0), ext);
  }
  vec_free(&waiting);
  return pays;
}

static bool still_extends_head(const Engine *e, FiledExt filed) {
  const Function *f = e->f;
  return ir_is_placed(f, filed.ext) && (ir_op(f, filed.ext) == OP_SEXT || PLANTED(e, MERGE_ANY_KIND)) &&
         ir_operand(f, filed.ext, 0) == filed.head;
}

// Returns whether `later` is gone.
static bool merge_pair(Engine *e, Value earlier, Value later) {
  bool keep_earlier = cfg_dominates(&e->cfg, earlier, later) || PLANTED(e, MERGE_ANY_ORDER);
  if (earlier == later || !type_equal(ir_type(e->f, earlier), ir_type(e->f, later)) ||
      !(keep_earlier || cfg_dominates(&e->cfg, later, earlier)))
    return false;
  txn_begin_rule(&e->txn, COVER_MERGE);
  txn_remove(&e->txn, keep_earlier ? later : earlier, keep_earlier ? earlier : later);
  engine_commit(e, COVER_MERGE);
  return keep_earlier;
}

void merge_sexts(Engine *e) {
  // The exts that still stand under each head form a chain, newest first, of 1 + their place in the list.
  uint32_t *older = NEW(uint32_t, e->filed.count);
  map_clear(&e->heads);
  for (uint32_t i = 0; i < e->filed.count && !e->txn.stopped; i++) {
    FiledExt filed = e->filed.items[i];
    bool gone = !still_extends_head(e, filed);
    older[i] = map_get(&e->heads, filed.head);
    for (uint32_t link = older[i], tried = 0; link && !gone && tried < MAX_MERGE_CANDIDATES;
         link = older[link - 1], tried++)
      gone = still_extends_head(e, e->filed.items[link - 1]) && merge_pair(e, e->filed.items[link - 1].ext, filed.ext);
    if (!gone)
      map_put(&e->heads, filed.head, i + 1);
  }
  free(older);
  map_clear(&e->heads);
  e->filed.count = 0;
}
