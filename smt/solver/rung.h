// The means by which an obligation is decided, from the cheapest to the dearest.
#pragma once

typedef enum {
  RUNG_SAME_TERMS,
  RUNG_NORMALIZER,
  RUNG_CACHE,
  RUNG_CONCRETE,
  RUNG_ABSTRACT_Z3,
  RUNG_EXACT_Z3,
  RUNG_COUNT
} Rung;

const char *rung_name(Rung rung);
