// A few runs on random inputs, which spare the solver most formulas that are satisfiable.
#pragma once

#include "smt/term/term.h"

bool formula_is_easily_true(const Terms *terms, Term formula); // on some input
