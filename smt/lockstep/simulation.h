// Proof by running both functions in lockstep. Their events must match one for one. Where both enter a join, what is
// known of their values and of memory is generalized until it covers every arrival, which makes it an inductive
// invariant. It proves, and never refutes.
#pragma once

#include "engine/ir/loops.h"
#include "smt/model/apart.h"
#include "smt/refine/refine.h"

// Where a proof stopped.
typedef struct {
  Value at;                // the target's instruction that could not be matched, or 0
  Suggestions suggestions; // arguments under which a step of an induction fails; each attempt may add some
} Impasse;

bool simulate(Refiner *r, const PairContext *context, Effort effort, Impasse *impasse);

// The rest is for this folder.

enum { MAX_DOUBTED_GOALS = 2 };

// An alloca or a choice of the source that the target may still repeat.
typedef struct {
  Value instruction;
  Expr operand, result;
  bool is_choice;
  unsigned align_log2; // of an alloca
} Offer;

// What is known of some bytes. Outside the dirty cells, the target's memory refines the source's.
typedef struct {
  uint64_t key; // of the access that made it
  Expr address;
  Expr value; // in the source, unless one of the clobbers has hit it; 0 if it is not known
  Type type;
  Text clobbers;    // a set of the source's writes
  Text stores;      // a set of the source's stores, one of which was made here if it is dirty or written
  Value witness;    // an access that the source has made here, and after which the value was as it says; or 0
  Value owed;       // a load that the target has made here, and that the source has yet to make; or 0
  bool accessible;  // nothing can have freed it since the witness
  bool vouches;     // what the witness says of the value, such as that it is dereferenceable, still holds
  bool written;     // by the source, since another thread could last act
  bool dirty;       // the target has yet to catch up
  bool taken;       // by a load of the target
  bool overdue;     // it was already owed at the last cut
  bool is_peculiar; // its value was loaded under metadata that is not modelled
  uint8_t owed_align_log2;
} Cell;

typedef struct {
  uint64_t key; // of a value, a ghost, a fact or a debt
  Expr expr;
} Binding;

typedef VEC(Binding) Bindings;
typedef VEC(Cell) Cells;

// What has happened since the last cut.
typedef struct {
  Expr first_new;      // expressions from here on were made since
  uint32_t first_fact; // likewise
  Value passed[2];     // the head of a cycle that a side has gone through alone, or 0
  Text loop_metadata[2];
  unsigned lone_rounds;     // how often that has happened after a fork
  bool forked;              // since the last of them
  bool came_back[2];        // a side's last edge was one back to the head of a cycle
  bool left_head;           // the source has just gone from a head that it passed, and that could have ended its loop
  bool source_forked;       // on its own
  Value target_fork;        // the block at whose end the target first forked on its own, or 0
  bool target_moved;        // since the source was last at a head
  bool target_stepped;      // at all
  bool target_was_free;     // it has been outside every loop that must progress
  bool source_spun_freely;  // it has gone round a cycle that need not
  unsigned source_retreats; // the edges that it has taken back
  unsigned deferred;        // stores of the source
  bool debts_are_overdue;
  Value mismatch; // the first store of the target that the source's did not match
} Stretch;

typedef struct {
  Value at[2];     // the next instruction of each side
  bool at_join[2]; // it has just entered one
  Stretch stretch;
  Value last_loops[2]; // the headers of the last counted cut
  Value earlier_copy;  // the target's loop that has made the first trips of the source's present one, or 0
  unsigned laps;       // that the source has made since the last cut at a loop
  Map values;          // by side and value
  IdList facts;
  VEC(uint64_t) fact_keys; // where each came from, if it is worth carrying past a cut; otherwise 0
  Bindings ghosts;         // values that neither function has: a loop's count of trips, and what it began with
  Bindings debts;          // what the target has relied on, and the source must show before it can be seen to stop
  VEC(Offer) offers;
  Cells cells;
} Path;

typedef struct {
  Value at[2];
  Bindings values, ghosts, facts, debts;
  Cells cells;
  Value last_loops[2], earlier_copy;
  unsigned laps;
  uint32_t twin; // 1 + the place of another cut at the same instructions, or 0
  bool pending;
} Cut;

// One way to look for a proof.
typedef struct {
  bool cuts_everywhere; // and not only at cycles, which keeps more facts but multiplies paths
  bool moves_memory;    // cells go past cuts, and a store waits for its partner rather than for a branch
  bool prefers_zext;
  bool knows_signs;     // of the phis that are never negative
  bool unrolls;         // cuts nowhere, and works out constants
  bool closes_pointers; // as well as integers, in a loop that is counted
} Plan;

