// Types. A value is a row of scalars: one for each lane of each field.
#pragma once

#include "engine/support/pool.h"

enum { MAX_LANES = 128, MAX_SCALARS = MAX_LANES, FOREIGN_BITS = 64 };

typedef enum {
  TYPE_VOID,
  TYPE_LABEL,
  TYPE_INT,
  TYPE_PTR,
  TYPE_FLOAT,
  TYPE_AGGREGATE, // a struct or an array, whose fields are all the members that are not aggregates themselves
  TYPE_FOREIGN,   // anything else: a token that only opaque instructions look into
} TypeKind;

typedef struct {
  uint8_t kind;
  uint8_t bits;   // of an aggregate: how many scalars it has
  uint16_t lanes; // 0 unless it is a vector
  // Of a float, a foreign type, or a pointer outside address space 0. An aggregate's names its fields too.
  Text spelling;
} Type;

static inline Type type_int(unsigned bits) { return (Type){TYPE_INT, (uint8_t)bits, 0, 0}; }
static inline Type type_ptr(unsigned bits) { return (Type){TYPE_PTR, (uint8_t)bits, 0, 0}; }
static inline Type type_vector(Type element, unsigned lanes) {
  return (Type){element.kind, element.bits, (uint16_t)lanes, element.spelling};
}
static inline Type type_element(Type type) { return type_vector(type, 0); }
static inline Type type_with_bits(Type type, unsigned bits) { return type_vector(type_int(bits), type.lanes); }
static inline bool type_equal(Type a, Type b) { return memcmp(&a, &b, sizeof a) == 0; }
static inline bool type_is_scalar_int(Type type) { return type.kind == TYPE_INT && !type.lanes; }
static inline bool type_is_scalar_pointer(Type type) { return type.kind == TYPE_PTR && !type.lanes; }
static inline bool type_is_default_pointer(Type type) { return type_is_scalar_pointer(type) && !type.spelling; }
static inline unsigned type_lanes(Type type) { return type.lanes ? type.lanes : 1; }

// Not of an aggregate.
static inline unsigned type_total_bits(Type type) { return type_lanes(type) * type.bits; }
static inline unsigned type_store_size(Type type) { return (type_total_bits(type) + 7) / 8; }

static inline unsigned type_scalars(Type type) {
  if (type.kind == TYPE_VOID || type.kind == TYPE_LABEL)
    return 0;
  return type.kind == TYPE_AGGREGATE ? type.bits : type_lanes(type);
}

Type type_aggregate(Pool *pool, Text spelling, const Type *fields, unsigned count); // of at most MAX_SCALARS
Type type_overflow_pair(Pool *pool, Type result);                                   // { iN, i1 }
bool type_is_overflow_pair(Pool *pool, Type type);
// Any other type is its own only field.
unsigned type_field_count(const Pool *pool, Type type);
Type type_field(const Pool *pool, Type type, unsigned field);
Type aggregate_scalar(const Pool *pool, Type aggregate, unsigned scalar);
static inline Type type_scalar(const Pool *pool, Type type, unsigned scalar) {
  return type.kind == TYPE_AGGREGATE ? aggregate_scalar(pool, type, scalar) : type_element(type);
}
// Of a scalable vector of integers or plain pointers. Any other type is its own.
Type type_generic_lane(const Pool *pool, Type type, unsigned pointer_bits);
bool type_is_ieee(const Pool *pool, Type type); // its lanes are half, float or double
bool type_may_hold_pointer(const Pool *pool, Type type);
const char *type_spelling(const Pool *pool, Type type);
