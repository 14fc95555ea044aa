// Lifting a function, and each of its instructions by its row.
//
// Registers and memory hold bits, so poison only arises inside the function. Generic machine IR passes it on as IR
// does. A selected instruction gives bits too: where it breaks one of its flags, later passes may make it give any, so
// its result is arbitrary.
#include "fuzz/mir/lifter.h"

#include "engine/ir/verify.h"

#include <stdarg.h>
#include <stdio.h>

Value lift_fail(Lifter *l, Type type, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!l->has_failed)
    vsnprintf(l->error->message, sizeof l->error->message, format, arguments);
  va_end(arguments);
  l->has_failed = true;
  return type.kind ? ir_poison(l->b.f, type) : 0;
}

Value lift_malformed(Lifter *l, Type type) { return lift_fail(l, type, "%s with such operands", l->opcode->name); }

void note_origin(Lifter *l, Value v, const MirInstruction *instruction) {
  IdList *origins = &l->lifted->origins;
  vec_extend(origins, v + 1);
  if (!origins->items[v])
    origins->items[v] = 1 + (uint32_t)(instruction - l->request.mir->instructions.items);
}

Value lift_freeze(Lifter *l, Value v) {
  return l->request.form == LIFT_UNFROZEN ? v : build_unary(&l->b, OP_FREEZE, 0, v);
}

unsigned take_flags(Lifter *l, Opcode op) {
  unsigned flags = l->flags & opcode_table[op].allowed_flags;
  l->flags &= ~flags;
  return l->request.drops_flags ? 0 : flags;
}

Value lift_claimed(Lifter *l, Value v) {
  return l->request.stage == MIR_ISEL && ir_flags(l->b.f, v) ? lift_freeze(l, v) : v;
}

Value lift_binary(Lifter *l, Opcode op, Value left, Value right) {
  return lift_claimed(l, build_flagged(&l->b, op, take_flags(l, op), left, right));
}

static bool is_register(const MirOperand *o) { return o->kind == MIR_VIRTUAL || o->kind == MIR_PHYSICAL; }

static bool fits_letter(const MirOperand *o, char letter) {
  if (o->is_def != (letter == 'd' || letter == 'o'))
    return false;
  switch (letter) {
  case 'm': return true;
  case 'b': return o->kind == MIR_BLOCK;
  case 'c': return o->kind == MIR_IMMEDIATE || o->kind == MIR_PREDICATE;
  case 's': return o->kind >= MIR_GLOBAL && o->kind <= MIR_POOL;
  default: return strchr("ijqhu", letter) ? o->kind >= MIR_IMMEDIATE : is_register(o);
  }
}

static bool match_signature(Lifter *l) {
  const MirOperand *o = l->instruction->operands.items;
  uint32_t left = l->instruction->operands.count;
  l->input_count = l->output_count = 0;
  for (const char *letter = l->opcode->signature; *letter != '*'; letter++) {
    uint32_t length = *letter == 'm' ? l->opcode->table->address_operands : 1;
    if (!*letter || left < length || !fits_letter(o, *letter))
      return !*letter && !left;
    if (o->is_def) {
      l->outputs[l->output_count++] = o;
    } else {
      l->letters[l->input_count] = *letter;
      l->inputs[l->input_count++] = o;
    }
    o += length;
    left -= length;
  }
  return true;
}

// What the instruction says that it writes, and its row does not, is lost.
static void clobber_implicit(Lifter *l) {
  VEC_EACH (o, &l->instruction->implicit) {
    PhysicalRegister place;
    if (!o->is_def && o->is_undef)
      lift_fail(l, (Type){0}, "an implicit use of %s that is undefined", o->name);
    if (!o->is_def)
      continue;
    if (strcmp(o->name, "$eflags") == 0) {
      if (o->is_dead || !(l->row->traits & ROW_SETS_FLAGS))
        l->physical.status = (StatusFlags){0};
    } else if (!find_physical_register(l->request.target, o->name, &place) || place.unit == MAX_UNITS) {
      lift_fail(l, (Type){0}, "the register %s", o->name);
    } else if (!(l->written_units >> place.unit & 1)) {
      l->physical.units[place.unit] = 0;
    }
  }
}

static bool is_debug_instruction(const MirInstruction *instruction) { return starts_with(instruction->opcode, "DBG_"); }

void lift_instruction(Lifter *l, const MirInstruction *instruction) {
  if (is_debug_instruction(instruction))
    return;
  l->instruction = instruction;
  l->opcode = mir_opcode_named(l->request.target, l->request.stage, instruction->opcode);
  l->row = l->opcode->row;
  l->flags = instruction->flags;
  if (l->has_left || (l->condition && !strchr(l->opcode->signature, 'b'))) {
    lift_fail(l, (Type){0}, "%s after a branch", instruction->opcode);
    return;
  }
  if (!match_signature(l)) {
    lift_malformed(l, (Type){0});
    return;
  }
  l->bits = l->opcode->bits || !l->output_count ? l->opcode->bits : defined_type(l, l->outputs[0]).bits;
  l->first_new = l->b.f->nodes.count;
  l->status = l->physical.status;
  l->written_units = 0;
  if (l->row->traits & ROW_SETS_FLAGS)
    l->physical.status = (StatusFlags){0};
  if (!l->has_failed)
    l->row->lift(l);
  clobber_implicit(l);
  if (l->flags)
    lift_fail(l, (Type){0}, "%s on %s", flag_spelling((Flag)(l->flags & -l->flags)), instruction->opcode);
  for (Value v = l->first_new; v < l->b.f->nodes.count; v++)
    note_origin(l, v, instruction);
}

