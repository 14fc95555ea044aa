#include "engine/ir/inline.h"

#include "engine/ir/token.h"

enum { MAX_INLINED_NODES = 200000, MAX_DEPTH = 32 };

typedef struct {
  Function *f;
  const Function *callee;
  Value call;
  Value *copies; // by value of the callee
} Splice;

// The name of the function that the instruction calls directly, or 0.
static Text name_called(const Function *f, Value v) {
  const char *form = ir_text(f, ir_node(f, v)->spelling.form), *name = token_find(form, "@");
  bool is_call = ir_is_placed(f, v) && ((ir_operation(f, v)->effects & EFFECT_CALL) || starts_with(form, "invoke "));
  return is_call && *name == '@' && *token_end(name) == '('
             ? pool_find(ir_pool(f), name + 1, (size_t)(token_end(name) - name - 1))
             : 0;
}

static IdList calls_of(const Function *f, Text name) {
  IdList calls = {0};
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      if (name_called(f, v) == name)
        vec_push(&calls, v);
  return calls;
}

static unsigned likeness(const Function *f, Value call, const Function *target, Value other) {
  unsigned score = ir_operation(f, call)->attributes == ir_operation(target, other)->attributes;
  for (uint32_t i = 0; i < MIN(ir_operand_count(f, call), ir_operand_count(target, other)); i++)
    score +=
        operation_equal(ir_operation(f, ir_operand(f, call, i)), ir_operation(target, ir_operand(target, other, i)));
  return score;
}

// Guesses which calls of the callee the target still makes, and returns whether it makes any. A wrong guess only
// spoils the proof.
static bool keep_calls(Map *kept, const Function *f, const Function *target, Text callee) {
  IdList own = calls_of(f, callee), theirs = calls_of(target, callee);
  bool keeps_any = theirs.count;
  for (uint32_t i = 0, next = 0; i < MIN(theirs.count, own.count); i++) {
    uint32_t best = next;
    for (uint32_t other = next + 1; other + theirs.count - i <= own.count; other++)
      if (likeness(f, own.items[other], target, theirs.items[i]) >
          likeness(f, own.items[best], target, theirs.items[i]))
        best = other;
    map_add(kept, own.items[best]);
    next = best + 1;
  }
  vec_free(&own);
  vec_free(&theirs);
  return keeps_any;
}

static bool has_scopes(const Function *f, Value v) {
  const char *words = ir_text(f, ir_attributes(f, v)->unmodelled);
  return words_find(words, "!noalias") || words_find(words, "!alias.scope") ||
         operation_calls(ir_operation(f, v), CALL_SCOPE_DECLARATION);
}

static const char *obstacle_in_body(const Function *callee) {
  for (Value v = 1; v < callee->nodes.count; v++) {
    if (ir_op(callee, v) == OP_GLOBAL && ir_global(callee, v)->is_label)
      return "takes the address of a block";
    if (!ir_is_placed(callee, v))
      continue;
    const char *form = ir_text(callee, ir_node(callee, v)->spelling.form);
    if ((ir_op(callee, v) == OP_ALLOCA && !ir_is_static_alloca(callee, v)) ||
        (ir_op(callee, v) == OP_OPAQUE && starts_with(form, "alloca ")))
      return "has a dynamic alloca";
    if (has_scopes(callee, v))
      return "has alias scopes";
    if (looks_at_frame(form))
      return "depends on its own frame";
    if (ir_attributes(callee, v)->traits & (CONTROL_DEPENDENT | UNCLASSIFIED))
      return "has an instruction that may not be copied";
  }
  return NULL;
}

static bool has_settings_of(const Function *f, const Function *other) {
  const char *list = ir_text(other, other->settings), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (!(attribute_traits(word) & IS_HINT) && !words_contain(ir_text(f, f->settings), word, length))
      return false;
  return true;
}

static bool signature_matches(const Function *f, Value call, const Function *callee) {
  bool matches =
      ir_operand_count(f, call) == callee->arguments.count && type_equal(ir_type(f, call), callee->return_type);
  for (uint32_t i = 0; matches && i < callee->arguments.count; i++)
    matches = type_equal(ir_type(f, ir_operand(f, call, i)), ir_type(callee, callee->arguments.items[i]));
  return matches && (ir_operation(f, call)->effects & EFFECT_AS_DECLARED);
}

