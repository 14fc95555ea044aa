// The search round an input on which a rewrite has fired. It is stripped for as long as it shows the same feature, and
// then varied.
#pragma once

#include "fuzz/campaign/brood.h"
#include "fuzz/campaign/family.h"

typedef enum {
  SEARCH_STRIPS,
  SEARCH_VARIES,
  SEARCH_EASES, // the input is undecided, and its variants would be too, so only a few easier ones are tried
} SearchPhase;

// What the rewrite fired under.
typedef struct {
  const Target *target;
  StringList arguments;
} Setup;

Setup setup_copy(Setup setup);
bool arguments_equal(const StringList *first, const StringList *second);

typedef struct {
  Family *family;
  char *text;
  uint64_t feature;
  SearchPhase phase;
  const Sketch *smallest; // of the brood in hand
  Setup setup;
} Search;

typedef struct {
  VEC(Search) waiting, active; // the newest goes first
  Map outlines;                // how often each was varied
} Searches;

void searches_add(Searches *searches, Search search, Setup setup); // takes its text
// Adds the next inputs of the newest search, and of those with its family and setup, until the brood is full.
void searches_fill(Searches *searches, Brood *brood, Random *random, unsigned version);
void searches_note(Searches *searches, const Candidate *proved, const Features *features);
bool searches_are_served(const Searches *searches); // each has a smaller input, and the rest of the brood are larger
void searches_advance(Searches *searches);          // once the brood has been judged, and before it is freed
void searches_free(Searches *searches);
