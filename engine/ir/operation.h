// Types, attributes and operations: what an instruction means, apart from its operands and its place.
#pragma once

#include "engine/ir/opcodes.h"
#include "engine/support/bits.h"
#include "engine/support/pool.h"

enum { MAX_LANES = 64, FOREIGN_BITS = 64 };

typedef enum {
  TYPE_VOID,
  TYPE_LABEL,
  TYPE_INT,
  TYPE_PTR,
  TYPE_FLOAT,   // its bits can be moved about; arithmetic on it is opaque
  TYPE_PAIR,    // { iN, i1 }, as the overflow intrinsics return
  TYPE_FOREIGN, // anything else: a token that only opaque instructions look into
} TypeKind;

typedef struct {
  uint8_t kind, bits;
  uint16_t lanes; // 0 for a scalar
  Text spelling;  // of a float's element, or of a foreign type
} Type;

static inline Type type_int(unsigned bits) { return (Type){TYPE_INT, (uint8_t)bits, 0, 0}; }
static inline Type type_ptr(unsigned bits) { return (Type){TYPE_PTR, (uint8_t)bits, 0, 0}; }
static inline Type type_vector(Type element, unsigned lanes) {
  return (Type){element.kind, element.bits, (uint16_t)lanes, element.spelling};
}
static inline Type type_element(Type type) { return type_vector(type, 0); }
static inline Type type_with_bits(Type type, unsigned bits) { return type_vector(type_int(bits), type.lanes); }
static inline Type type_pair(Type type) { return (Type){TYPE_PAIR, type.bits, type.lanes, 0}; }
static inline bool type_equal(Type a, Type b) { return memcmp(&a, &b, sizeof a) == 0; }
static inline bool type_is_scalar_int(Type type) { return type.kind == TYPE_INT && !type.lanes; }
static inline unsigned type_lanes(Type type) { return type.lanes ? type.lanes : 1; }
static inline unsigned type_total_bits(Type type) { return type_lanes(type) * type.bits; }
static inline unsigned type_store_size(Type type) { return (type_total_bits(type) + 7) / 8; }

// A value is a row of cells: one for each lane, and for a pair its overflow bits after its results.
enum { MAX_CELLS = 2 * MAX_LANES };
static inline unsigned type_cells(Type type) {
  if (type.kind == TYPE_VOID || type.kind == TYPE_LABEL)
    return 0;
  return type_lanes(type) * (type.kind == TYPE_PAIR ? 2 : 1);
}
static inline unsigned type_cell_bits(Type type, unsigned cell) { return cell < type_lanes(type) ? type.bits : 1; }

enum { MAX_RANGES = 4 };

// Attributes or metadata of one value. Word lists are separated by tabs.
typedef struct {
  Bits ranges[MAX_RANGES][2]; // half-open, and may wrap
  uint64_t dereferenceable;
  Text abi;      // words that both sides must share
  Text promises; // words that are not modelled, and that are safe to drop
  uint32_t range_count, align_log2;
  uint32_t noundef, nonnull;
} Attributes;

Text attributes_intern(Pool *pool, const Attributes *attributes); // 0 when there are none
const Attributes *attributes_get(const Pool *pool, Text attributes);
// Whether they can turn a value into poison.
static inline bool attributes_restrict(const Attributes *a) { return a->range_count || a->nonnull || a->align_log2; }
// Whether they make undef and poison undefined behaviour.
static inline bool attributes_demand_defined(const Attributes *a) { return a->noundef || a->dereferenceable; }
// Whether a value that has `strong` may be given `weak` instead.
bool attributes_imply(const Pool *pool, Text strong, Text weak);

// Steps through a word list: returns the next word's length and moves past it, or returns 0 at the end.
size_t words_next(const char **list, const char **word);
bool words_contain(const char *list, const char *word, size_t length);
bool words_include(const char *list, const char *sublist);

// What an opaque instruction may do. With none of these it is a pure function of its operands.
typedef enum {
  EFFECT_TRAPS = 1 << 0,   // pure, but may be undefined behaviour
  EFFECT_ORDERED = 1 << 1, // an event: both sides must make the same ones, in order
  EFFECT_READS = 1 << 2,
  EFFECT_WRITES = 1 << 3,
  EFFECT_FREES = 1 << 4,
  EFFECT_STOPS = 1 << 5, // may never return
  EFFECT_TERMINATOR = 1 << 6,
  EFFECT_MAKES_UNDEF = 1 << 7,
  EFFECT_CALL = 1 << 8,
  EFFECT_OPEN = 1 << 9,      // calls a mere declaration: any result, with no other effect, is a real behaviour
  EFFECT_PLAIN = 1 << 10,    // and no attribute limits it: every stub is a real behaviour
  EFFECT_ACCESSES = 1 << 11, // operand 0 is an address, accessed for `size` bytes (atomicrmw, cmpxchg)
  EFFECT_UNWINDS = 1 << 12,  // and a caller then sees memory as it stands
  EFFECT_CHOOSES = 1 << 13,  // pure, but each evaluation may give another result
  EFFECT_IS_FREE = 1 << 14,  // the C library's
  EFFECTS_UNKNOWN = EFFECT_ORDERED | EFFECT_READS | EFFECT_WRITES | EFFECT_FREES | EFFECT_STOPS | EFFECT_UNWINDS,
} Effect;

typedef struct {
  uint64_t bytes; // the stride of an array index, or the offset of a field
  uint64_t is_field;
} GepStep;

// Has no padding, so operations are compared and hashed as bytes.
typedef struct {
  Bits immediate; // constant: its bits; argument, block, global, extractvalue: an index; in-register, extending load: a
                  // width
  uint64_t size;  // alloca: bytes in an element; opaque access: bytes accessed
  Type type;
  Text detail; // gep: GepStep[]; shuffle: int32_t[], -1 for poison; atomic: its ordering; opaque: its signature;
               // global: its name
  Text attributes;
  uint16_t op, flags, effects;
  uint8_t variant; // icmp: a Predicate; load: the opcode that extends it, or OP_NONE
  uint8_t align_log2;
} Operation;

_Static_assert(sizeof(Operation) == 48 && sizeof(Attributes) == 160, "padding would break comparison by bytes");

static inline Operation operation(Opcode op, Type type) { return (Operation){.op = (uint16_t)op, .type = type}; }
static inline bool operation_equal(const Operation *a, const Operation *b) { return memcmp(a, b, sizeof *a) == 0; }
static inline Type load_memory_type(const Operation *load) {
  return load->variant ? type_int((unsigned)load->immediate) : load->type;
}
static inline bool operation_is_terminator(const Operation *operation) {
  return opcode_table[operation->op].form == FORM_TERMINATOR || (operation->effects & EFFECT_TERMINATOR);
}
static inline const GepStep *gep_steps(const Pool *pool, const Operation *gep) { return pool_data(pool, gep->detail); }
static inline const int32_t *shuffle_mask(const Pool *pool, const Operation *shuffle) {
  return pool_data(pool, shuffle->detail);
}
