#include "engine/ir/type.h"

#include "engine/support/bits.h"
#include "engine/support/buffer.h"

// What an aggregate's spelling holds, as far as it has fields.
typedef struct {
  Text spelling;
  uint32_t count;
  Type fields[MAX_SCALARS];
} Aggregate;

Type type_aggregate(Pool *pool, Text spelling, const Type *fields, unsigned count) {
  Aggregate aggregate = {.spelling = spelling, .count = count};
  unsigned scalars = 0;
  for (unsigned i = 0; i < count; i++) {
    aggregate.fields[i] = fields[i];
    scalars += type_lanes(fields[i]);
  }
  return (Type){TYPE_AGGREGATE, (uint8_t)scalars, 0,
                pool_intern(pool, &aggregate, offsetof(Aggregate, fields) + count * sizeof *fields)};
}

Type type_overflow_pair(Pool *pool, Type result) {
  char *spelling = result.lanes ? format_string("{ <%u x i%u>, <%u x i1> }", result.lanes, result.bits, result.lanes)
                                : format_string("{ i%u, i1 }", result.bits);
  Type pair = type_aggregate(pool, pool_string(pool, spelling), (Type[]){result, type_with_bits(result, 1)}, 2);
  free(spelling);
  return pair;
}

bool type_is_overflow_pair(Pool *pool, Type type) {
  return type.kind == TYPE_AGGREGATE && type_equal(type, type_overflow_pair(pool, type_field(pool, type, 0)));
}

static const Aggregate *aggregate_of(const Pool *pool, Type type) { return pool_data(pool, type.spelling); }

unsigned type_field_count(const Pool *pool, Type type) {
  return type.kind == TYPE_AGGREGATE ? aggregate_of(pool, type)->count : 1;
}

Type type_field(const Pool *pool, Type type, unsigned field) {
  return type.kind == TYPE_AGGREGATE ? aggregate_of(pool, type)->fields[field] : type;
}

Type aggregate_scalar(const Pool *pool, Type aggregate, unsigned scalar) {
  const Type *field = aggregate_of(pool, aggregate)->fields;
  while (scalar >= type_lanes(*field))
    scalar -= type_lanes(*field++);
  return type_element(*field);
}

bool type_is_ieee(const Pool *pool, Type type) {
  return type.kind == TYPE_FLOAT && type.bits <= 64 && strcmp(type_spelling(pool, type), "bfloat") != 0;
}

bool type_may_hold_pointer(const Pool *pool, Type type) {
  for (unsigned i = 0; i < type_field_count(pool, type); i++)
    if (type_field(pool, type, i).kind == TYPE_PTR)
      return true;
  return type.kind == TYPE_FOREIGN;
}

const char *type_spelling(const Pool *pool, Type type) {
  return pool_get(pool, type.kind == TYPE_AGGREGATE ? aggregate_of(pool, type)->spelling : type.spelling);
}

Type type_generic_lane(const Pool *pool, Type type, unsigned pointer_bits) {
  const char *spelling = type.kind == TYPE_FOREIGN ? type_spelling(pool, type) : "";
  if (!starts_with(spelling, "<vscale x "))
    return type;
  const char *element = strstr(spelling + strlen("<vscale x "), " x ") + strlen(" x ");
  unsigned long bits = *element == 'i' ? strtoul(element + 1, NULL, 10) : 0;
  if (strcmp(element, "ptr>") == 0)
    return type_ptr(pointer_bits);
  return bits && bits <= MAX_BITS ? type_int((unsigned)bits) : type;
}
