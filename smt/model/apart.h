// Which accesses of a function cannot meet, from its text alone. Each answer holds on every defined run that makes
// both.
#pragma once

#include "smt/model/flow.h"

typedef struct {
  const Function *f;
  Map roots, flow_places, answers;
  VEC(Flow) flows;
} Apartness;

// Whether `other`, an access or an event, leaves the bytes of a plain load or store alone in those ways. One of the two
// must write. Scopes count only if `in_one_scope`, which says that none has been declared between them.
bool is_apart(Apartness *a, Value access, Value other, unsigned access_kinds, bool in_one_scope);
Value access_root(Apartness *a, Value access);      // the one value that its address is made from, or 0
bool is_private_access(Apartness *a, Value access); // of an alloca that no callee or other thread can come by
void apartness_free(Apartness *a);
