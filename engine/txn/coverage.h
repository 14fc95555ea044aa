// The engine's rules and decision points. Each is counted when it is reached, and labels the edits made under it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Rules come first, and decision points from A1 on.
// clang-format off
#define COVERAGE_POINTS(X) \
  X(E1, "ext(zext x) becomes one zext") \
  X(E2, "sext(sext x) becomes one sext") \
  X(E3, "ext(trunc(ext x)) skips the trunc") \
  X(E4, "ext(trunc y) skips the trunc of a widened y") \
  X(E5, "sext moves above add, sub, mul or shl with nsw") \
  X(E6, "zext moves above add, sub, mul or shl with nuw") \
  X(E7, "ext moves above and, or") \
  X(E8, "ext moves above xor with a constant") \
  X(E9, "zext moves above lshr") \
  X(E10, "ext moves above a masked shl") \
  X(D1, "an undesirable binary operation is widened") \
  X(D2, "an undesirable shift is widened") \
  X(D3, "an undesirable ext is rebuilt") \
  X(D4, "an undesirable load is widened") \
  X(SELECT, "an extending load or an assertion is formed for the DAG stage") \
  X(LOWER, "a DAG opcode becomes ordinary IR") \
  X(VECTOR, "a chain between an extract and a store becomes vector code") \
  X(MOVE, "an ext moves to its load") \
  X(MERGE, "a sext replaces one that it dominates") \
  X(SINK, "an address is rebuilt beside its access") \
  X(COMBINE, "differing modes share a select or a phi") \
  X(ADDEND, "a scaled index gives its constant to the offset") \
  X(STEP, "an induction step stands in for its phi") \
  X(A1, "rollback: an add does not match in its first order") \
  X(A2, "rollback: an add does not match in either order") \
  X(A3, "rollback: a promotion in an address does not match or pay") \
  X(A4, "rollback: a value is not folded, or fits no slot") \
  X(A5, "rollback: a trial match ends") \
  X(A6, "commit: the address modes combine") \
  X(A7, "rollback: the address modes do not combine") \
  X(L1, "rollback: a step towards a load costs too much") \
  X(L2, "an ext of a shared load is dropped") \
  X(L3, "rollback: a step leaves no ext") \
  X(L4, "commit: an extending load is formed") \
  X(L5, "rollback: no extending load, and no address type promotion") \
  X(T1, "commit: address type promotion") \
  X(T2, "commit: an ext that waited on the same head")
// clang-format on

typedef enum {
#define X(name, description) COVER_##name,
  COVERAGE_POINTS(X)
#undef X
      COVERAGE_POINT_COUNT,
  COVER_NONE = COVERAGE_POINT_COUNT,
  COVER_RULE_COUNT = COVER_A1, // the points before this one are rules, which can be part of a commit
} CoveragePoint;

typedef uint64_t CoverageSet;
static inline bool coverage_point_commits(CoveragePoint point) {
  return point < COVER_RULE_COUNT || point == COVER_A6 || point == COVER_L4 || point == COVER_T1 || point == COVER_T2;
}
static inline CoverageSet coverage_bit(CoveragePoint point) {
  return point == COVER_NONE ? 0 : (CoverageSet)1 << point;
}

const char *coverage_point_name(CoveragePoint point);
const char *coverage_point_description(CoveragePoint point);
CoveragePoint coverage_point_named(const char *name); // in either case; COVER_NONE if there is none