// A call has the attributes of its callee's header too.
static const char *obstacle(const Function *f, Value call, const Function *callee) {
  if (operation_is_terminator(ir_operation(f, call)))
    return "is invoked";
  if (callee->variadic || !signature_matches(f, call, callee))
    return "is variadic, or is not called as it is declared";
  if (callee->governed_by || callee->unsupported || !has_settings_of(f, callee) || !has_settings_of(callee, f) ||
      (callee->personality && f->keywords && callee->personality != f->personality))
    return "has other settings than its caller";
  if (has_scopes(f, call) || looks_at_frame(ir_text(f, ir_node(f, call)->spelling.form)))
    return "is called with alias scopes or as musttail";
  for (uint32_t i = 0; i < callee->arguments.count; i++) {
    const Attributes *passed = ir_slot_attributes(f, call, i);
    if (passed->traits & COPIES)
      return "takes an argument by value";
    if (passed->traits & GOVERNS_NEIGHBOURS)
      return "has a noalias argument";
  }
  return obstacle_in_body(callee);
}

// LLVM's inliner forgets noundef too, and so cannot rely on it.
static bool says_nothing(const Attributes *a) {
  return !attributes_restrict(a) && !a->dereferenceable && !(a->traits & (IMPLIES_NOUNDEF | CLOBBERS));
}

static bool loses_nothing(const Function *f, Value call, const Function *callee) {
  bool is_exact = says_nothing(ir_attributes(f, call)) && !ir_has_opcode(callee, OP_ALLOCA);
  for (uint32_t i = 0; i < callee->arguments.count; i++)
    is_exact &= says_nothing(ir_slot_attributes(f, call, i));
  return is_exact;
}

static Value copy_of(Splice *s, Value v) {
  if (s->copies[v])
    return s->copies[v];
  REQUIRE(ir_is_constant(s->callee, v));
  IdList operands = {0};
  for (uint32_t i = 0; i < ir_operand_count(s->callee, v); i++)
    vec_push(&operands, copy_of(s, ir_operand(s->callee, v, i)));
  Value copy = s->copies[v] = ir_constant(s->f, *ir_operation(s->callee, v), operands.items, operands.count);
  ir_edit(s->f, copy)->spelling = ir_node(s->callee, v)->spelling;
  vec_free(&operands);
  return copy;
}

static bool is_tail_call(const Function *f, Value v) {
  return starts_with(ir_text(f, ir_node(f, v)->spelling.form), "tail ");
}

// An alloca goes to the entry, and may then keep its contents from an earlier call, which refines undef. A tail call
// promises to leave its caller's allocas alone, which holds of the new caller's only if the inlined call promised it
// too.
static void copy_instruction(Splice *s, Value block, Value v) {
  Value copy = s->copies[v] = ir_create(s->f, *ir_operation(s->callee, v), NULL, ir_operand_count(s->callee, v));
  Spelling spelling = ir_node(s->callee, v)->spelling;
  spelling.name = 0;
  if (is_tail_call(s->callee, v) && !is_tail_call(s->f, s->call))
    spelling.form = pool_string(ir_pool(s->f), ir_text(s->f, spelling.form) + strlen("tail "));
  ir_edit(s->f, copy)->spelling = spelling;
  ir_link_after(s->f, copy, ir_op(s->callee, v) == OP_ALLOCA ? s->f->blocks.items[0] : ir_previous(s->f, block));
}

// The callee's entry has no predecessor, so it goes on from the call's own block.
static void copy_body(Splice *s, Value entry) {
  const Function *callee = s->callee;
  for (uint32_t i = 0; i < callee->arguments.count; i++)
    s->copies[callee->arguments.items[i]] = ir_operand(s->f, s->call, i);
  VEC_EACH (block, &callee->blocks) {
    s->copies[*block] = block == callee->blocks.items ? entry : ir_add_block(s->f);
    IR_EACH_INSTRUCTION (v, callee, *block)
      if (ir_op(callee, v) != OP_RET)
        copy_instruction(s, s->copies[*block], v);
  }
  for (Value v = 1; v < callee->nodes.count; v++) {
    for (uint32_t i = 0; ir_is_placed(callee, v) && ir_op(callee, v) != OP_RET && i < ir_operand_count(callee, v);
         i++) {
      Value operand = copy_of(s, ir_operand(callee, v, i));
      ir_set_operand(s->f, ir_slot(s->f, s->copies[v], i), operand);
      ir_set_slot_attributes(s->f, ir_slot(s->f, s->copies[v], i), ir_use(callee, ir_slot(callee, v, i))->attributes);
    }
  }
}