typedef struct {
  Refiner *refiner;
  Exprs *exprs;
  const PairContext *context;
  Effort effort;
  ProofMark start;
  Plan plan;
  Impasse *impasse;
  Value stopped[2];               // where the last exploration failed
  Goal doubts[MAX_DOUBTED_GOALS]; // the last goals that the solver did not prove on this path
  unsigned doubt_count;
  bool restart;
  bool may_owe;           // the target may go on before the source has shown it to be defined
  bool used_cells;        // some load or store was not simply matched
  bool computes_returned; // the target marks an argument as returned, and returns some other value or passes what may
                          // be poison
  int64_t steps_left;
  bool is_rigid;     // a call depends on the control flow, so both sides must take the same edges
  Map must_progress; // by side and block: it is in a loop that must
  Cfg cfgs[2];
  Loops loops[2];
  IdList *live[2]; // by block index: the instructions that are live after its phis
  Map fixed;       // by side and value: arguments and constants
  Map incoming[2]; // by phi and predecessor
  Expr last_argument;
  VEC(Path) paths;
  VEC(Cut) cuts;
  Map cut_at, scratch;
  Apartness apartness;      // of the source
  bool follows_pointers;    // an attribute of the target's result or of a call's argument says where a pointer gets to
  Map confined[2];          // the values that come from a pointer whose capture is limited
  Map sensitive[2];         // the values of which it matters whether they are poison
  bool memory_is_sensitive; // one of them is loaded
  Map emptied;              // by side and header: the target's loop never goes round, and the source's has no events
  Map natural_phis;         // of the source
  Map relations;            // by the target's phi: the extension that relates it to a narrower one of the source
  Map counted;              // by side and header: the loop's trips are counted, and its invariants guessed
  Map forms;                // by header, side and phi: how many of its closed forms have failed
  Map strides;              // by the target's header: the source's laps in one of its own
} Simulation;

static inline const Function *side_function(const Simulation *s, Side side) { return s->context->functions[side]; }
static inline Value path_block(const Simulation *s, const Path *path, Side side) {
  return ir_block(side_function(s, side), path->at[side]);
}
static inline bool path_is_at_head(const Simulation *s, const Path *path, Side side) {
  return path->at_join[side] && cfg_block(&s->cfgs[side], path_block(s, path, side))->heads_cycle;
}

// liveness.c
IdList *live_values(const Cfg *cfg);
IdList live_before(const Simulation *s, Side side, Value v); // may list more; the caller frees it

// path.c
Expr path_value(Simulation *s, const Path *path, Side side, Value v);
Expr path_operand(Simulation *s, const Path *path, Side side, Value v, uint32_t index);
void path_define(Path *path, Side side, Value v, Expr e);
void path_assume(Path *path, Expr fact, uint64_t key);
bool path_proves(Simulation *s, const Path *path, GoalKind kind, Expr source, Expr target, Effort effort);
bool path_shows(Simulation *s, const Path *path, Expr truth, Effort effort);
bool path_is_infeasible(Simulation *s, const Path *path, Effort effort);
bool path_pays_debts(Simulation *s, Path *path, Effort effort); // those that it can; returns whether that is all
Path path_copy(Simulation *s, const Path *path);
void path_free(Path *path);
Expr binding_of(const Bindings *bindings, uint64_t key); // or 0
void bindings_put(Bindings *bindings, uint64_t key, Expr e);

// step.c
bool is_event(const Function *f, Value v);
// `granted` are the attributes that the source has in the same place. Returns 0 if the target may be undefined.
Expr with_attributes(Simulation *s, Path *path, Side side, Expr e, Text attributes, Text granted, bool with_unmodelled);
bool require_defined(Simulation *s, Path *path, Side side, Expr e);
Expr finish_load(Simulation *s, Path *path, Side side, Value v, Expr loaded, Value partner);
bool step_arguments(Simulation *s, Path *path);
bool step_instruction(Simulation *s, Path *path, Side side, Value v);       // one that is no event and no terminator
Expr step_phi(Simulation *s, Path *path, Side side, Value phi, Value from); // what it is about to become

// event.c
bool step_event(Simulation *s, Path *path); // on both sides
bool event_may_stop(const Operation *event);
bool is_guard(const Function *f, Value v);
bool step_return(Simulation *s, Path *path);
bool stores_refinement(Simulation *s, Path *path, const Expr values[2]); // at the target's store

// emptied.c
void find_emptied_loops(Simulation *s);

// signs.c
void find_natural_phis(const Function *f, Map *phis);

