// Z3, which only this folder includes.
#pragma once

#include "smt/solver/lemma.h"

typedef enum { SOLVER_UNSAT, SOLVER_SAT, SOLVER_UNKNOWN } SolverAnswer;

typedef struct {
  uint64_t budget;          // in Z3's units of work
  bool abstract_arithmetic; // leaves multiplication and division uninterpreted: only SOLVER_UNSAT then means anything
  bool all_source_choices;  // the formula must hold for every value of each SYMBOL_SOURCE_CHOICE symbol
  bool is_portable;         // uses nothing that only Z3 has
  bool retry_fresh;         // before giving up, try again in a new context
} Query;

typedef struct Solver Solver;

Solver *solver_new(void);
void solver_free(Solver *solver);

// For a caller that would rather lose a hard proof than wait for it. With no `work`, nothing is limited.
typedef struct {
  uint64_t work, arithmetic_work; // of any one query, on bit-vectors or on integers
  uint64_t undecided;             // after so many such queries on bit-vectors, Z3 is asked nothing more
} SolverLimit;

void solver_set_limit(Solver *solver, SolverLimit limit);
SolverAnswer solver_check(Solver *solver, const Terms *terms, Term formula, Query query);
// As arithmetic on integers. There is no model afterwards.
SolverAnswer solver_check_arithmetic(Solver *solver, const Terms *terms, Term formula, uint64_t budget);
uint64_t solver_work(const Solver *solver); // so far, in Z3's units, with an allowance for setting up
Oracle solver_model(Solver *solver);        // of the last check that was SOLVER_SAT, until the next check
void solver_print(Solver *solver, Buffer *out, const Terms *terms, Term formula, Query query); // as an SMT-LIB script
bool solver_simplifies_to_false(Solver *solver, const Terms *terms, Term formula);             // by Z3's rewriter alone
// Checks an SMT-LIB script in a context of its own. A model's values of the integers `wanted` go to `values`.
SolverAnswer solver_check_script(Solver *solver, const char *script, uint64_t budget, const StringList *wanted,
                                 uint64_t *values);
const char *solver_version(void);

typedef enum { THEORY_INTEGERS, THEORY_BITS } Theory;

bool shape_is_bitwise(const Shape *shape);
bool solver_proves_shape(Solver *solver, const Shape *shape, Theory theory, uint64_t budget);
void solver_print_shape(Solver *solver, Buffer *out, const Shape *shape, Theory theory);
