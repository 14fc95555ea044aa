// Attributes and operations: what an instruction means, apart from its operands and its place.
#pragma once

#include "engine/ir/attribute_table.h"
#include "engine/ir/opcodes.h"
#include "engine/ir/type.h"
#include "engine/support/ieee.h"

enum { MAX_RANGES = 4 };

// Attributes or metadata of one value. Word lists are separated by tabs.
typedef struct {
  Bits ranges[MAX_RANGES][2]; // half-open, and may wrap
  uint64_t dereferenceable;
  Text abi;        // words that both sides must share
  Text unmodelled; // words that the target may drop
  uint32_t traits; // of the words of both lists; set when it is interned
  uint32_t range_count, align_log2;
  uint16_t nofpclass; // FloatClasses
  uint8_t noundef, nonnull;
} Attributes;

Text attributes_intern(Pool *pool, const Attributes *attributes); // 0 when there are none
const Attributes *attributes_get(const Pool *pool, Text attributes);
// Whether they can turn a value into poison.
static inline bool attributes_restrict(const Attributes *a) {
  return a->range_count || a->nonnull || a->nofpclass || a->align_log2 || (a->traits & MAKES_POISON);
}
// Whether they make undef and poison undefined behaviour.
static inline bool attributes_require_defined(const Attributes *a) {
  return a->noundef || a->dereferenceable || (a->traits & IMPLIES_NOUNDEF);
}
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
  EFFECT_EXACT = 1 << 14,    // something unclassified governs it, so its operands may not even be refined
  EFFECT_AS_DECLARED =
      1 << 15, // a call that does no more than its attributes allow, as one that is volatile or has a bundle may
  EFFECTS_UNKNOWN = EFFECT_ORDERED | EFFECT_READS | EFFECT_WRITES | EFFECT_FREES | EFFECT_STOPS | EFFECT_UNWINDS,
} Effect;

// The opaque calls that the checker knows something about.
typedef enum {
  CALL_OTHER,
  CALL_FREE,
  CALL_MEMSET,
  CALL_MEMCPY,
  CALL_MEMMOVE,
  CALL_MASKED_LOAD,  // or gather
  CALL_MASKED_STORE, // or scatter
  CALL_LIFETIME_START,
  CALL_LIFETIME_END,
  CALL_ASSUME, // with bundles, which are attributes of its operands
  CALL_SCOPE_DECLARATION,
  CALL_IDENTITY,  // returns its argument
  CALL_OPERATION, // of the C library, whose opcode is the operation's `immediate`
  CALL_SCAN,      // of the C library, over `size` bytes at most; `immediate` is a Scan
  CALL_MALLOC,    // or operator new, of a constant `size`
  CALL_CALLOC,
  CALL_DELETE,
  CALL_GUARD,
  CALL_STACK, // saves or restores the stack pointer
  CALL_RELOCATE,
  CALL_STATEPOINT, // whose live pointers begin at operand `immediate`
  // These are no calls, but instructions on scalable vectors.
  SCALABLE_GEP, // `immediate` is the Operation on one lane, in the pool
  SCALABLE_INSERT,
  SCALABLE_SPLAT,
} KnownCall;

typedef enum { SCAN_MEMCHR, SCAN_MEMRCHR, SCAN_STRNLEN, SCAN_MEMCMP, SCAN_STRNCMP } Scan;

typedef struct {
  uint64_t bytes; // the stride of an array index, or the offset of a field
  uint64_t is_field;
} GepStep;

// Has no padding, so operations are compared and hashed as bytes.
typedef struct {
  // constant: its bits; argument, block, global: an index; extractvalue, insertvalue: the member's first scalar;
  // in-register, extending load: a width; is.fpclass: FloatClasses; gep: the index width, if that is less than the
  // pointer's
  Bits immediate;
  uint64_t size; // alloca: bytes in an element; opaque access, access of an aggregate: bytes accessed
  Type type;
  // gep: GepStep[]; shuffle: int32_t[], -1 for poison; atomic: its ordering; access of an aggregate: uint64_t[], the
  // offset of each field; opaque: its signature; global: its name
  Text detail;
  Text attributes;
  uint16_t op, flags, effects;
  uint8_t variant; // icmp: a Predicate; fcmp: FloatOrders; load: the opcode that extends it, or OP_NONE; opaque: a
                   // KnownCall
  uint8_t align_log2;
} Operation;

_Static_assert(sizeof(Operation) == 48 && sizeof(Attributes) == 160, "padding would break comparison by bytes");

static inline Operation operation_of(Opcode op, Type type) { return (Operation){.op = (uint16_t)op, .type = type}; }
static inline bool operation_equal(const Operation *a, const Operation *b) { return memcmp(a, b, sizeof *a) == 0; }
static inline bool operation_calls(const Operation *operation, KnownCall call) {
  return operation->op == OP_OPAQUE && operation->variant == call;
}
// It is no event, but loads and stores, wherever memory is modelled.
static inline bool operation_is_memory_intrinsic(const Operation *operation) {
  return operation->op == OP_OPAQUE && operation->variant >= CALL_MEMSET && operation->variant <= CALL_MASKED_STORE;
}
static inline bool operation_is_assumption(const Operation *operation) {
  return operation->op == OP_ASSUME || operation_calls(operation, CALL_ASSUME);
}
bool looks_at_frame(const char *form); // an instruction of that text depends on the frame of its function
// By unwinding, or as longjmp does. A caller then sees memory as it stands.
static inline bool effects_may_leave(unsigned effects) {
  return (effects & EFFECT_UNWINDS) || ((effects & EFFECT_STOPS) && (effects & EFFECT_WRITES));
}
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
static inline unsigned flags_forbidden_classes(unsigned flags) {
  return (flags & FLAG_NNAN ? CLASS_NAN : 0U) | (flags & FLAG_NINF ? CLASS_INFINITY : 0U);
}
static inline unsigned gep_index_bits(const Operation *gep) {
  return gep->immediate ? (unsigned)gep->immediate : gep->type.bits;
}
// Of a load or a store of this type.
static inline uint64_t access_size(const Operation *access, Type type) {
  return type.kind == TYPE_AGGREGATE ? access->size : type_store_size(type);
}
static inline uint64_t access_field_offset(const Pool *pool, const Operation *access, Type type, unsigned field) {
  return type.kind == TYPE_AGGREGATE ? ((const uint64_t *)pool_data(pool, access->detail))[field] : 0;
}
