// Reading and writing registers, and the other operands of an instruction.
#include "fuzz/mir/lifter.h"

enum { HALF_WORD_BITS = 32, SHIFT_AMOUNT_BITS = 8 };

static void receive_argument(Lifter *l, ArgumentPlaces *used, Value argument) {
  const MirTarget *target = l->request.target;
  const Function *f = l->b.f;
  ArgumentPlace places[2];
  unsigned count = abi_place(target, used, ir_bits(f, argument), places);
  Promise promise = abi_promise(target, f, ir_type(f, argument), ir_operation(f, argument)->attributes,
                                places[0].is_on_stack ? AS_STACK_ARGUMENT : AS_ARGUMENT);
  if (count > 1 && places[1].is_on_stack && l->request.llvm_version < target->pairs_on_stack_since)
    lift_fail(l, (Type){0}, "how this release passes an argument of two words on the stack");
  Value v = build_integer(&l->b, ir_attributes(f, argument)->noundef ? argument : lift_freeze(l, argument));
  v = build_resize(&l->b, v, promise.bits, promise.extension);
  for (unsigned i = 0; i < count; i++) {
    Value word = build_extract(&l->b, v, i * WORD_BITS, MIN(promise.bits - i * WORD_BITS, WORD_BITS));
    word = build_resize(&l->b, word, WORD_BITS, OP_ANYEXT);
    if (places[i].is_on_stack) {
      vec_extend(&l->stack_words, places[i].index + 1);
      l->stack_words.items[places[i].index] = word;
    } else {
      l->physical.units[places[i].index] = word;
    }
  }
}

static Content receive_object(Lifter *l, const MirObject *object) {
  if (object->kind != MIR_STACK)
    return (Content){.holding = object->kind == MIR_POOL ? HOLDS_POOL_ADDRESS : HOLDS_STACK_ADDRESS,
                     .type = type_int(WORD_BITS),
                     .offset = object->kind == MIR_POOL ? 0 : object->offset};
  Operation operation = {
      .op = OP_ALLOCA, .type = type_ptr(WORD_BITS), .size = object->size, .align_log2 = (uint8_t)object->align_log2};
  Value alloca = build(&l->b, operation, (Value[]){build_constant(&l->b, HALF_WORD_BITS, 1)}, 1);
  char *element = format_string("[%llu x i8]", (unsigned long long)object->size);
  ir_edit(l->b.f, alloca)->spelling =
      (Spelling){.name = pool_string(ir_pool(l->b.f), object->name), .element = pool_string(ir_pool(l->b.f), element)};
  free(element);
  return content_of(l, alloca);
}

void receive_arguments(Lifter *l) {
  ArgumentPlaces used = {0};
  VEC_EACH (object, &l->request.mir->objects)
    vec_push(&l->objects, object->problem ? (Content){0} : receive_object(l, object));
  VEC_EACH (argument, &l->b.f->arguments)
    receive_argument(l, &used, *argument);
}

static PhysicalRegister physical_register(Lifter *l, const char *name) {
  PhysicalRegister place;
  if (find_physical_register(l->request.target, name, &place))
    return place;
  lift_fail(l, (Type){0}, "the register %s", name);
  return (PhysicalRegister){MAX_UNITS, 0, WORD_BITS};
}

Type defined_type(Lifter *l, const MirOperand *o) {
  if (o->kind == MIR_PHYSICAL)
    return type_int(physical_register(l, o->name).bits);
  if (o->bits)
    return o->is_pointer ? type_ptr(o->bits) : type_int(o->bits);
  char *family = format_string("%.*s", (int)strcspn(o->register_class, "_"), o->register_class);
  const NamedBits *class = find_named_bits(l->request.target->classes, family);
  free(family);
  if (!class)
    lift_fail(l, (Type){0}, "the register class `%s`", o->register_class);
  return type_int(class ? class->bits : WORD_BITS);
}

bool may_be_undefined(const Lifter *l, Content content) {
  return content.holding == HOLDS_UNDEFINED || (content.holding == HOLDS_VALUE && map_get(&l->varying, content.value));
}

Value copied_value(Lifter *l, Content content) {
  return content.holding == HOLDS_UNDEFINED ? ir_undef(l->b.f, type_int(content.type.bits)) : content.value;
}

Content varying_content(Lifter *l, Value v) {
  map_add(&l->varying, v);
  return content_of(l, v);
}

