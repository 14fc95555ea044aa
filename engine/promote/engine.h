// What the drivers share. Internal to this folder and its tests.
#pragma once

#include "engine/ir/cfg.h"
#include "engine/promote/promote.h"

typedef struct {
  Value head, ext;
} FiledExt;

typedef struct {
  Function *f;
  Target target;
  unsigned passes;
  bool stress;
  Plant plant;
  Txn txn;
  Cfg cfg;
  bool changed; // in this sweep
  Map sunk;     // from an address to its copy in the current block
  Map heads;    // from a head to the ext that waits on it, or HEAD_DONE
  VEC(FiledExt) filed;
} Engine;

static inline void engine_commit(Engine *e, CoveragePoint decision) { e->changed |= txn_commit(&e->txn, decision, 0); }
static inline bool is_scalar_ext(const Function *f, Value v) {
  return opcode_is_ext(ir_op(f, v)) && ir_is_placed(f, v) && !ir_type(f, v).lanes;
}

// One step of an ext above the instruction that feeds it.
typedef struct {
  Value result; // what the ext's users now read
  Value exts[2];
  unsigned ext_count, cost;
} Step;

CoveragePoint ext_rule_for(const Engine *e, Value ext); // MARK_NONE if no rule applies
Step ext_apply_rule(Engine *e, Value ext, CoveragePoint rule);
// Widens `v` in place, and returns the trunc that its users now read (0 if there are none).
Value widen_in_place(Engine *e, Value v, unsigned bits);
void remove_dead_chain(Engine *e, Value v);

// Climbs from an ext as far as pays, adding the exts that came to rest. Returns whether anything was promoted.
bool climb_from(Engine *e, Value ext, IdList *resting);
void drive_ext(Engine *e, Value ext);
bool drive_address_type(Engine *e, Value ext, bool has_multi_index_user, const IdList *resting); // whether it committed
void merge_sexts(Engine *e);
void drive_access(Engine *e, Value access);
void drive_extract(Engine *e, Value extract);
void dag_select(Engine *e, Value ext);
void dag_promote(Engine *e, Value v);
void dag_lower(Engine *e, Value v);
