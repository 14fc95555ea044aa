// Reads a rule's functions from its tokens, straight into formulas. The grammar is an allow-list: the first token that
// it does not know ends the attempt, so nothing is passed over. LLVM checks the same text at real widths.
#pragma once

#include "smt/rules/outline.h"
#include "smt/widths/operation.h"

enum { MAX_INT_LANES = 8 };

typedef enum { INT_VOID, INT_SCALAR, INT_VECTOR, INT_POINTER, INT_OVERFLOW_PAIR } IntKind;

typedef struct {
  IntKind kind;
  unsigned lanes;
  IntTerm width;
} IntType;

typedef struct {
  IntType type;
  IntLane lanes[MAX_INT_LANES];
} IntValue;

typedef VEC(IntValue) IntValues;

// A load, a store, a call of a declared function, or the return. Both sides must make the same ones, in order.
typedef struct {
  const Token *what; // the opcode or the callee
  IntTerm alignment; // 0 unless it is given
  IntTerm reached, undefined_before;
  IntValues operands;
  IdList extensions; // of the result and each argument, which must be the same on both sides
  IntValue result;
} IntEvent;

typedef struct {
  VEC(IntEvent) events; // the last is the return
  IntValues frozen;
} IntBehaviour;

// What the two functions share.
typedef struct {
  Formulas f;
  const Generic *generic;
  const Items *items;
  IntTerm letters[LETTER_COUNT];
  IdList widths;
  IntTerm given; // the constraint, and the ranges of the inputs
  IntTerm valid; // the IR is well typed, and each expression has a value
  IntValues arguments;
  char *obstacle; // why it cannot be read; NULL so far
} IntPair;

// How a freeze of poison chooses. Any one way is a behaviour that the function has.
typedef enum { CHOOSE_FREELY, CHOOSE_AS_FROZEN, CHOOSE_AS_RETURNED } IntChoice;

void int_pair_begin(IntPair *pair, const Generic *generic, const Items *items);
void int_pair_free(IntPair *pair);
// Given the other side's behaviour, its events return what that side's did, and its freezes may follow that side.
void int_encode(IntPair *pair, const Item *function, const IntBehaviour *other, IntChoice choice, IntBehaviour *out);
void int_behaviour_free(IntBehaviour *behaviour);

// For this folder.
typedef struct {
  const Token *from, *to;
  IntTerm taken;
  bool has_arrived;
} IntEdge;

typedef struct {
  IntPair *pair;
  Formulas *f;
  const Token *at, *end, *block;
  VEC(const Token *) names;
  IntValues values; // by name
  VEC(IntEdge) edges;
  IntTerm reached, undefined; // `reached` is 0 between blocks
  const IntBehaviour *other;
  IntChoice choice;
  IntBehaviour *behaviour;
} IntReader;

typedef struct {
  bool noundef;
  enum { EXTENDS_NOT, EXTENDS_ZERO, EXTENDS_SIGN } extension;
  IntTerm range_width, range_start, range_end; // 0 if it has no range
} IntAttributes;

void int_event_free(IntEvent *event);
void int_give_up(IntReader *r, const char *why); // NULL blames the token at hand
bool int_accept(IntReader *r, const char *word);
void int_expect(IntReader *r, const char *word);
const Token *int_next(IntReader *r);
void int_require(IntReader *r, IntTerm for_validity);
void int_undefined_if(IntReader *r, IntTerm condition);
IntTerm int_read_constant(IntReader *r);
IntType int_read_type(IntReader *r);
void int_require_same_type(IntReader *r, IntType a, IntType b);
IntAttributes int_read_attributes(IntReader *r);
IntValue int_apply_attributes(IntReader *r, IntAttributes attributes, IntValue value);
IntValue int_read_value(IntReader *r, IntType type);
IntValue int_read_typed_value(IntReader *r);
IntValue int_unknown_value(IntReader *r, IntType type);
IntValue int_pick(IntReader *r, IntTerm condition, const IntValue *a, const IntValue *b);
IntValue int_read_instruction(IntReader *r); // any but a phi or a terminator
