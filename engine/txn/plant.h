// Planted faults: mistakes that a person could make, each one line at its site. They measure the fuzzers.
// Only a build with WIDEN_PLANTS has them; in the installed library every PLANTED is a constant false.
#pragma once

#include <stdbool.h>

// clang-format off
#define PLANTS(X) \
  X(UNDO_USE_ORDER,      "undo-use-order",      "undoing a set operand puts the use at the head of its list") \
  X(UNDO_HIDE,           "undo-hide",           "undoing hidden operands skips the first") \
  X(UNDO_REPLACE,        "undo-replace",        "undoing replaced uses restores them in reverse order") \
  X(UNDO_TYPE,           "undo-type",           "undoing a type change leaves the wide type") \
  X(UNDO_BUILD,          "undo-build",          "undoing a built trunc leaves it in the block") \
  X(UNDO_REMOVE,         "undo-remove",         "undoing a removal puts the instruction one place too late") \
  X(UNDO_MOVE,           "undo-move",           "undoing a move does nothing within one block") \
  X(UNDO_FLAGS,          "undo-flags",          "undoing a change of flags keeps the flags that it added") \
  X(UNDO_ORIGIN,         "undo-origin",         "the origin table is not rolled back") \
  X(BEHIND_THE_BACK,     "behind-the-back",     "E5 to E10 clear the ext's nneg outside the transaction") \
  X(E1_KEEPS_KIND,       "e1-keeps-kind",       "E1 makes sext(zext x) a sext of x") \
  X(E1_KEEPS_NNEG,       "e1-keeps-nneg",       "E1 keeps the outer nneg") \
  X(E2_ANY_KIND,         "e2-any-kind",         "E2 also folds zext(sext x)") \
  X(E3_ANY_KIND,         "e3-any-kind",         "E3 ignores the kind of the inner ext") \
  X(E3_ANY_WIDTH,        "e3-any-width",        "E3 lets the trunc drop significant bits") \
  X(E4_NO_FLAG,          "e4-no-flag",          "E4 trusts the origin table alone, and E5 to E9 flag no trunc") \
  X(E5_WITHOUT_NSW,      "e5-without-nsw",      "E5 accepts nuw for nsw") \
  X(E6_WITHOUT_NUW,      "e6-without-nuw",      "E6 accepts nsw for nuw") \
  X(E9_ANY_KIND,         "e9-any-kind",         "E9 also moves a sext above lshr") \
  X(E9_ASHR,             "e9-ashr",             "E9 also moves a zext above ashr") \
  X(E10_WIDE_MASK,       "e10-wide-mask",       "E10 accepts a mask that is one bit too wide") \
  X(E10_KEEPS_NSW,       "e10-keeps-nsw",       "E10 keeps nsw under a zext") \
  X(TRUNC_WRONG_FLAG,    "trunc-wrong-flag",    "the trunc for other users gets the other kind's flag") \
  X(TRUNC_TOO_NARROW,    "trunc-too-narrow",    "a trunc to fewer than N bits is flagged too") \
  X(CONSTANT_SEXT,       "constant-sext",       "a constant operand is always sign-extended") \
  X(UNDEF_WIDENED,       "undef-widened",       "an undef operand becomes a wide undef") \
  X(ADDR_NARROW_INDEX,   "addr-narrow-index",   "address matching looks inside a narrow index") \
  X(ADDR_UNSCALED_ADDEND, "addr-unscaled-addend", "(y + C) * scale adds C to the offset unscaled") \
  X(ADDR_STEP_SIGN,      "addr-step-sign",      "induction-step reuse grows the offset") \
  X(ADDR_STRIDE_32,      "addr-stride-32",      "a stride is cut to 32 bits") \
  X(ADDR_KEEPS_INBOUNDS, "addr-keeps-inbounds", "a getelementptr without inbounds does not clear it") \
  X(ADDR_SELECT_SWAPPED, "addr-select-swapped", "the parallel select has its arms swapped") \
  X(ADDR_IGNORES_SCALE,  "addr-ignores-scale",  "modes with different scales combine") \
  X(SINK_TWO_INBOUNDS,   "sink-two-inbounds",   "both steps of a sunk address keep inbounds") \
  X(SINK_PROVENANCE,     "sink-provenance",     "an address that crossed an inttoptr is rebuilt as a getelementptr") \
  X(EXTLOAD_BEFORE_LOAD, "extload-before-load", "the ext is moved to just before its load") \
  X(MERGE_ANY_ORDER,     "merge-any-order",     "sexts are merged when neither dominates the other") \
  X(MERGE_ANY_KIND,      "merge-any-kind",      "a zext is merged with a sext") \
  X(VECTOR_FIRST_LANE,   "vector-first-lane",   "the constant goes in lane 0") \
  X(VECTOR_SDIV,         "vector-sdiv",         "a signed division by -1 is done in all lanes") \
  X(DAG_KEEPS_FLAGS,     "dag-keeps-flags",     "D1 keeps the flags") \
  X(DAG_LSHR_ANY,        "dag-lshr-any",        "D2 shifts arbitrary high bits down") \
  X(DAG_LOAD_KIND,       "dag-load-kind",       "a widened extending load forgets its kind") \
  X(TARGET_PROMOTED_BITS, "target-promoted-bits", "the x86 table promotes i16 to i16") \
  X(TARGET_POINTER_BITS, "target-pointer-bits", "the aarch64 table has 32-bit pointers")
// clang-format on

typedef enum {
  PLANT_NONE,
#define X(name, ...) PLANT_##name,
  PLANTS(X)
#undef X
      PLANT_COUNT
} Plant;

const char *plant_name(Plant plant);
const char *plant_description(Plant plant);
Plant plant_named(const char *name); // PLANT_COUNT if there is none

#ifdef WIDEN_PLANTS
#define PLANTED(holder, name) ((holder)->plant == PLANT_##name)
#else
#define PLANTED(holder, name) ((void)(holder), false)
#endif
