// The transaction: a log of edits that take effect at once, and are committed or undone newest first.
#pragma once

#include "engine/ir/ir.h"
#include "engine/txn/coverage.h"
#include "engine/txn/plant.h"

typedef enum {
  ACTION_SET_OPERAND,
  ACTION_HIDE_OPERANDS,
  ACTION_REPLACE_USES,
  ACTION_CHANGE_TYPE,
  ACTION_CHANGE_OPCODE,
  ACTION_BUILD,
  ACTION_REMOVE,
  ACTION_MOVE,
  ACTION_SET_FLAGS,
  ACTION_RECORD_ORIGIN,
} ActionKind;

typedef struct {
  UseId slot, after; // `after` is the use before it in the value's list
  Value value;
} SavedUse;

typedef struct {
  ActionKind kind;
  CoveragePoint rule;
  Value subject, other; // `other` is the new operand, the replacement or the new position
  uint32_t first_saved; // its slots are the saved uses from here on
  union {
    Value position, successor;
    Type type;
    unsigned flags;
    Origin origin;
    struct {
      uint16_t op;
      uint8_t variant, width;
    } opcode;
  } old;
} Action;

typedef uint32_t RestorationPoint; // the length of the log

typedef enum { EVENT_ACTION, EVENT_POINT, EVENT_ROLLBACK, EVENT_COMMIT } EventKind;

// An event is sent after what it reports. Commits and rollbacks that hold no edit send none.
typedef struct {
  EventKind kind;
  const Action *action;
  RestorationPoint point; // that was taken, or returned to
  CoveragePoint decision;
  CoverageSet rules; // whose edits were kept or undone
} TxnEvent;

typedef struct {
  // Returns false to stop the engine: nothing more is committed or undone.
  bool (*notify)(void *state, const TxnEvent *event);
  void *state;
} Observer;

typedef struct {
  uint64_t reached[COVERAGE_POINT_COUNT];
  uint64_t committed[COVERAGE_POINT_COUNT]; // commits that held the rule, or were made at the point
} CoverageCounts;

void coverage_counts_add(CoverageCounts *total, const CoverageCounts *part);

typedef struct {
  Function *function;
  Observer observer;
  Plant plant;
  CoveragePoint rule; // labels the actions from now on
  bool stopped;
  CoverageCounts *counts; // may be NULL
  VEC(Action) log;
  VEC(SavedUse) saved;
  IdList removed; // by committed transactions, and not yet freed
} Txn;

void txn_reach(Txn *txn, CoveragePoint point);
void txn_begin_rule(Txn *txn, CoveragePoint rule);

RestorationPoint txn_point(Txn *txn);
void txn_rollback(Txn *txn, RestorationPoint point, CoveragePoint decision);
bool txn_commit(Txn *txn, CoveragePoint decision,
                CoverageSet also); // whether it held an edit; `also` are rules that shaped the edits
void txn_free_removed(Txn *txn);   // the log must be empty
void txn_free(Txn *txn);

void txn_set_operand(Txn *txn, UseId slot, Value value);
void txn_hide_operands(Txn *txn, Value v);
// Leaves the replacement's own uses of the old value alone, so that it can be a cast of it.
void txn_replace_uses(Txn *txn, Value old, Value replacement);
void txn_change_type(Txn *txn, Value v, Type type);
void txn_change_opcode(Txn *txn, Value v, Opcode op, Opcode load_extension, unsigned narrow_bits);
Value txn_build(Txn *txn, Operation operation, const Value *operands, uint32_t count, Value before, const char *name);
// A flagless trunc, sext or zext. A constant folds, and then nothing is inserted.
Value txn_build_cast(Txn *txn, Opcode op, Value source, unsigned bits, Value before, const char *name);
void txn_remove(Txn *txn, Value v, Value replacement); // the replacement may be 0 if nothing uses it
void txn_move_after(Txn *txn, Value v, Value position);
void txn_set_flags(Txn *txn, Value v, unsigned flags);
void txn_record_origin(Txn *txn, Value v, Origin origin);
