// Attributes and metadata, read from LLVM's printed form.
#pragma once

#include "engine/llvm/listing.h"

typedef struct {
  Attributes modelled;
  Buffer abi, promises;
  bool in_memory, is_copied; // the pointer stands for a value that is passed in memory; and the callee gets its own
} AttributeSet;

// What promises ask, beyond limiting what a callee does. One that is not known here may ask anything.
typedef enum {
  DEMAND_OF_VALUE = 1, // a value that breaks it is poison
  DEMAND_OF_STATE = 2, // it may be undefined behaviour, for a reason that the operands do not show
  DEMAND_OF_PLACE = 4, // the instruction may not come, go or move
  DEMANDS_BINDING = DEMAND_OF_STATE | DEMAND_OF_PLACE,
} Demand;

unsigned promises_demand(const Buffer *promises);

void words_add(Buffer *list, const char *word, const char *end);

// Reads the attributes of an argument or a result, and returns what follows them.
const char *attributes_read(AttributeSet *set, const char *at);
// Finds the result's attributes among the words before a function's name. Adds the words that are no attribute to
// `others`.
void attributes_read_result(AttributeSet *set, const char *at, const char *end, Buffer *others);
// Reads the attribute group that a header or a call names after its arguments.
void attributes_read_group(const Listing *listing, const char *after_arguments, Buffer *promises, Buffer *settings);
// Reads ", !kind !N" attachments. Returns the flags that they stand for.
unsigned attributes_read_metadata(Listing *listing, AttributeSet *set, const char *at, Spelling *spelling);
Text attributes_finish(AttributeSet *set, Pool *pool); // leaves the set empty
