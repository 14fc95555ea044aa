// Functions and modules. A function is two flat arrays, of nodes and of uses, linked by index.
// Adding a node or a use may move its array: hold a Value across such a call, not a pointer.
#pragma once

#include "engine/ir/operation.h"
#include "engine/support/buffer.h"

typedef uint32_t Value; // 0 is no value
typedef uint32_t UseId; // 0 is no use

typedef enum {
  NODE_ERASED,
  NODE_CONSTANT, // includes constant expressions, which have operands but no place
  NODE_FIXED,    // an argument or a block
  NODE_DETACHED, // an instruction that is not in a block
  NODE_PLACED,
  NODE_REMOVED, // detached, and in the removed set
} NodeState;

typedef enum { ORIGIN_NONE, ORIGIN_SIGN, ORIGIN_ZERO, ORIGIN_MIXED } OriginKind;

// An entry of the origin table: what the bits above `bits` are in a widened instruction.
typedef struct {
  uint8_t kind, bits;
} Origin;

// How a node was written, kept so that it can be written back.
typedef struct {
  Text name;     // without the %; a value with none is printed by its id
  Text element;  // the type that a gep or an alloca names; a phi's fast-math flags
  Text form;     // the whole instruction, with a hole for each operand
  Text metadata; // attachments, debug information aside
  Text debug;    // attachments that are or hold debug information
  Text records;  // the debug records before it
} Spelling;

enum { HOLE_OPEN = 1, HOLE_CLOSE = 2 }; // the bytes around an operand's number in a form

// Has no padding: a rollback is checked by comparing nodes as bytes.
typedef struct {
  Operation operation;
  Spelling spelling;
  Value block, previous, next; // the instructions of a block form a ring through the block's own node
  UseId operands;
  uint32_t operand_count;
  UseId first_use, last_use;
  uint32_t use_count;
  Value successor; // the value that took over all its uses, for debug records to follow
  uint8_t state;
  bool name_is_hint; // made unique when printed
  Origin origin;
} Node;

_Static_assert(sizeof(Node) == 112, "padding would break comparison by bytes");

typedef struct {
  Value value, user;
  UseId previous, next; // in the value's use list
  Text attributes;      // of a call's argument
} Use;

// What each record held before each write. The mutators keep it, so it owes nothing to the undo log.
typedef struct {
  bool recording;
  VEC(struct NodeWrite {
    Node old;
    Value id;
  }) nodes;
  VEC(struct UseWrite {
    Use old;
    UseId id;
  }) uses;
} Journal;

typedef struct {
  Text name; // with the @
  uint64_t size;
  unsigned align_log2;
  unsigned preferred_align_log2; // what LLVM takes a definition to have that states no alignment
  bool constant, dso_local, thread_local, is_function, is_label;
  bool may_be_larger; // only declared here, or replaceable at link time
  Text contents;      // of a constant whose bytes are all plain integers
  Text definition;    // of any other constant: its initializer
  bool unnamed_addr;  // it may share its address with an equal constant
  bool is_internal;   // other modules cannot name it
  bool may_hold_undef;
} Global;

typedef enum { BODY_ELSEWHERE, BODY_REPLACEABLE, BODY_HERE } BodyPlace; // of the function that a call reaches

// A global, an alias, a function's header or a named type, in the form in which two modules are compared.
typedef struct {
  Text fixed;      // all that must be the same
  Text attributes; // an array of those that the target may weaken: its own, its result's and its arguments'
  unsigned align_log2;
  bool may_be_realigned;
  bool address_is_unseen; // the module only calls it, loads from it and stores to it
  BodyPlace body;
} Definition;

typedef enum { FEATURE_NEON = 1, FEATURE_MUL = 2 } Feature;

unsigned features_named(const char *list); // such as "+neon,-m", up to a quote or the end

typedef struct Module Module;