static Content part_of(Lifter *l, Content whole, unsigned low, unsigned bits) {
  if (whole.holding == HOLDS_UNDEFINED)
    return (Content){.holding = HOLDS_UNDEFINED, .type = type_int(bits)};
  bool varies = may_be_undefined(l, whole);
  Value v = varies ? whole.value : content_value(l, whole, type_int(whole.type.bits));
  v = build_extract(&l->b, build_resize(&l->b, v, MAX(low + bits, whole.type.bits), OP_ANYEXT), low, bits);
  return varies ? varying_content(l, v) : content_of(l, v);
}

static Content physical_content(Lifter *l, const char *name) {
  PhysicalRegister place = physical_register(l, name);
  if (place.unit == MAX_UNITS)
    return content_of(l, build_constant(&l->b, place.bits, 0));
  Value held = l->physical.units[place.unit];
  Content content =
      part_of(l, held ? content_of(l, held) : (Content){.holding = HOLDS_UNDEFINED}, place.low, place.bits);
  // A copy of the low half keeps the upper one or clears it, which is then the same.
  if (held && place.bits == HALF_WORD_BITS && ir_op(l->b.f, held) == OP_ZEXT && !ir_flags(l->b.f, held) &&
      ir_bits(l->b.f, held) == WORD_BITS && ir_bits(l->b.f, ir_operand(l->b.f, held, 0)) <= HALF_WORD_BITS)
    content.upper = build_constant(&l->b, HALF_WORD_BITS, 0);
  return content;
}

Value read_physical(Lifter *l, const char *name) {
  Content content = physical_content(l, name);
  return content_value(l, content, content.type);
}

// A copy may come to nothing, so not even one of 32 bits is known to clear the rest.
void write_physical(Lifter *l, const char *name, Value v) {
  PhysicalRegister place = physical_register(l, name);
  if (place.unit == MAX_UNITS || place.low)
    lift_fail(l, (Type){0}, "a write to %s", name);
  else
    l->physical.units[place.unit] = v;
  l->written_units |= 1U << place.unit;
  if (v >= l->first_new)
    vec_push(&l->lifted->registers, v);
}

static Content read_virtual(Lifter *l, const MirOperand *o) {
  Content content = o->index < l->virtuals.count ? l->virtuals.items[o->index] : (Content){0};
  Value here = ir_block(l->b.f, l->b.before);
  if (o->is_undef)
    return (Content){.holding = HOLDS_UNDEFINED, .type = content.holding ? content.type : defined_type(l, o)};
  if (!content.holding)
    return content_of(l, lift_fail(l, type_int(WORD_BITS), "a register that is used before it is defined"));
  if (o->bits && o->bits != content.type.bits)
    lift_malformed(l, (Type){0});
  if (content.block != here) {
    vec_push(&l->crossings, content.block);
    vec_push(&l->crossings, here);
  }
  return content;
}

Content read_content(Lifter *l, const MirOperand *o) {
  if (o->kind == MIR_PHYSICAL && !*o->sub_register)
    return o->is_undef ? (Content){.holding = HOLDS_UNDEFINED, .type = defined_type(l, o)}
                       : physical_content(l, o->name);
  if (o->kind != MIR_VIRTUAL)
    return content_of(l, lift_malformed(l, type_int(WORD_BITS)));
  Content whole = read_virtual(l, o);
  if (!*o->sub_register)
    return whole;
  const NamedBits *part = find_named_bits(l->request.target->sub_registers, o->sub_register);
  if (!part || part->low + part->bits > whole.type.bits)
    return content_of(l, lift_fail(l, whole.type, "the sub-register %s", o->sub_register));
  return part_of(l, whole, part->low, part->bits);
}

Value content_value(Lifter *l, Content content, Type type) {
  if (content.type.bits != type.bits)
    return lift_malformed(l, type);
  switch (content.holding) {
  case HOLDS_UNDEFINED: // GlobalISel's combiners fold it as IR's undef, so what is computed from it varies too
    content.value = l->request.stage == MIR_LEGALIZER ? ir_undef(l->b.f, type_int(type.bits))
                                                      : build_arbitrary(&l->b, type_int(type.bits));
    break;
  case HOLDS_VALUE:
    content.value = may_be_undefined(l, content) ? build_unary(&l->b, OP_FREEZE, 0, content.value) : content.value;
    break;
  case HOLDS_STACK_ADDRESS: return lift_fail(l, type, "the address of an argument on the stack");
  case HOLDS_HIGH_PART: return lift_fail(l, type, "the high part of an address on its own");
  default: return lift_fail(l, type, "the address of the constant pool or of the GOT");
  }
  return type.kind == TYPE_PTR ? build_pointer(&l->b, content.value) : build_integer(&l->b, content.value);
}

