#include "smt/lockstep/simulation.h"
void cite_invariants(Simulation *s) { (void)s; }
