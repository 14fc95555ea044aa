// From terms to Z3's expressions. A one-bit term becomes a Boolean.
#pragma once

#include "smt/solver/solver.h"

#include <z3.h>

Z3_ast translate_formula(Z3_context z3, const Terms *terms, Term formula, Query query);
Z3_ast translate_symbol(Z3_context z3, const InputSymbol *input); // always a bit-vector
Z3_ast translate_to_arithmetic(Z3_context z3, const Terms *terms, Term formula, bool *is_exact);
Z3_ast translate_over_integers(Z3_context z3, const Shape *shape);
Z3_ast translate_bit_by_bit(Z3_context z3, const Shape *shape); // it must be bitwise