Value read_register(Lifter *l, const MirOperand *o, unsigned bits) {
  Content content = read_content(l, o);
  return content_value(l, content, type_int(bits ? bits : content.type.bits));
}

void write_content(Lifter *l, const MirOperand *o, Content content) {
  Type type = defined_type(l, o);
  if (!may_be_undefined(l, content) && (content.holding == HOLDS_VALUE || o->kind == MIR_PHYSICAL))
    content.value = content_value(l, content, type);
  if (content.type.bits != type.bits || *o->sub_register || !o->is_def)
    lift_malformed(l, (Type){0});
  if (o->kind == MIR_PHYSICAL) {
    write_physical(l, o->name, content.holding == HOLDS_UNDEFINED ? 0 : content.value);
    return;
  }
  vec_extend(&l->virtuals, o->index + 1);
  if (l->virtuals.items[o->index].holding)
    lift_fail(l, (Type){0}, "a register that is defined twice");
  content.type = type;
  content.block = ir_block(l->b.f, l->b.before);
  l->virtuals.items[o->index] = content;
  if (content.value >= l->first_new)
    vec_push(&l->lifted->registers, content.value);
}

// A value that the instruction cannot encode would be emitted as another.
static bool is_encodable(const Lifter *l, char letter, Bits value) {
  const MirTable *table = l->opcode->table;
  unsigned bits = letter == 'j' ? SHIFT_AMOUNT_BITS : letter == 'q' ? l->bits : MIN(table->immediate_bits, l->bits);
  if (letter == 'u')
    return bits_length(value) <= table->unsigned_bits;
  if (letter == 'h')
    return value < (l->row->traits & ROW_ON_WORDS ? HALF_WORD_BITS : WORD_BITS);
  return bits_signed_length((SignedBits)value) <= bits || (bits == l->bits && bits_length(value) <= bits);
}

// The linker sees to it that an address fits.
static Value immediate(Lifter *l, const MirOperand *o, char letter) {
  if (o->kind == MIR_GLOBAL && !*o->target_flags && l->bits == WORD_BITS && l->opcode->table == &x86_table &&
      strchr("iqu", letter))
    return content_value(l, symbol_address(l, o), type_int(WORD_BITS));
  if (o->kind != MIR_IMMEDIATE || !is_encodable(l, letter, o->value))
    return lift_malformed(l, type_int(l->bits));
  return build_constant(&l->b, l->bits, o->value);
}

Value input(Lifter *l, unsigned index) {
  const MirOperand *o = l->inputs[index];
  unsigned narrow = l->opcode->source_bits;
  switch (l->letters[index]) {
  case 'r': return read_register(l, o, l->bits);
  case 'n': return read_register(l, o, narrow);
  case 'w':
  case 'a':
  case 't': return read_register(l, o, 0);
  case 'p': return content_value(l, read_content(l, o), type_ptr(WORD_BITS));
  case 'm': return lift_load(l, l->opcode->table->address(l, o), type_int(narrow ? narrow : l->bits));
  default: return immediate(l, o, l->letters[index]);
  }
}

unsigned input_number(Lifter *l, unsigned index, unsigned least, unsigned most) {
  const MirOperand *o = l->inputs[index];
  if (o->kind == MIR_IMMEDIATE && o->value >= least && o->value <= most)
    return (unsigned)o->value;
  lift_malformed(l, (Type){0});
  return least;
}

// A real instruction of 32 bits clears the rest of its x86 register.
void output(Lifter *l, Value v) {
  Content content = content_of(l, v);
  if (l->opcode->table == &x86_table && content.type.bits == HALF_WORD_BITS)
    content.upper = build_constant(&l->b, HALF_WORD_BITS, 0);
  if (l->output_count)
    write_content(l, l->outputs[0], content);
  else
    lift_store(l, l->opcode->table->address(l, l->inputs[0]), v);
}