// sensitive.c
void find_sensitive_values(Simulation *s, Side side);

// poison.c
// `values` are by side, and `v` is the target's.
bool reveals_no_new_pointer(Simulation *s, const Path *path, const Expr values[2], Value v);
bool keeps_provenance(const Simulation *s, const Expr values[2]); // of an integer, where that matters
bool replaces_no_poison(Simulation *s, const Path *path, const Expr values[2]);
// Whether the target may go on with the source's value in place of its own.
bool may_stand_for(Simulation *s, const Path *path, const Expr values[2], Value v, Effort effort);
bool source_may_take(Simulation *s, const Path *path, Value v, Expr e, Effort effort); // in place of its own value

// address.c
typedef struct {
  Expr base;
  Bits offset;
} BasedAddress;

BasedAddress split_address(const Exprs *x, Expr address);
Expr address_step(Exprs *x, Expr base, uint64_t stride, Expr index, unsigned flags);
Expr canonical_address(Exprs *x, Expr gep); // the same value, and the same poison

// floats.c
Expr canonical_conversion(Exprs *x, Expr conversion); // from an integer
Expr float_negated(Exprs *x, Expr e);
bool canonical_float(Exprs *x, Operation *operation, Expr *operands); // returns whether the result is to be negated

// selects.c
void fold_selects(Simulation *s, Path *path); // after a fork of the source alone
Expr select_folded(Simulation *s, const Path *path, Expr e);

// alignment.c
bool is_aligned(Simulation *s, const Path *path, Value access, Expr address, unsigned align_log2);

// cells.c
static inline bool cell_is_pending(const Cell *cell) { return cell->dirty || cell->owed; }
IdList set_members(const Simulation *s, Text set); // borrowed
bool is_plain_store(const Function *f, Value v);
Text set_with(Simulation *s, Text set, Value member);
Text set_union(Simulation *s, Text set, Text other);
bool set_is_apart(Simulation *s, Text set, Value access, unsigned access_kinds);
bool cell_is_at(const Simulation *s, const Cell *cell, Expr address, Type type);
bool cell_misses(const Simulation *s, const Cell *cell, Expr address, Type type);
bool cell_holds_value(Simulation *s, const Cell *cell, Value load); // for a load that the source makes there
void add_cell(Path *path, Cell cell);
void note_store(Simulation *s, Path *path, bool is_matched); // the source's
bool cells_allow_event(Simulation *s, Path *path);           // the source's
void note_event(Simulation *s, Path *path);
bool cells_allow_return(Simulation *s, const Path *path);

// access.c
Expr source_load(Simulation *s, Path *path, Value v);
Expr target_load(Simulation *s, Path *path, Value v);
bool settle_store(Simulation *s, Path *path, bool only_dirty); // the target's, by one that the source has made

// speculation.c
bool may_speculate(const Simulation *s, Value load);

// edges.c
typedef enum { STOP_JOIN, STOP_EVENT, STOP_FORK, STOP_RETURN, STOP_UNREACHABLE, STOP_STUCK } Stop;
Stop advance(Simulation *s, Path *path, Side side);
Expr fork_key(Simulation *s, const Path *path, Side side);
bool are_in_same_block(const Simulation *s, const Path *path);
bool decide_target(Simulation *s, Path *path);
bool target_forks_safely(Simulation *s, const Path *path);
bool fork_side(Simulation *s, const Path *path, Side side, bool target_waits);
void fork_after_event(Simulation *s, const Path *path);

// follow.c
bool follow(Simulation *s, Path *path);

// progress.c
void find_progress_loops(const Cfg *cfg, Side side, Map *blocks);
void note_progress(Simulation *s, Path *path, Side side, Value from, Value to);
bool source_must_progress(const Simulation *s);

// cut.c
bool arrive_at_cut(Simulation *s, Path *path);
bool resume_cut(Simulation *s);
const Cut *find_cut(const Simulation *s, const Path *path); // or NULL
void cut_free(Cut *cut);

// align.c
void align_phis(Simulation *s, Path *path, const IdList live[2], const IdList *settled);

// induction.c
enum { KEY_IS_INVARIANT = 1U << 31 };
// Puts induction variables in closed form, and adds the target's to `settled`. Returns whether the count has risen.
bool count_trip(Simulation *s, Path *path, IdList *settled);
static inline bool ghost_is_count(uint64_t key) { return !(uint32_t)key; }
bool ghost_is_needed(const Simulation *s, const Path *path, uint64_t key);

// suggest.c
void suggest_inputs(Simulation *s, const Path *path); // at which the proof has stopped

// certify.c
void cite_invariants(Simulation *s);
