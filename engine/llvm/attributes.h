// Attributes and metadata, sorted by their rows in the attribute table. LLVM's C API says which attributes there are.
// It cannot print one, or give a range's bounds, so the words themselves come from the printed module.
#pragma once

#include "engine/llvm/listing.h"

#include <llvm-c/Core.h>

typedef struct {
  Attributes modelled;
  Buffer abi, unmodelled, hints;
  unsigned traits;    // of the words that are not modelled
  bool has_align;     // even `align 1` says something where the default is more
  bool is_incomplete; // LLVM has an attribute that was not found in the text
} AttributeSet;

// Where attributes hang: a function or a call, and its result, an argument or itself.
typedef struct {
  LLVMValueRef holder;
  LLVMAttributeIndex index;
} AttributeSlot;

static inline AttributeSlot result_slot(LLVMValueRef holder) {
  return (AttributeSlot){holder, LLVMAttributeReturnIndex};
}
static inline AttributeSlot argument_slot(LLVMValueRef holder, unsigned index) {
  return (AttributeSlot){holder, index + 1};
}

void words_add(Buffer *list, const char *word, const char *end);
void attributes_add_word(AttributeSet *set, const char *word, const char *end); // as one that is not modelled

// Reads the attributes of an argument, and returns what follows them.
const char *attributes_read(AttributeSet *set, AttributeSlot slot, const char *at);
// Finds the result's attributes among the words before a function's name. Adds all other words to `others`, unless
// NULL.
void attributes_read_result(AttributeSet *set, LLVMValueRef holder, const char *at, const char *end, Buffer *others);
// Reads the attribute group that a header or a call names after its arguments.
void attributes_read_group(const Listing *listing, AttributeSet *set, LLVMValueRef holder, const char *after_arguments);
// Reads ", !kind !N" attachments. Returns the flags that they stand for.
unsigned attributes_read_metadata(Listing *listing, AttributeSet *set, const char *at, Spelling *spelling);
Text attributes_finish(AttributeSet *set, Listing *listing); // leaves the set empty
