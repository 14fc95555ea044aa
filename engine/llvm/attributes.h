// Attributes and metadata, read from LLVM's printed form.
#pragma once

#include "engine/llvm/listing.h"

typedef struct {
  Attributes modelled;
  Buffer abi, promises;
} AttributeSet;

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
