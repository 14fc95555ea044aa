// Address modes. Internal to this folder.
#pragma once

#include "engine/promote/engine.h"

// global + base + scale * index + offset
typedef struct {
  Value global, base, index;
  int64_t scale, offset;
  unsigned base_bits, index_bits; // when they took their slots: a later promotion may widen them
  bool inbounds;
  bool from_integer;    // the address comes from an inttoptr, so it has no one pointer's provenance
  bool foreign_pointer; // a pointer in the mode is only there through a ptrtoint
  CoverageSet refinements;
} Mode;

typedef struct {
  Engine *engine;
  Value access;
  Access accessed;
  bool is_trial, may_reuse_step;
  Mode mode;
  IdList *folded;
} Matcher;

typedef struct {
  unsigned depth;   // of adds and getelementptrs
  unsigned nesting; // of everything
  bool in_integer;  // below a ptrtoint
} Place;

Matcher matcher_for(Engine *e, Value access, IdList *folded);
bool match_address(Matcher *m, Value address);
bool shared_fold_pays(Matcher *m, Value folded, const Mode *before);
Value current_value(const Function *f, Value v); // what has taken its place, if a promotion removed it

typedef enum { PART_NONE, PART_BASE, PART_GLOBAL, PART_OFFSET, PART_INDEX } Part;

typedef struct {
  Value value;
  Mode mode;
} Leaf;

// An address, followed through phis and selects.
typedef struct {
  Value root;
  VEC(Leaf) leaves;
  IdList joins;
  IdList folded;
  Part differing;
} AddressTree;

bool match_tree(Engine *e, Value access, AddressTree *tree); // whether the modes combine
// The common mode, with any new select that it needs built.
Mode build_combined_mode(Engine *e, const AddressTree *tree);
