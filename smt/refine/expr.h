// Hash-consed expressions over the IR's own pure operations. What two functions compute alike is one expression,
// and cancels without ever being encoded. Operands have lower ids than their users.
// A scalable vector has the type of one lane, which stands for any. No fact can single a lane out, so what is proved of
// it holds of all. An opaque operation gives the same result only for operands that are alike on no assumption.
#pragma once

#include "smt/model/context.h"

typedef uint32_t Expr; // 0 is none

typedef enum {
  ROLE_VALUE,       // the operation's result
  ROLE_LEAF,        // an unknown; `operation.attributes` are known to hold of it
  ROLE_RESTRICTION, // its operand, or poison where `operation.attributes` do not hold
  ROLE_SAFE,        // a truth value: the operation has no undefined behaviour
  ROLE_DEFINED,     // a truth value: its operand is neither poison nor undef
} Role;

typedef struct {
  Operation operation;
  uint32_t first, count; // its operands
  Role role;
  bool may_be_undef, never_poison;
  bool has_bounds, has_select; // an inbounds step is under it; a select is
  uint64_t leaves;             // a bit for each unknown under it, which several may share
} ExprNode;

typedef struct {
  const PairContext *context;
  VEC(ExprNode) nodes;
  IdList operands;
  Map index;
  uint32_t leaf_count;
  bool has_generic_lanes;        // some node stands for a lane of a scalable vector
  bool integers_have_provenance; // it matters which pointer an integer came from, so equal ones are not alike to
                                 // inttoptr
} Exprs;

void exprs_reset(Exprs *x, const PairContext *context); // also before the first use
void exprs_free(Exprs *x);

static inline const ExprNode *expr_node(const Exprs *x, Expr e) { return &x->nodes.items[e]; }
static inline Expr expr_operand(const Exprs *x, Expr e, uint32_t index) {
  return x->operands.items[expr_node(x, e)->first + index];
}
static inline Type expr_type(const Exprs *x, Expr e) {
  return expr_node(x, e)->role >= ROLE_SAFE ? type_int(1) : expr_node(x, e)->operation.type;
}
static inline bool expr_is_defined(const Exprs *x, Expr e) {
  return expr_node(x, e)->never_poison && !expr_node(x, e)->may_be_undef;
}
bool expr_is_opaque(const Exprs *x, Expr e); // only known to be some function of its operands

Expr expr_make(Exprs *x, Role role, Operation operation, const Expr *operands, uint32_t count);
// A new unknown each time. The attributes count only if they demand a defined value.
Expr expr_leaf(Exprs *x, Type type, bool may_be_undef, Text attributes);
Expr expr_choice(Exprs *x, Type type); // a new unknown that is defined
Expr expr_int(Exprs *x, Type type, Bits value);
Expr expr_constant(Exprs *x, const Function *f, Value constant);
Expr expr_restrict(Exprs *x, Expr e, Text attributes, bool with_unmodelled);
Expr expr_natural(Exprs *x, Expr e); // or poison, if it is negative
Expr expr_cast(Exprs *x, Opcode op, Expr e, Type to);
Expr expr_compare(Exprs *x, Predicate predicate, Expr a, Expr b);
Expr expr_binary(Exprs *x, Opcode op, Expr a, Expr b);
Expr expr_defined(Exprs *x, Expr e);
// An instruction's operation, without the attributes that become a restriction.
Operation expr_operation(const Function *f, Value v);
