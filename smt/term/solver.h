// Z3. Only solver.c and translate.c include its header.
#pragma once

#include "smt/term/term.h"

typedef enum { SOLVER_UNSAT, SOLVER_SAT, SOLVER_UNKNOWN } SolverAnswer;

typedef struct {
  uint64_t budget;          // in Z3's units of work
  bool abstract_arithmetic; // leaves multiplication and division uninterpreted: only SOLVER_UNSAT then means anything
  bool all_source_choices;  // the formula must hold for every value of each ASK_SOURCE_CHOICE symbol
  bool retry_fresh;         // before giving up, try again in a new context
} Query;

typedef struct Solver Solver;

Solver *solver_new(void);
void solver_free(Solver *solver);
SolverAnswer solver_check(Solver *solver, const Terms *terms, Term formula, Query query);
uint64_t solver_work(const Solver *solver); // so far, in Z3's units, with an allowance for setting up
Oracle solver_model(Solver *solver);        // of the last check that was SOLVER_SAT, until the next check
void solver_print(Solver *solver, Buffer *out, const Terms *terms, Term formula, Query query); // as an SMT-LIB script
const char *solver_version(void);
