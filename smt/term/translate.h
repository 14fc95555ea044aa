// From terms to Z3's expressions. A one-bit term becomes a Boolean.
#pragma once

#include "smt/term/solver.h"

#include <z3.h>

Z3_ast translate_formula(Z3_context z3, const Terms *terms, Term formula, Query query);
Z3_ast translate_question(Z3_context z3, const Question *question); // always a bit-vector
