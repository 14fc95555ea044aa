// What the engine knows about a target. Each target is one table in tables.c.
#pragma once

#include "engine/ir/ir.h"

// A set of power-of-two widths is the sum of its members: 8 | 16 | 32.
static inline bool width_in(unsigned widths, unsigned bits) { return bits_power_of_two(bits) && (widths & bits); }

typedef enum {
  SCALE_ONE = 1 << 0,
  SCALE_MINUS_ONE = 1 << 1,
  SCALE_TWO = 1 << 2,
  SCALE_FOUR_EIGHT = 1 << 3,
  SCALE_THREE_FIVE_NINE = 1 << 4,
  SCALE_ACCESS_SIZE = 1 << 5,
  SCALE_SHIFTED = 1 << 6, // plus or minus 2^k or 2^k + 1
} ScaleSet;

typedef struct {
  unsigned widths; // of the integers and pointers that it is for; 0 for every type that no earlier rule took
  int64_t min_offset, max_offset;
  int64_t max_scaled_offset; // in units of the access size
  bool offset_alone, offset_with_index;
  unsigned scales_with_base, scales_without_base;
} AddressRule;

typedef enum { GLOBALS_NEVER, GLOBALS_DSO_LOCAL, GLOBALS_ANY } GlobalRule;

typedef struct {
  unsigned needs_features;
  unsigned vector_widths, lane_widths; // lane_widths are those that may be stored misaligned
  unsigned extract_cost, fused_cost, scalar_cost, vector_cost, shift_cost, wide_mul_cost;
} StoreExtractRule;

typedef struct {
  unsigned promoted_bits;       // 0 when the target promotes nothing
  unsigned widths;              // undesirable and worth promoting in D1 to D3
  unsigned constant_mul_widths; // likewise, only for a multiplication by a constant
  unsigned load_widths;         // likewise in D4
  unsigned in_register_widths;  // from which sext_inreg is legal
  bool keeps_memory_operands;
} DagRule;

typedef struct {
  const char *name, *triple, *data_layout;
  const char *architectures; // tab-separated prefixes of the triples that mean this target
  unsigned pointer_bits, legal_widths;
  unsigned mul_needs_features;
  bool any_truncate_free;
  unsigned free_truncate[2], free_zext[2]; // from and to
  bool exts_free_by_use;
  unsigned no_bool_load_to; // widths to which there is no extending load from i1
  bool promotes_for_loads, promotes_addresses;
  GlobalRule globals;
  int64_t max_global_offset;
  AddressRule addresses[4];
  StoreExtractRule store_extract;
  DagRule dag;
  bool is_synthetic; // LLVM does not know it
  bool is_foreign;   // the engine does not: it has only a triple, and what the data layout says
  bool big_endian;
} Target;

enum { MAX_TARGETS = 16 }; // the room in arrays by target
extern const Target targets[];
extern const unsigned target_count;

static inline const Target *target_default(void) { return &targets[0]; }
const Target *target_named(const char *name);                        // or with exactly that triple
Target *target_foreign(const char *triple, const char *data_layout); // the caller frees it
const Target *target_for_triple(const char *triple);
const Target *target_for_module(const Module *module, Error *error);
bool triple_has_prefix(const char *triple, const char *prefixes); // as in `architectures`
// The names, with commas between them, and `last` between the last two.
char *target_names(bool with_synthetic, const char *last);
void target_configure(Module *module, const Target *target);

typedef struct {
  const Global *global;
  bool has_base;
  int64_t scale, offset;
} AddressShape;

typedef struct {
  Type type;
  uint64_t size;
} Access;

bool target_address_legal(const Target *target, AddressShape shape, Access access);
bool target_truncate_free(const Target *target, unsigned from, unsigned to);
bool target_zext_free(const Target *target, unsigned from, unsigned to);
bool target_ext_free(const Target *target, const Function *f, Value ext);
bool target_operation_legal(const Target *target, const Function *f, Value v);
bool target_has_extending_load(const Target *target, Opcode extension, unsigned from, unsigned to);
