// The fuzzers' input format: a header, then genes of a fixed size. Every byte string decodes to a valid function.
//
// What a version-1 string means must never change, since users store corpora. That covers this file and the decoder.
// A new meaning needs a new first byte; tests/genome_test.c pins the present one.
#pragma once

#include "engine/support/random.h"
#include "engine/target/target.h"

enum { GENOME_VERSION = 1, MAX_GENES = 96 };

typedef enum {
  TRAIT_STRESS = 1 << 0,
  TRAIT_FEATURES = 1 << 1, // NEON or multiplication
  TRAIT_LOWER = 1 << 2,
  TRAIT_EXERCISE = 1 << 3, // raw actions on the transaction come first
  TRAIT_RETURNS_POINTER = 1 << 4,
} Trait;

enum { FIRST_TARGET_BY_PLACE = 128 }; // from here on, a header's `target` counts through `targets`

typedef struct {
  uint8_t version, target, traits;
  uint8_t skipped_passes; // a set of Pass
} GenomeHeader;

typedef enum {
  GENE_BINARY,
  GENE_EXTEND,
  GENE_TRUNCATE,
  GENE_COMPARE,
  GENE_SELECT,
  GENE_FREEZE,
  GENE_INTRINSIC,
  GENE_LOAD,
  GENE_STORE,
  GENE_ADDRESS,
  GENE_SELECT_ADDRESS,
  GENE_TO_INTEGER,
  GENE_TO_POINTER,
  GENE_ALLOCA,
  GENE_CALL,
  GENE_ASSUME,
  GENE_EXTRACT,
  GENE_VECTOR,
  GENE_IF,
  GENE_SWITCH,
  GENE_ELSE,
  GENE_LOOP,
  GENE_END,
  GENE_EXIT,
  GENE_KIND_COUNT
} GeneKind;

// An operand byte below REFER_CONSTANT counts back through the values of the right sort that are in scope.
enum {
  REFER_CONSTANT = 160,
  REFER_ARGUMENT = 200,
  REFER_MEMORY = 220,
  REFER_OLD_ARGUMENT = 240,
  REFER_UNDEF = 250,
  REFER_POISON = 254 // or the null pointer
};

// From this `op` on, the first arm of a GENE_IF is unreachable, and a GENE_TO_POINTER is a bitcast of a pointer.
enum { UNUSUAL_OP = 0xF4 };
// In a load's or store's flags. The patterns are long so that they are rare.
enum { ACCESS_BITS = 0x3F, ALIGNED_ACCESS = 0x01, VOLATILE_ACCESS = 0x3E, ATOMIC_ACCESS = 0x3D };

enum { SWAPS_OPERANDS = 0xE0, HAS_BRANCH_WEIGHTS = 0xC0 };           // from these `flags` on
enum { FIRST_EXPLICIT_TYPE = 128 };                                  // the `type` of i1; each later one is a bit wider
enum { ACCESS_FORMS = 16, POINTER_ACCESS = 14, VECTOR_ACCESS = 15 }; // a load's or store's `op`; others are integers
// The `op` of a GENE_BINARY. Those from BINARY_FIRST_REPEAT on repeat earlier ones, to make them more likely.
enum { BINARY_SHL = 3, BINARY_AND = 4, BINARY_FIRST_REPEAT = 9, BINARY_FIRST_DIVISION = 12, BINARY_COUNT = 16 };

// How a gene's 32 bits become a constant of any width.
typedef enum {
  STYLE_SIGNED,
  STYLE_UNSIGNED,
  STYLE_NEAR_SIGN,
  STYLE_BIT,
  STYLE_MASK,
  STYLE_HIGH_MASK,
  STYLE_HIGH_WORD,
  STYLE_BOTH_WORDS,
  STYLE_COUNT
} ConstantStyle;

typedef struct {
  uint8_t kind, op;
  uint8_t flags; // the low ones as the opcode takes them, in the order of Flag
  uint8_t type;  // below FIRST_EXPLICIT_TYPE, one of the usual widths
  uint8_t a, b, c;
  uint8_t style; // a ConstantStyle; above it, attributes for a new argument
  uint8_t constant[4];
} Gene;

uint8_t gene_type(unsigned width);

typedef struct {
  GenomeHeader header;
  Gene genes[MAX_GENES];
  uint32_t count;
} Genome;

enum { MAX_GENOME_BYTES = sizeof(GenomeHeader) + MAX_GENES * sizeof(Gene) };

void genome_read(Genome *genome, const void *data, size_t size);
size_t genome_write(const Genome *genome, void *data, size_t room); // drops the genes that do not fit

// What the function may use.
typedef struct {
  unsigned llvm_version; // that must read it; 0 for the newest
  bool runnable;         // no call, and no operation that needs a run-time library
  bool scalar;           // no vector
} Dialect;

const Target *genome_target(const Genome *genome);
Module *generated_module(Pool *pool, const Target *target);
// The function belongs to the caller, and not to the module.
Function *genome_decode(const Genome *genome, Module *module, const char *name, Dialect dialect);

typedef VEC(Genome) Genomes;
// Genomes that resemble the function, a stretch of it each.
void genome_encode(const Function *f, Genomes *genomes);

void genome_invent(Genome *genome, Random *random);
void genome_mutate(Genome *genome, Random *random);
void genome_cross(Genome *genome, const Genome *other, Random *random);
