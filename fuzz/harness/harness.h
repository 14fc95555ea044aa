// The fuzz targets: what is done with one generated function.
#pragma once

#include "fuzz/generate/genome.h"
#include "fuzz/subject/subject.h"

typedef enum {
  HARNESS_ENGINE,      // every commit and rollback of the engine
  HARNESS_TRANSACTION, // random actions on the raw transaction
  HARNESS_SEMANTICS,   // the interpreter against the encoding
  HARNESS_PARANOID,    // the fast verdict against Z3's on the whole function
  HARNESS_ROUNDTRIP,   // printing and reading back
  HARNESS_COUNT
} HarnessKind;

const char *harness_name(HarnessKind kind);
HarnessKind harness_named(const char *name); // HARNESS_COUNT if there is none

enum {
  SECOND_OPINION_EVERY = 20000,
  FUZZ_BUDGET = 150000,
  SOLVER_RATION = 150,
  FUZZ_ITERATIONS = 3,
  MAX_PATH_BYTES = 4096
};

// Plain data, so that a campaign can hand it to another program.
typedef struct {
  HarnessKind kind;
  int target;      // a place in `targets`, or -1 for each input's own
  unsigned passes; // 0 for each input's own
  bool stress, lower, exercise, paranoid;
  Plant plant;
  Mark focus;
  uint64_t budget;
  char cache[MAX_PATH_BYTES];
} HarnessSettings;

typedef struct {
  HarnessSettings settings;
  Checker *checker, *second_opinion;
  Subject subject;
} Harness;

static inline bool harness_is_rationed(const HarnessSettings *settings) {
  return !settings->budget && !settings->paranoid && settings->kind != HARNESS_PARANOID;
}

void harness_open(Harness *harness, const HarnessSettings *settings, bool terse);
void harness_close(Harness *harness);
// Sets the subject up as the input's header asks, and returns its target.
const Target *harness_configure(Harness *harness, const Genome *genome);
typedef Result (*HarnessCheck)(Harness *harness, const Function *f);
HarnessCheck harness_check(HarnessKind kind);

Result check_engine(Harness *harness, const Function *f);
Result check_semantics(Harness *harness, const Function *f);
Result check_paranoid(Harness *harness, const Function *f);
Result check_roundtrip(Harness *harness, const Function *f);
// Fails, saying how, if the interpreter and the encoding differ on the scenario. `compared` says whether the run could
// tell.
bool semantics_agree(Terms *terms, World *world, Scenario *scenarios, uint32_t count, uint32_t *compared, Error *error);
