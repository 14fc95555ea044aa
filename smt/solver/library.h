// The lemmas that Z3 has proved. Each step of a derivation is tried as a few lemmas, the most general first, since
// few general ones recur.
#pragma once

#include "smt/solver/cache.h"
#include "smt/solver/certificate.h"
#include "smt/solver/solver.h"

// From best to worst.
typedef enum { Z3_CONFIRMS, Z3_CANNOT_TELL, Z3_DISAGREES } Confirmation;

typedef struct {
  Solver *solver; // its own, so that a verdict does not depend on whether it is confirmed
  uint64_t budget;
  Cache cache;
  Certificate certificate;
  Map scripts; // from a key, interned beside the certificate's scripts, to its script
  Lemma lemma;
  Shape shape;
  Terms scratch;
} Library;

void library_init(Library *library, uint64_t budget, const char *cache_folder, const char *certificate_folder);
void library_free(Library *library);
// Z3_DISAGREES only if the step is false of its own terms, whole.
Confirmation library_confirm(Library *library, const Terms *terms, const Derivation *log, const ProofStep *step);
void library_cite_obligation(Library *library, const Terms *terms, Term violation,
                             Query query); // if there is a certificate
