// A module at one moment of a pipeline, as LLVM printed it: the last dump of all of it, and later dumps of single
// functions.
#pragma once

#include "engine/support/buffer.h"
#include "engine/support/map.h"

#define PATCH_NAME "widen.patch" // of a module that is one function, and leaves the rest as it was

typedef struct Dump Dump;
typedef VEC(const char *) DumpLines;

// A line that defines or declares something, with the body if it is a function's.
typedef struct {
  const Dump *dump; // in which its attribute groups and metadata are numbered
  const char *start, *end, *name;
} DumpEntity;

struct Dump {
  char *text;
  VEC(DumpEntity) entities; // types, globals and functions
  Map places;               // from the hash of a name to 1 + its place among them
  DumpLines groups, nodes;  // by number: what follows the "= "
};

typedef struct {
  Dump *module;
  VEC(Dump *) patches; // by the place of a function in the module; NULL for none
} Snapshot;

Dump *dump_index(char *text); // takes the text
void dump_free(Dump *dump);
bool dump_is_patch(const Dump *dump);
const DumpEntity *dump_find(const Dump *dump, const char *name); // by the token at `name`; NULL if there is none
static inline bool entity_is_definition(const DumpEntity *entity) {
  return entity && starts_with(entity->start, "define ");
}

const DumpEntity *snapshot_find(const Snapshot *snapshot, const char *name);
void snapshot_patch(Snapshot *snapshot, Dump *patch); // takes it; the module must have its function, which comes last
void snapshot_free(Snapshot *snapshot);
