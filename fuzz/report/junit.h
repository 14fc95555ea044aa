// JUnit XML, which CI services display.
#pragma once

#include "smt/model/verdict.h"

typedef struct {
  Buffer cases;
  uint64_t tests, failures, skipped;
} JUnit;

// What is undecided is a skipped test.
void junit_add(JUnit *junit, const char *group, const char *name, Verdict verdict, double seconds, const char *text);
bool junit_write(JUnit *junit, const char *path, const char *suite, Error *error); // and frees it