// An opcode that is not known says more than its operands do.
static bool is_all_known(const LiftRequest *request, Error *error) {
  VEC_EACH (instruction, &request->mir->instructions)
    if (!is_debug_instruction(instruction) && !mir_opcode_named(request->target, request->stage, instruction->opcode))
      return fail(error, "the opcode %s", instruction->opcode);
  VEC_EACH (instruction, &request->mir->instructions)
    if (!is_debug_instruction(instruction) && instruction->problem)
      return fail(error, "`%s` in %s", instruction->problem, instruction->opcode);
  return true;
}

// It has the source's header, less every attribute that the machine function does not need.
static Function *empty_like(const Function *source) {
  Function *f = function_new(source->module, ir_text(source, source->name), source->return_type);
  f->settings = source->settings;
  f->personality = source->personality;
  f->keywords = source->keywords;
  f->null_is_valid = source->null_is_valid;
  VEC_EACH (argument, &source->arguments) {
    const Attributes *own = ir_attributes(source, *argument);
    Attributes kept = own->noundef ? *own : (Attributes){.abi = own->abi};
    kept.unmodelled = 0;
    Value v = ir_add_argument(f, ir_type(source, *argument), attributes_intern(ir_pool(f), &kept));
    ir_edit(f, v)->spelling.name = ir_node(source, *argument)->spelling.name;
  }
  return f;
}

// A register that holds a constant leaves no use behind for the verifier to see.
static bool is_in_ssa_form(const Lifter *l) {
  Error why;
  Cfg cfg;
  if (!ir_verify(l->b.f, &why))
    return fail(l->error, "machine IR that is malformed: %s", why.message);
  cfg_build(&cfg, l->b.f);
  bool dominates = true;
  for (uint32_t i = 0; i < l->crossings.count; i += 2)
    dominates &= cfg_block_dominates(&cfg, l->crossings.items[i], l->crossings.items[i + 1]);
  cfg_free(&cfg);
  return dominates || fail(l->error, "a register whose definition does not dominate its use");
}

static bool lift_once(const LiftRequest *request, Lifted *lifted, Map *undefined_phis, Error *error) {
  Lifter l = {.request = *request, .lifted = lifted, .error = error, .undefined_phis = undefined_phis};
  l.b.f = lifted->function = empty_like(request->source);
  l.blocks = NEW(BlockState, request->mir->blocks.count);
  l.b.before = l.blocks[0].head = ir_add_block(l.b.f);
  receive_arguments(&l);
  lift_blocks(&l);
  bool is_lifted = !l.has_failed && is_in_ssa_form(&l);
  if (is_lifted && lift_is_weakened(&l)) {
    weaken(&l);
    is_lifted = ir_verify(l.b.f, error);
  }
  if (is_lifted)
    remove_unused_values(l.b.f);
  vec_extend(&lifted->origins, l.b.f->nodes.count);
  map_free(&l.b.shared);
  vec_free(&l.virtuals);
  vec_free(&l.objects);
  vec_free(&l.stack_words);
  vec_free(&l.edges);
  vec_free(&l.phis);
  vec_free(&l.crossings);
  vec_free(&l.hints);
  vec_free(&l.dereferenceable);
  map_free(&l.varying);
  free(l.blocks);
  return is_lifted;
}

bool mir_lift(const LiftRequest *request, Lifted *lifted, Error *error) {
  *lifted = (Lifted){0};
  Map undefined_phis = {0};
  bool is_lifted = is_all_known(request, error);
  for (uint32_t known = UINT32_MAX; is_lifted && known != undefined_phis.count;) {
    known = undefined_phis.count;
    lifted_free(lifted);
    *lifted = (Lifted){0};
    is_lifted = lift_once(request, lifted, &undefined_phis, error);
  }
  lifted->has_undefined_phi = undefined_phis.count;
  map_free(&undefined_phis);
  return is_lifted;
}

void lifted_fill(Lifted *lifted, Filling filling) {
  Function *f = lifted->function;
  IrBuilder b = {.f = f};
  for (Value v = 1, count = f->nodes.count; v < count; v++) {
    if (!ir_is_placed(f, b.before = v) || ir_op(f, v) != OP_ANYEXT)
      continue;
    Value narrow = ir_operand(f, v, 0);
    unsigned bits = ir_bits(f, v);
    Bits highest = bits_mask(bits - 1), ones = bits_mask(bits);
    Bits pattern = filling == FILL_HIGHEST ? highest : filling == FILL_LOWEST ? ones - highest : ones;
    ir_replace_uses(
        f, v, build_with(&b, OP_OR, build_resize(&b, narrow, bits, OP_ZEXT), pattern & ~bits_mask(ir_bits(f, narrow))));
    ir_erase(f, v);
  }
  map_free(&b.shared);
  vec_extend(&lifted->origins, f->nodes.count);
}

void lifted_free(Lifted *lifted) {
  function_free(lifted->function);
  vec_free(&lifted->origins);
  vec_free(&lifted->registers);
}
