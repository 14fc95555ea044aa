// Proof by running both functions in lockstep. Their effects must match one for one. Where both enter a join, what is
// known of their values is generalized until it covers every arrival, which makes it an inductive invariant.
// It proves, and never refutes.
#pragma once

#include "engine/ir/cfg.h"
#include "smt/simulate/refine.h"

// `cuts_everywhere` cuts at every common join; otherwise only at cycles, which keeps more facts but multiplies paths.
// On failure, `stuck` names the target's instruction that could not be matched, or is 0.
bool simulate(Refiner *r, const World *world, bool cuts_everywhere, Effort effort, Value *stuck);

// The rest is for this folder.

// A load, alloca or choice of the source that the target may still repeat.
typedef struct {
  Value instruction;
  Expr operand, result;
  bool is_choice;
} Offer;

typedef struct {
  Value at[2];     // the next instruction of each side
  bool at_join[2]; // it has just entered one
  bool must_progress[2];
  Text loop_promises[2];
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
  const World *world;
  Effort effort;
  bool cuts_everywhere, restart, prefers_zext;
  bool computes_returned; // the target promises to return an argument, and returns some other value
  int64_t steps_left;
  Cfg cfgs[2];
  IdList *live[2]; // by block index: the instructions that are live after its phis
  Map fixed;       // by side and value: arguments and constants
  Expr last_argument;
  VEC(Path) paths;
  VEC(Cut) cuts;
  Map cut_at, scratch;
  Map confined;  // the target's values that come from a pointer which it promises not to capture
  Map relations; // by the target's phi: the extension that relates it to a narrower one of the source
} Simulation;

IdList *live_values(const Cfg *cfg);

Expr path_value(Simulation *s, const Path *path, Side side, Value v);
void path_define(Path *path, Side side, Value v, Expr e);
void path_assume(Path *path, Expr fact, uint64_t key);
bool path_proves(Simulation *s, const Path *path, GoalKind kind, Expr source, Expr target, Effort effort);
bool path_shows(Simulation *s, const Path *path, Expr truth, Effort effort);
Path path_copy(const Path *path);
void path_free(Path *path);

bool is_event(const Function *f, Value v);
bool step_arguments(Simulation *s, Path *path);
bool step_instruction(Simulation *s, Path *path, Side side, Value v);       // one that is no event and no terminator
Expr step_phi(Simulation *s, Path *path, Side side, Value phi, Value from); // what it is about to become
bool step_event(Simulation *s, Path *path);                                 // on both sides
bool step_return(Simulation *s, Path *path);
// `values` are by side, and `v` is the target's.
bool reveals_no_new_pointer(Simulation *s, const Path *path, const Expr values[2], Value v);
// Whether the target may go on with the source's value in place of its own.
bool may_stand_for(Simulation *s, const Path *path, const Expr values[2], Value v, Effort effort);

void arrive_at_cut(Simulation *s, Path *path);
