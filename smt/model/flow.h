// Which pointers are based on which, from the text of a function alone. What is said here holds on every run.
#pragma once

#include "smt/model/effects.h"

// All that a function may do with one pointer and with those that are based on it.
typedef struct {
  Map derived; // the values that may be based on it, but for those that come back after it has escaped
  Captures captures;
  unsigned access_kinds;
} Flow;

Flow flow_of(const Function *f, Value root);
// Whether a callee, a load or an integer may come by it unseen.
static inline bool flow_escapes(const Flow *flow) { return flow->captures.other & CAPTURES_PROVENANCE; }
// Whether the event can come by no pointer of the flow through which it may access memory in those ways.
bool flow_is_out_of_reach(const Function *f, const Flow *flow, Value event, unsigned access_kinds);
static inline void flow_free(Flow *flow) { map_free(&flow->derived); }

// The values that a pointer may be made from by steps, phis, selects and local variables. The caller frees the list.
IdList pointer_roots(const Function *f, Value pointer);
Value pointer_only_root(const Function *f, Value pointer); // or 0
// An argument, an alloca, a global or null: it cannot be a pointer that has escaped and come back.
bool root_is_identified(const Function *f, Value root);
bool pointer_may_be_based_on(const Function *f, Value pointer, const Flow *flow);