// Returns the block in which the caller goes on, and sets the result.
static Value join_returns(Splice *s, Value *result) {
  IdList incoming = {0}; // as a phi's operands
  Type type = s->callee->return_type;
  VEC_EACH (block, &s->callee->blocks) {
    Value last = ir_terminator(s->callee, *block);
    if (ir_op(s->callee, last) != OP_RET)
      continue;
    vec_push(&incoming, type.kind == TYPE_VOID ? 0 : copy_of(s, ir_operand(s->callee, last, 0)));
    vec_push(&incoming, s->copies[*block]);
  }
  bool is_only = incoming.count == 2;
  Value join = is_only ? incoming.items[1] : ir_add_block(s->f);
  for (uint32_t i = 1; !is_only && i < incoming.count; i += 2)
    ir_append(s->f, incoming.items[i], operation_of(OP_JUMP, (Type){0}), &join, 1);
  if (is_only || type.kind == TYPE_VOID)
    *result = is_only ? incoming.items[0] : 0;
  else
    *result = incoming.count ? ir_append(s->f, join, operation_of(OP_PHI, type), incoming.items, incoming.count)
                             : ir_poison(s->f, type);
  vec_free(&incoming);
  return join;
}

static void rename_in_phis(Function *f, const IdList *slots, Value block) {
  VEC_EACH (slot, slots)
    ir_set_operand(f, *slot, block);
}

static void splice(Function *f, Value call, const Function *callee) {
  Splice s = {f, callee, call, NEW(Value, callee->nodes.count)};
  Value block = ir_block(f, call), result;
  IdList rest = {0}, in_phis = {0};
  if (callee->personality && !f->personality) { // which means nothing to a function that has no landing pad
    f->personality = callee->personality;
    f->keywords = callee->keywords;
  }
  IR_EACH_USE (use, f, block)
    if (ir_op(f, ir_user(f, use)) == OP_PHI)
      vec_push(&in_phis, use);
  while (ir_next(f, call) != block) {
    vec_push(&rest, ir_next(f, call));
    ir_unlink(f, vec_last(&rest));
  }
  copy_body(&s, block);
  Value join = join_returns(&s, &result);
  VEC_EACH (v, &rest) // an alloca is static only in the entry
    ir_link_after(f, *v,
                  ir_op(f, *v) == OP_ALLOCA && block == f->blocks.items[0] && ir_is_constant(f, ir_operand(f, *v, 0))
                      ? block
                      : ir_previous(f, join));
  rename_in_phis(f, &in_phis, join);
  if (result)
    ir_replace_uses(f, call, result);
  ir_erase(f, call);
  vec_free(&rest);
  vec_free(&in_phis);
  free(s.copies);
}

typedef struct {
  Map wholly, partly; // from the name of a callee to 1 + its place in the module
  Map kept;           // calls of the latter
} Plan;

static Plan plan_like(const Function *f, const Function *target) {
  Plan plan = {0};
  for (uint32_t i = 0; i < f->module->functions.count; i++) {
    Text name = f->module->functions.items[i]->name;
    if (name != f->name)
      map_put(keep_calls(&plan.kept, f, target, name) ? &plan.partly : &plan.wholly, name, i + 1);
  }
  return plan;
}

static const Function *callee_to_inline(const Plan *plan, const Function *f, Value v, bool is_copy) {
  uint32_t place = map_get(&plan->wholly, name_called(f, v));
  if (!place && !is_copy && !map_get(&plan->kept, v))
    place = map_get(&plan->partly, name_called(f, v));
  return place ? f->module->functions.items[place - 1] : NULL;
}

// Copies come after the nodes that are there, so each round inlines the calls that the last one brought.
bool ir_inline_calls(Function *f, const Function *target, Inlining *inlining, Error *error) {
  Plan plan = plan_like(f, target);
  const char *why = NULL;
  *inlining = (Inlining){.is_exact = !plan.partly.count};
  for (Value v = 1, depth = 0; !why && v < f->nodes.count; depth++) {
    for (Value end = f->nodes.count; !why && v < end; v++) {
      const Function *callee = callee_to_inline(&plan, f, v, depth > 0);
      if (callee)
        why = depth > MAX_DEPTH || f->nodes.count > MAX_INLINED_NODES ? "is recursive, or too large"
                                                                      : obstacle(f, v, callee);
      if (!callee || why)
        continue;
      inlining->calls++;
      inlining->is_exact &= loses_nothing(f, v, callee);
      splice(f, v, callee);
    }
  }
  map_free(&plan.wholly);
  map_free(&plan.partly);
  map_free(&plan.kept);
  return !why || fail(error, "a callee that %s", why);
}
