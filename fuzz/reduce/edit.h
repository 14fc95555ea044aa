// The edits that make a function smaller. They name values by id, which copies keep, so edits can be combined.
#pragma once

#include "engine/ir/ir.h"

typedef enum {
  EDIT_DELETE_STRETCH, // `first` instructions from the value on; their results become arguments
  EDIT_FOLD_STRETCH,   // the branches among `first` instructions from the value on all take edge `second`
  EDIT_RETURN,         // right after the value, with it if `first`
  EDIT_BEGIN_AT,       // the block becomes the entry's only successor
  EDIT_REPLACE,        // by a Replacement `first`, with `second` as its detail
  EDIT_OPERAND,        // operand `first` becomes constant number `second` of a short list, or an argument
  EDIT_MERGE_BLOCK,    // into its only predecessor
  EDIT_MOVE_TO_USER,   // to just before its first user
  EDIT_DROP_FLAG,      // `first`
  EDIT_STRIP,          // attributes, metadata and alignment; of the header if there is no value
  EDIT_DROP_INDEX,     // a getelementptr keeps only its first index, or with `first` its last
  EDIT_COMMUTE,        // the two operands change places
  EDIT_WIDTH,          // every `first`-bit integer gets `second` bits
  EDIT_LANES,          // every vector gets `first` lanes; 0 makes it a scalar
} EditKind;

typedef enum {
  BY_ARGUMENT,
  BY_OPERAND,
  BY_CONSTANT,
  BY_OLD_ARGUMENT,
  BY_SIGN_EXTENDED_ARGUMENT,
  BY_ZERO_EXTENDED_ARGUMENT,
  BY_INNER_OPERAND
} Replacement;

enum { OPERAND_ZERO, OPERAND_ONE, OPERAND_MINUS_ONE, OPERAND_HALF, OPERAND_ROUND, OPERAND_ARGUMENT, OPERAND_CHOICES };

typedef struct {
  EditKind kind;
  Value value;
  uint32_t first, second;
} Edit;

typedef VEC(Edit) Edits;

void edits_list(const Function *f, Edits *edits); // the most promising first
// Those that take out an idle instruction or an undef. Either may be all that gives a failure its name.
void edits_list_of_noise(const Function *f, Edits *edits);
// Returns false if it does not apply. The function may be left invalid either way: verify it.
bool edit_apply(Function *f, Edit edit);
bool edit_types(Function *f, Edit edit);
uint64_t function_weight(const Function *f); // what reduction lowers

// idle.c
bool instruction_is_idle(const Function *f, Value v);
bool instruction_is_back_to_front(const Function *f, Value v); // it commutes, and has its constant first

// tidy.c
void erase_with_dead_operands(Function *f, Value v); // it must have no users
void replace_value(Function *f, Value v, Value replacement);
void set_terminator(Function *f, Value block, Opcode op, Value operand); // a jump or a return
void remove_unreachable_blocks(Function *f);
void remove_block(Function *f, Value block);
// Of those that no side uses. `other` may be NULL.
void remove_unused_arguments(Function *f, Function *other);
// Names values by their order, and orders the arguments by their first use. In a pair, partners keep equal names.
void give_canonical_names(Function *f, Function *other);

// pair.c
Value partner_in(const Function *target, const Function *source, Value v); // 0 if it has none
bool edit_apply_to_pair(Function *source, Function *target, Edit edit);
void edits_list_for_pair(const Function *source, const Function *target, Edits *edits);
uint32_t lopsided_arguments(const Function *source, const Function *target); // that only one side uses
