// Why something failed, as far as that can be told.
#pragma once

#include "smt/check/validator.h"

typedef enum {
  CAUSE_NONE,
  CAUSE_BREAKDOWN, // a crash, a hang or invalid IR, by its signature
  CAUSE_ROLLBACK,  // what a rollback does not restore
  CAUSE_RULES,     // wrong code, by the engine's rules in the commit
  CAUSE_CULPRIT,   // wrong code, by the one flag, constant or branch that makes it wrong
  CAUSE_REWRITE,   // wrong code, by the instructions that were rewritten; reduction may shed some
  CAUSE_OPCODES,   // wrong machine code, by the opcodes of its function
  CAUSE_CHECKER,   // a fault of widen's own checker, whatever the subject
} CauseKind;

// A name that failures with one fault share. The text is stored, and hashed into a finding's id, so it must not change.
typedef struct {
  CauseKind kind;
  char *text; // owned
} Cause;

// What else the function holds does not change it.
static inline bool cause_is_exact(Cause cause) { return cause.kind == CAUSE_CULPRIT; }
// Another failure with this cause, even before it is reduced, shows nothing new.
static inline bool cause_is_conclusive(Cause cause) {
  return cause.kind == CAUSE_BREAKDOWN || cause.kind == CAUSE_CULPRIT || cause.kind == CAUSE_OPCODES ||
         cause.kind == CAUSE_CHECKER;
}
static inline Cause cause_copy(Cause cause) { return (Cause){cause.kind, copy_string(cause.text)}; }
static inline void cause_free(Cause *cause) {
  free(cause->text);
  *cause = (Cause){0};
}

// Of an outcome whose reason is REASON_CHECKER. It does not name the subject, which is not at fault.
static inline Cause cause_in_checker(void) {
  return (Cause){CAUSE_CHECKER, copy_string("widen's checker: Z3 refutes a step of its own proof")};
}

// Adds a phrase for why the target does not refine the source: what became what, and why that is wrong.
CauseKind explain_pair(Buffer *out, const Function *source, const Function *target);
// What a crash or a verifier message says, without what differs from one input to the next.
char *breakdown_signature(Reason reason, const char *errors);
