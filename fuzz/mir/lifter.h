// The state of lifting one function, and what the rows of the tables use. Internal to this folder.
#pragma once

#include "fuzz/mir/build.h"
#include "fuzz/mir/target.h"

typedef enum {
  HOLDS_NOTHING,
  HOLDS_VALUE,
  HOLDS_UNDEFINED,     // other bits at each use
  HOLDS_STACK_ADDRESS, // `offset` bytes into the arguments that the caller left on the stack
  HOLDS_POOL_ADDRESS,  // `offset` bytes into the constant that is `symbol`
  HOLDS_GOT_ADDRESS,   // of the entry for `symbol`
  HOLDS_HIGH_PART,     // of the address of `symbol`
} Holding;

// What is in a register. An address that is not a value can only be loaded from.
struct Content {
  Holding holding;
  Type type;
  Value value;
  Value upper; // the 32 bits above an x86 register of 32; 0 if they are arbitrary
  Value block; // that defines a virtual register
  const MirOperand *symbol;
  int64_t offset;
};

// x86's EFLAGS. A flag that is 0 here is arbitrary.
typedef struct {
  Value left, right; // if set, the flags are those of comparing them
  Value result;      // gives ZF, SF and PF
  Value carry, overflow;
  Value zero; // where it does not follow from a result
} StatusFlags;

typedef struct {
  Value units[MAX_UNITS]; // the low bits of each, above which it is arbitrary
  StatusFlags status;
} PhysicalState;

typedef struct {
  Value head;          // 0 until a branch leads to it
  PhysicalState state; // at its end
  bool is_lifted;
} BlockState;

typedef struct {
  uint32_t from, to; // places among the machine function's blocks
  Value source;      // the block of IR whose terminator it is
} Edge;

// What a memory operand says of the IR access that a load or a store is a part of. Only a hint.
typedef struct {
  Value access;
  const char *pointer;
  int64_t offset;
  bool is_selected; // so its address was computed as an integer
} AccessHint;

typedef VEC(AccessHint) AccessHints;

enum { MAX_OUTPUTS = 2, MAX_INPUTS = 5 };

struct Lifter {
  LiftRequest request;
  Lifted *lifted;
  IrBuilder b;
  Error *error;
  bool has_failed;

  VEC(Content) virtuals, objects; // by number; by place
  PhysicalState physical;
  IdList stack_words; // the arguments there
  BlockState *blocks;
  VEC(Edge) edges;
  VEC(struct PendingPhi {
    Value phi;
    uint32_t block;
    const MirInstruction *instruction;
  }) phis;
  IdList crossings; // pairs of a block that defines a register, and another that uses it
  AccessHints hints;
  IdList dereferenceable; // the loads that may be hoisted
  // After selection, a phi with an undefined input may become an IMPLICIT_DEF on that path, and so may its copies.
  Map varying;         // their values, which are frozen at each use
  Map *undefined_phis; // by instruction; one that is found late has the function lifted again

  // Of the block and the instruction in hand.
  uint32_t block;
  Value condition;              // of a branch whose other edge is not yet known
  uint32_t taken;               // likewise
  const MirInstruction *branch; // likewise
  bool has_left;                // by a jump or a return
  const MirInstruction *instruction;
  const MirOpcode *opcode;
  const MirRow *row;
  unsigned bits;  // of the operation
  unsigned flags; // that have not yet been given a meaning
  const MirOperand *outputs[MAX_OUTPUTS], *inputs[MAX_INPUTS];
  char letters[MAX_INPUTS]; // of the inputs
  unsigned output_count, input_count;
  Value first_new;        // of those that it makes
  unsigned written_units; // a bit for each
  StatusFlags status;     // as the instruction found them
};

// lift.c. After a failure, each function here still returns a value of the right type.
Value lift_fail(Lifter *l, Type type, const char *format, ...) PRINTF_LIKE(3);
void note_origin(Lifter *l, Value v, const MirInstruction *instruction); // unless it has one
Value lift_malformed(Lifter *l, Type type);
static inline bool lift_is_weakened(const Lifter *l) { return l->request.form != LIFT_EXACT; }
Value lift_freeze(Lifter *l, Value v); // of what is only bits to the machine
// The instruction's flags that `op` can have. After selection, a result that breaks them is arbitrary.
unsigned take_flags(Lifter *l, Opcode op);
Value lift_claimed(Lifter *l, Value v);
Value lift_binary(Lifter *l, Opcode op, Value left, Value right); // with both

// control.c
void lift_blocks(Lifter *l);
void lift_instruction(Lifter *l, const MirInstruction *instruction); // in lift.c
void branch_if(Lifter *l, Value condition, const MirOperand *block);
void lift_jump(Lifter *l);
void lift_return(Lifter *l);
void lift_phi(Lifter *l);

// registers.c
void receive_arguments(Lifter *l);
static inline Content content_of(const Lifter *l, Value v) {
  return (Content){.holding = HOLDS_VALUE, .type = ir_type(l->b.f, v), .value = v};
}
Type defined_type(Lifter *l, const MirOperand *o);
Content read_content(Lifter *l, const MirOperand *o);
Value content_value(Lifter *l, Content content, Type type); // a pointer and its address stand for each other
bool may_be_undefined(const Lifter *l, Content content);
Value copied_value(Lifter *l, Content content); // of one that may be undefined, not yet frozen
Content varying_content(Lifter *l, Value v);
Value read_register(Lifter *l, const MirOperand *o, unsigned bits);
Value read_physical(Lifter *l, const char *name);
void write_content(Lifter *l, const MirOperand *o, Content content);
void write_physical(Lifter *l, const char *name, Value v);
// An input of the instruction, by its letter: a register, an immediate, or what is loaded from an address.
Value input(Lifter *l, unsigned index);
unsigned input_number(Lifter *l, unsigned index, unsigned least, unsigned most); // an immediate between them
void output(Lifter *l, Value v); // to its first result, or else to its address

// memory.c
Content symbol_address(Lifter *l, const MirOperand *symbol);
Content high_part(Lifter *l, const MirOperand *symbol, const char *target_flags);
Content join_parts(Lifter *l, Content high, const MirOperand *low, const char *target_flags);
Content displaced(Lifter *l, Content address, Bits offset);
const MirAccess *find_access(const Lifter *l, bool is_store); // or NULL
bool loads_only_bits(const Lifter *l, Value load);            // or else poison too, where its !range does not hold
Value lift_load(Lifter *l, Content address, Type type);
void lift_store(Lifter *l, Content address, Value v);

// common.c
void lift_undefined(Lifter *l);
void lift_symbol(Lifter *l);
void lift_insert_sub_register(Lifter *l);
void lift_sub_register_to_register(Lifter *l);

// x86_status.c
bool status_is_wanted(const Lifter *l);           // the instruction does not say that the flags it sets are dead
Value status_condition(Lifter *l, unsigned code); // of the flags that the instruction found
Value status_carry(Lifter *l);

// weaken.c, and a file for each of its larger steps.
void weaken(Lifter *l);
void merge_accesses(IrBuilder *b, const Function *source, const AccessHints *hints);
void simplify_slices(IrBuilder *b);
void recover_pointers(IrBuilder *b, const Function *source);
void narrow_phis(IrBuilder *b);
