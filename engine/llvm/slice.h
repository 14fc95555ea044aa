// One function of a snapshot as a small module: with what it names, and without debug information. Attribute groups and
// metadata are numbered afresh, so a slice stays the same while the rest of the module changes.
#pragma once

#include "engine/llvm/snapshot.h"

typedef struct {
  Buffer text; // the function is its first definition
  // Whether a pass may know more than the slice says: it names an internal variable, or a function whose body is left
  // out.
  bool hides_facts;
} Slice;

// Other functions are only declared. But given `after`, which is the text of the function's next slice, those are
// defined that it names less often and that the linker cannot replace: they may have been inlined.
Slice slice_of(const Snapshot *snapshot, const DumpEntity *definition, const char *after);
// Of the function with its own attributes and metadata, but not of what it names.
uint64_t slice_hash(const Snapshot *snapshot, const DumpEntity *definition);
// The inliner leaves a callee that has no more callers like this, until its pass manager can delete it.
bool is_emptied_for_removal(const DumpEntity *function);
// Makes the internal variables of a slice external, so that no pass takes the slice to have all their uses.
void slice_expose_variables(Buffer *text);
