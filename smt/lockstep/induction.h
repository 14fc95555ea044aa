// A cut at a loop whose trips are counted. Internal to this folder.
#pragma once

#include "smt/lockstep/recurrence.h"
#include "smt/lockstep/simulation.h"

enum { COUNT_BITS = 64 };

typedef struct {
  Recurrence recurrence;
  Expr start, step; // for one trip of the count; the step is an integer
  Expr own_step;    // for one trip of its own side
  SignedBits slope; // the step, if it is constant; otherwise 0
} Induction;

typedef struct {
  Simulation *s;
  Path *path;
  Side owner;       // whose loop it is
  Value headers[2]; // by side; 0 where a side is in none
  bool has_come_back;
  Expr count;
  VEC(Induction) inductions[2];
} Trip;

typedef enum { AT_START, ONE_LAP_AGO, AT_PRESENT } Moment;

// What a value of the loop is at that moment, or 0 if that takes more than its inductions.
Expr value_at(const Trip *trip, Side side, Value v, Moment moment, bool with_flags);
uint32_t trip_name(const Trip *trip);
void guess_invariants(const Trip *trip);
