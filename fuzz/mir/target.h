// What is known of a target: its registers, its calling convention and its opcodes.
#pragma once

#include "fuzz/mir/lift.h"

enum { WORD_BITS = 64, MAX_UNITS = 9 };

typedef struct Lifter Lifter;
typedef struct MirOpcode MirOpcode;
typedef struct Content Content;

// A signature has a letter for each explicit operand.
//   d  a result                           r  a register of the operation's width
//   o  a result that is a truth value     n  a narrower register, and w a wider one
//   t  a truth value                      a  a register of any width, such as an amount
//   p  a pointer                          m  an address, which is as many operands as the table says
//   c  a condition                        b  a block
//   s  a symbol                           *  any further operands, which the row's function checks
//   i  an immediate of the usual size     j  one of 8 bits, and q one of any size
//   h  an unsigned one for a shift        u  a larger unsigned one
typedef struct {
  const char *suffix, *signature;
  unsigned widths;      // their sum, since they are powers of two
  unsigned source_bits; // of the `n` or `m` operand, if that is narrower
} MirForm;

typedef enum {
  ROW_SETS_FLAGS = 1 << 0, // those that its function leaves alone become arbitrary
  ROW_READS_FLAGS = 1 << 1,
  ROW_ON_WORDS = 1 << 2, // works on the low 32 bits, and sign-extends its result
} RowTrait;

// With `forms`, it stands for an opcode of each form and width, such as ADD32rr for ADD.
typedef struct {
  const char *name, *signature;
  void (*lift)(Lifter *l);
  Opcode op;
  unsigned detail; // as its function says
  unsigned traits;
  const MirForm *forms; // ends in an empty one
} MirRow;

typedef struct {
  const MirRow *rows;
  size_t count;
  unsigned bits; // of each operation that has no form; 0 if that is its result's
  unsigned immediate_bits, unsigned_bits, address_operands;
  Content (*address)(Lifter *l, const MirOperand *operands);
} MirTable;

struct MirOpcode {
  char *name;
  const char *signature;
  const MirRow *row;
  const MirTable *table;
  unsigned bits, source_bits;
};

typedef VEC(MirOpcode) MirOpcodes;

extern const MirTable common_table, generic_table, aarch64_table, riscv_generic_table, riscv_table, x86_table;

// How an argument of two words is passed.
typedef enum {
  PAIR_IN_EVEN_REGISTERS, // or else on the stack, with all later arguments
  PAIR_MAY_BE_SPLIT,      // between the last register and the stack
  PAIR_AS_TWO_WORDS,      // but for an i128, which is never split
} PairRule;

typedef struct {
  const char *name;
  unsigned low, bits;
} NamedBits;

struct MirTarget {
  const char *name, *architectures;
  const MirTable *tables[MIR_STAGE_COUNT][3];
  // The names of each register's 64, 32, 16 and 8 low bits, and of its second byte. The arguments' come first.
  const char *units[MAX_UNITS][5];
  const char *zero_registers[2];
  NamedBits classes[5]; // each stands for those too whose names go on after a _
  NamedBits sub_registers[5];
  unsigned argument_units, result_units[2];
  unsigned extended_bits; // to which signext and zeroext reach, if the value is no wider
  PairRule pairs;
  unsigned pairs_on_stack_since; // the release of LLVM from which that rule is known to hold beyond the registers
  bool extends_bool;             // to 8 bits, even with no attribute
  bool has_short_results;        // an i1, i8 or i16 is extended only to whole bytes
  bool has_short_stack_arguments;
};

// opcode_index.c. The table of a target and a stage, with each form spelled out. It is made once.
const MirOpcodes *mir_opcodes(const MirTarget *target, MirStage stage);
const MirOpcode *mir_opcode_named(const MirTarget *target, MirStage stage, const char *name); // or NULL

// abi.c
typedef struct {
  unsigned unit; // MAX_UNITS for a register that is always zero
  unsigned low, bits;
} PhysicalRegister;

extern const MirTarget mir_targets[3];
bool find_physical_register(const MirTarget *target, const char *name, PhysicalRegister *found);
const NamedBits *find_named_bits(const NamedBits *list, const char *name); // or NULL

typedef enum { AS_ARGUMENT, AS_STACK_ARGUMENT, AS_RESULT } Passing;

// What the bits above a value are promised to be. Those from `bits` on are arbitrary.
typedef struct {
  Opcode extension;
  unsigned bits;
} Promise;

Promise abi_promise(const MirTarget *target, const Function *f, Type type, Text attributes, Passing passing);

typedef struct {
  unsigned units, stack_words; // that are used up
} ArgumentPlaces;

typedef struct {
  bool is_on_stack;
  unsigned index; // a unit, or a word of the stack
} ArgumentPlace;

// Places the next argument's one or two words, low word first, and returns how many it has.
unsigned abi_place(const MirTarget *target, ArgumentPlaces *used, unsigned bits, ArgumentPlace places[2]);