typedef struct {
  Module *module;
  Text name; // without the @
  Type return_type;
  Text return_attributes;
  Text unmodelled;  // function attributes that the target may drop
  Text settings;    // the other function attributes: hints, and what must be the same on both sides
  Text convention;  // calling convention
  Text personality; // and garbage collector, as written
  Text keywords;    // of the header, that must be the same on both sides
  Text mentions;    // an array of the names of globals and types that its text has
  Text governed_by; // a word under which only an identical body is proved
  Text unsupported; // what puts the whole function out of the checker's reach
  bool variadic, null_is_valid;
  unsigned features;
  uint32_t body_start, body_end; // in the module's text
  IdList arguments, blocks;
  VEC(Node) nodes;
  VEC(Use) uses;
  VEC(uint64_t) order; // by node: rises along each block
  Map constants;
  Journal journal;
} Function;

struct Module {
  Pool *pool; // borrowed; modules that are compared must share it
  Text triple, data_layout;
  Text normal_triple, normal_layout, assembly; // as they are compared
  unsigned pointer_bits;
  bool big_endian;
  VEC(Global) globals;
  VEC(Function *) functions;
  Map entities; // from a name (@g, %T, #0, !1) to the line that declares it
  VEC(Definition) definitions;
  Map definition_places; // from a name to 1 + its place among them
  char *text;            // as LLVM prints the module that was read
};

Module *module_new(Pool *pool);
Module *module_clone_header(const Module *module); // everything but the functions and the text
void module_free(Module *module);
Function *module_find(const Module *module, const char *name);
Function *function_new(Module *module, const char *name, Type return_type); // not yet in the module's list
Function *function_clone(const Function *function);
void function_assign(Function *function, const Function *from); // keeps its own journal
void function_free(Function *function);
uint32_t function_size(const Function *function); // in instructions

static inline Pool *ir_pool(const Function *f) { return f->module->pool; }
static inline const char *ir_text(const Function *f, Text text) { return pool_get(f->module->pool, text); }
static inline const Node *ir_node(const Function *f, Value v) { return &f->nodes.items[v]; }
static inline const Operation *ir_operation(const Function *f, Value v) { return &f->nodes.items[v].operation; }
static inline const Use *ir_use(const Function *f, UseId use) { return &f->uses.items[use]; }
static inline Opcode ir_op(const Function *f, Value v) { return (Opcode)ir_operation(f, v)->op; }
static inline Type ir_type(const Function *f, Value v) { return ir_operation(f, v)->type; }
static inline unsigned ir_bits(const Function *f, Value v) { return ir_type(f, v).bits; }
static inline unsigned ir_flags(const Function *f, Value v) { return ir_operation(f, v)->flags; }
static inline Value ir_block(const Function *f, Value v) { return ir_node(f, v)->block; }
static inline Value ir_next(const Function *f, Value v) { return ir_node(f, v)->next; }
static inline Value ir_previous(const Function *f, Value v) { return ir_node(f, v)->previous; }
static inline Value ir_terminator(const Function *f, Value block) { return ir_previous(f, block); }
static inline uint32_t ir_index(const Function *f, Value v) { return (uint32_t)ir_operation(f, v)->immediate; }
static inline uint32_t ir_operand_count(const Function *f, Value v) { return ir_node(f, v)->operand_count; }
static inline UseId ir_slot(const Function *f, Value v, uint32_t index) { return ir_node(f, v)->operands + index; }
static inline Value ir_operand(const Function *f, Value v, uint32_t index) {
  return ir_use(f, ir_slot(f, v, index))->value;
}
static inline Value ir_user(const Function *f, UseId use) { return ir_use(f, use)->user; }
static inline uint32_t ir_slot_index(const Function *f, UseId use) {
  return use - ir_node(f, ir_user(f, use))->operands;
}
static inline uint32_t ir_use_count(const Function *f, Value v) { return ir_node(f, v)->use_count; }
static inline Value ir_sole_user(const Function *f, Value v) {
  return ir_use_count(f, v) == 1 ? ir_user(f, ir_node(f, v)->first_use) : 0;
}
static inline bool ir_is_placed(const Function *f, Value v) {
  return v < f->nodes.count && ir_node(f, v)->state == NODE_PLACED;
}
static inline bool ir_is_constant(const Function *f, Value v) { return ir_node(f, v)->state == NODE_CONSTANT; }
static inline bool ir_is_int_constant(const Function *f, Value v) {
  return ir_op(f, v) == OP_CONSTANT && ir_type(f, v).kind == TYPE_INT;
}
static inline Bits ir_immediate(const Function *f, Value v) { return ir_operation(f, v)->immediate; }
static inline SignedBits ir_signed_immediate(const Function *f, Value v) {
  return bits_signed(ir_immediate(f, v), ir_bits(f, v));
}
static inline const Global *ir_global(const Function *f, Value v) { return &f->module->globals.items[ir_index(f, v)]; }
static inline const Attributes *ir_attributes(const Function *f, Value v) {
  return attributes_get(ir_pool(f), ir_operation(f, v)->attributes);
}
static inline const Attributes *ir_slot_attributes(const Function *f, Value v, uint32_t index) {
  return attributes_get(ir_pool(f), ir_use(f, ir_slot(f, v, index))->attributes);
}
static inline bool ir_comes_before(const Function *f, Value a, Value b) {
  return f->order.items[a] < f->order.items[b];
} // in one block

