// Proof by running both functions in lockstep. Their effects must match one for one. Where both enter a join, what is
// known of their values is generalized until it covers every arrival, which makes it an inductive invariant.
// It proves, and never refutes.
#pragma once

#include "engine/ir/cfg.h"
#include "smt/refine/refine.h"

// `cuts_everywhere` cuts at every common join; otherwise only at cycles, which keeps more facts but multiplies paths.
// On failure, `stuck` names the target's instruction that could not be matched, or is 0.
bool simulate(Refiner *r, const PairContext *context, bool cuts_everywhere, Effort effort, Value *stuck);

// The rest is for this folder.

// An access, alloca or choice of the source that may still be repeated.
typedef struct {
  Value instruction;
  Expr operand, result;
  bool is_choice;
  enum {
    OFFER_FRESH,
    OFFER_AGED, // it says what a later load of the source yields, but not that one of the target is defined
  } age;
  bool by_scope; // and only if that load is in the same scopes
} Offer;

typedef struct {
  Value at[2];     // the next instruction of each side
  bool at_join[2]; // it has just entered one
  Text loop_metadata[2];
  unsigned lone_rounds; // how often one side has gone round a cycle without the other
  bool target_forked;   // on its own
  Expr first_new;       // expressions from here on were made on this path
  Map values;           // by side and value
  IdList facts;
  VEC(uint64_t) fact_keys; // where each came from, if it is worth carrying past a cut; otherwise 0
  VEC(Offer) offers;
  uint32_t next_offer; // the one after the last that was taken
} Path;

typedef struct {
  uint64_t key; // of a value or a fact
  Expr expr;
} Binding;

typedef VEC(Binding) Bindings;

typedef struct {
  Value at[2];
  Bindings values, facts;
  bool pending;
} Cut;

typedef struct {
  Refiner *refiner;
  Exprs *exprs;
  const PairContext *context;
  Effort effort;
  ProofMark start;
  bool cuts_everywhere, restart, prefers_zext;
  bool computes_returned; // the target marks an argument as returned, and returns some other value or passes what may
                          // be poison
  int64_t steps_left;
  bool is_rigid;     // a call depends on the control flow, so both sides must take the same edges
  Map must_progress; // by side and block: it is in a loop that must
  Cfg cfgs[2];
  IdList *live[2]; // by block index: the instructions that are live after its phis
  Map fixed;       // by side and value: arguments and constants
  Map incoming[2]; // by phi and predecessor
  Expr last_argument;
  VEC(Path) paths;
  VEC(Cut) cuts;
  Map cut_at, scratch;
  bool follows_pointers; // an attribute of the target's result or of a call's argument says where a pointer gets to
  Map confined;          // the target's values that come from a pointer whose capture is limited
  Map relations;         // by the target's phi: the extension that relates it to a narrower one of the source
} Simulation;

void find_progress_loops(const Cfg *cfg, Side side, Map *blocks);
IdList *live_values(const Cfg *cfg);

Expr path_value(Simulation *s, const Path *path, Side side, Value v);
void path_define(Path *path, Side side, Value v, Expr e);
void path_assume(Path *path, Expr fact, uint64_t key);
bool path_proves(Simulation *s, const Path *path, GoalKind kind, Expr source, Expr target, Effort effort);
bool path_shows(Simulation *s, const Path *path, Expr truth, Effort effort);
Path path_copy(Simulation *s, const Path *path);
void path_free(Path *path);

bool is_event(const Function *f, Value v);
bool step_arguments(Simulation *s, Path *path);
bool step_instruction(Simulation *s, Path *path, Side side, Value v);       // one that is no event and no terminator
Expr step_phi(Simulation *s, Path *path, Side side, Value phi, Value from); // what it is about to become
bool step_event(Simulation *s, Path *path);                                 // on both sides
bool step_return(Simulation *s, Path *path);
// `values` are by side, and `v` is the target's.
bool reveals_no_new_pointer(Simulation *s, const Path *path, const Expr values[2], Value v);
bool replaces_no_poison(Simulation *s, const Path *path, const Expr values[2]);
// Whether the target may go on with the source's value in place of its own.
bool may_stand_for(Simulation *s, const Path *path, const Expr values[2], Value v, Effort effort);

void age_offers(Simulation *s, Path *path); // at the source's event
void withdraw_choices(Path *path);

void arrive_at_cut(Simulation *s, Path *path);