#define IR_EACH_INSTRUCTION(instruction, f, block)                                                                     \
  for (Value instruction = ir_next(f, block); instruction != (block); instruction = ir_next(f, instruction))
#define IR_EACH_USE(use, f, v) for (UseId use = ir_node(f, v)->first_use; use; use = ir_use(f, use)->next)

// Whether the instruction is only a function of its operands: no effect, no choice, no undefined behaviour.
bool ir_is_pure(const Function *f, Value v);
// Whether it can go once nothing uses it.
bool ir_is_removable(const Function *f, Value v);
// Whether it can only be printed from its form.
bool ir_needs_its_text(const Function *f, Value v);
UseId ir_address_slot(const Function *f, Value v); // 0 unless it is a memory access
Type ir_accessed_type(const Function *f, Value v); // of any other instruction, its own type
Value ir_phi_incoming(const Function *f, Value phi, Value from);
bool ir_is_static_alloca(const Function *f, Value v);
// Adds the pointers that are made from this one. Returns whether any of them is used other than as an address.
bool ir_pointer_escapes(const Function *f, Value pointer, Map *derived);
bool ir_starts_dead(const Function *f, Value alloca); // a lifetime marker anywhere in the function starts it
bool ir_has_opcode(const Function *f, Opcode op);
bool ir_has_trait(const Function *f, unsigned traits); // some instruction's own attributes do

// Constants are shared within a function.
Value ir_constant(Function *f, Operation operation, const Value *operands, uint32_t count);
Value ir_int(Function *f, Type type, Bits value); // a splat, for a vector type
Value ir_undef(Function *f, Type type);
Value ir_poison(Function *f, Type type);
Value ir_global_address(Function *f, uint32_t global);
Operation ir_byte_gep(Function *f, unsigned flags); // getelementptr i8, with one index

// The mutators. Nothing else writes to a node or a use.
Value ir_add_argument(Function *f, Type type, Text attributes);
Value ir_add_block(Function *f);
Value ir_create(Function *f, Operation operation, const Value *operands,
                uint32_t count); // detached; NULL leaves the slots empty
Value ir_append(Function *f, Value block, Operation operation, const Value *operands, uint32_t count);
void ir_add_slots(Function *f, Value v, uint32_t count);  // empty ones, to an instruction that has none
void ir_link_after(Function *f, Value v, Value position); // after a block means first in it
void ir_unlink(Function *f, Value v);
void ir_erase(Function *f, Value v);                                        // it must have no users
void ir_set_operand(Function *f, UseId slot, Value value);                  // joins the use list at its end
void ir_restore_operand(Function *f, UseId slot, Value value, UseId after); // after 0 means first
void ir_replace_uses(Function *f, Value old, Value replacement);
void ir_remove_operands(Function *f, Value v, uint32_t first, uint32_t count);
void ir_set_slot_attributes(Function *f, UseId slot, Text attributes);
Node *ir_edit(Function *f, Value v); // for the fields that are not links; use it at once
