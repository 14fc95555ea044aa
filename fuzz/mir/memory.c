// Addresses, loads and stores. A machine reaches whatever lives at an address, so in the exact form each access is
// through a pointer that is made from an integer. What a memory operand claims is checked, and not assumed.
#include "fuzz/mir/lifter.h"

enum { BYTE_BITS = 8, WORD_BYTES = 8, LOW_PART_ALIGN_LOG2 = 11, STACK_ALIGN_LOG2 = 4 };

static const MirObject *find_object(const Lifter *l, const MirOperand *o) {
  VEC_EACH (object, &l->request.mir->objects)
    if (object->kind == o->kind && object->index == o->index)
      return object;
  return NULL;
}

static const Global *find_global(const Lifter *l, const MirOperand *o) {
  const Module *module = l->b.f->module;
  Text name = pool_find(module->pool, o->name, strlen(o->name));
  VEC_EACH (global, &module->globals)
    if (global->name == name && !global->thread_local)
      return global;
  return NULL;
}

Content displaced(Lifter *l, Content address, Bits offset) {
  if (!offset)
    return address;
  if (address.holding == HOLDS_STACK_ADDRESS || address.holding == HOLDS_POOL_ADDRESS) {
    address.offset = (int64_t)((Bits)address.offset + offset);
    return address;
  }
  if (address.holding == HOLDS_VALUE && address.type.kind == TYPE_PTR)
    return content_of(l, build_step(&l->b, 0, address.value, build_constant(&l->b, WORD_BITS, offset)));
  return content_of(l, build_with(&l->b, OP_ADD, content_value(l, address, type_int(WORD_BITS)), offset));
}

Content symbol_address(Lifter *l, const MirOperand *symbol) {
  const Global *global = symbol->kind == MIR_GLOBAL ? find_global(l, symbol) : NULL;
  const MirObject *object = find_object(l, symbol);
  if (global)
    return displaced(l, content_of(l, ir_global_address(l->b.f, (uint32_t)(global - l->b.f->module->globals.items))),
                     symbol->value);
  if (symbol->kind == MIR_GLOBAL)
    return content_of(l, lift_fail(l, type_int(WORD_BITS), "the address of %s", symbol->name));
  if (!object || object->problem)
    return content_of(l, lift_fail(l, type_int(WORD_BITS), "%s", object ? object->problem : "an unlisted object"));
  Content address = l->objects.items[object - l->request.mir->objects.items];
  address.symbol = symbol;
  return displaced(l, address, symbol->value);
}

static bool has_target_flags(Lifter *l, const MirOperand *symbol, const char *target_flags) {
  if (strcmp(symbol->target_flags, target_flags) != 0)
    lift_fail(l, (Type){0}, "target-flags(%s) in %s", symbol->target_flags, l->opcode->name);
  return !l->has_failed;
}

Content high_part(Lifter *l, const MirOperand *symbol, const char *target_flags) {
  has_target_flags(l, symbol, target_flags);
  return (Content){.holding = HOLDS_HIGH_PART, .type = type_int(WORD_BITS), .symbol = symbol};
}

// Two offsets have the same high part if the symbol's alignment keeps a carry from coming between them.
Content join_parts(Lifter *l, Content high, const MirOperand *low, const char *target_flags) {
  const MirOperand *first = high.symbol;
  const Global *global = low->kind == MIR_GLOBAL ? find_global(l, low) : NULL;
  unsigned align_log2 = global ? MIN(global->align_log2, LOW_PART_ALIGN_LOG2) : 0;
  if (has_target_flags(l, low, target_flags) && high.holding == HOLDS_HIGH_PART && first->kind == low->kind &&
      first->index == low->index && strcmp(first->name, low->name) == 0 && !((first->value ^ low->value) >> align_log2))
    return symbol_address(l, low);
  return content_of(l, lift_fail(l, type_int(WORD_BITS), "the low part of an address without its high part"));
}

const MirAccess *find_access(const Lifter *l, bool is_store) {
  VEC_EACH (access, &l->instruction->accesses)
    if (access->is_store == is_store)
      return access;
  return NULL;
}

// A missing memory operand claims nothing.
static MirAccess claims_of(Lifter *l, bool is_store, unsigned bits) {
  const MirAccess *access = find_access(l, is_store);
  unsigned count = 0;
  VEC_EACH (other, &l->instruction->accesses)
    count += other->is_store == is_store;
  if (count > 1)
    lift_fail(l, (Type){0}, "%s with several memory operands", l->opcode->name);
  return access ? *access : (MirAccess){.bits = bits, .pointer = "", .is_store = is_store};
}

// A volatile access is an event, which must be the same on both sides. One that the target cannot make is split.
static bool source_has_volatile(const Lifter *l, Opcode op, Type type) {
  const Function *f = l->request.source;
  bool has_like = false, has_other = false;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v) || ir_op(f, v) != op || !(ir_flags(f, v) & FLAG_VOLATILE))
      continue;
    Type own = ir_accessed_type(f, v);
    has_like |= type_equal(own, type);
    has_other |= own.bits > type.bits || (own.bits == type.bits && !type_equal(own, type));
  }
  return has_like && !has_other;
}

static Value pointer_for(Lifter *l, Content address, const MirAccess *access) {
  Value pointer = content_value(l, address, type_ptr(WORD_BITS));
  if (access->base_align_log2 > access->align_log2) {
    Value base = build_with(&l->b, OP_SUB, build_integer(&l->b, pointer), (Bits)access->offset),
          holds = build_compare_zero(&l->b, CMP_EQ, build_resize(&l->b, base, access->base_align_log2, OP_ZEXT));
    build(&l->b, operation_of(OP_ASSUME, (Type){0}), &holds, 1);
  }
  // A volatile access is compared by its pointer, and not by its address.
  return lift_is_weakened(l) || access->is_volatile ? pointer : build_anonymous_pointer(&l->b, pointer);
}

static Value add_access(Lifter *l, const MirAccess *access, Operation operation, const Value *operands) {
  Type type = access->is_store ? ir_type(l->b.f, operands[0]) : operation.type;
  operation.op = access->is_store ? OP_STORE : OP_LOAD;
  operation.align_log2 = (uint8_t)access->align_log2;
  operation.flags = access->is_volatile ? FLAG_VOLATILE : 0;
  if (access->is_volatile && !source_has_volatile(l, operation.op, type))
    lift_fail(l, (Type){0}, "a volatile access that may have been split or retyped");
  Value v = build(&l->b, operation, operands, access->is_store ? 2 : 1);
  vec_push(&l->hints, (AccessHint){v, access->pointer, access->offset, l->request.stage == MIR_ISEL});
  return v;
}

static Value without_constant_steps(const Function *f, Value v, Bits *offset) {
  for (;; v = ir_operand(f, v, 0)) {
    Opcode op = ir_op(f, v);
    if ((op == OP_ADD || op == OP_GEP) && ir_is_int_constant(f, ir_operand(f, v, 1)))
      *offset += ir_immediate(f, ir_operand(f, v, 1));
    else if (op != OP_PTRTOINT && op != OP_INTTOPTR)
      return v;
  }
}

// A dereferenceable load may be hoisted as far as its address allows, so one is made there too.
static void check_load_claims(Lifter *l, const MirAccess *access, Value pointer, unsigned bits) {
  Function *f = l->b.f;
  Bits offset = 0;
  Value root = without_constant_steps(f, pointer, &offset), here = l->b.before;
  const Global *global = ir_op(f, root) == OP_GLOBAL ? ir_global(f, root) : NULL;
  uint64_t size = global ? global->size : ir_op(f, root) == OP_ALLOCA ? ir_operation(f, root)->size : 0;
  if (ir_op(f, root) == OP_ARGUMENT)
    size = ir_attributes(f, root)->dereferenceable;
  if (access->is_invariant && !(global && global->constant))
    lift_fail(l, (Type){0}, "an invariant load of what is not a constant");
  if (!access->is_dereferenceable || (Bits)(uint64_t)offset + bits / BYTE_BITS <= size)
    return;
  Value bound;
  Content hoisted = displaced(l, content_of(l, build_hoisted(&l->b, root, &bound)), (uint64_t)offset);
  if (id_list_contains(&l->dereferenceable, bound))
    lift_fail(l, (Type){0}, "a dereferenceable load whose address comes from another");
  build_load(&l->b, (Operation){.type = type_int(bits)}, pointer_for(l, hoisted, &(MirAccess){0}));
  l->b.before = here;
}

bool loads_only_bits(const Lifter *l, Value load) {
  return l->request.stage == MIR_ISEL || !ir_attributes(l->b.f, load)->range_count;
}

static Value load_bytes(Lifter *l, Content address, const MirAccess *access, Type type) {
  Attributes claimed = access->range;
  Value pointer = pointer_for(l, address, access);
  check_load_claims(l, access, pointer, type.bits);
  // A narrower range is that of a value with spare bits.
  for (uint32_t i = 0; i < claimed.range_count; i++)
    if (access->range_bits != type.bits &&
        (access->range_bits + BYTE_BITS <= type.bits || access->range_bits > type.bits ||
         claimed.ranges[i][0] >= claimed.ranges[i][1]))
      return lift_fail(l, type, "a !range of another width than its load");
  Operation load = {.type = type, .attributes = attributes_intern(ir_pool(l->b.f), &claimed)};
  // Where the source has stored poison in one byte, the others are still what they were.
  bool by_bytes = !lift_is_weakened(l) && !load.attributes && !access->is_volatile && type.kind == TYPE_INT &&
                  type.bits > BYTE_BITS;
  if (by_bytes)
    load.type = type_vector(type_int(BYTE_BITS), type.bits / BYTE_BITS);
  Value v = add_access(l, access, load, &pointer);
  if (access->is_dereferenceable || access->is_invariant)
    vec_push(&l->dereferenceable, v);
  if (!lift_is_weakened(l) && loads_only_bits(l, v)) // a weakened one is frozen once it has been merged
    v = lift_freeze(l, v);
  return by_bytes ? build(&l->b, operation_of(OP_BITCAST, type), &v, 1) : v;
}

static Value load_argument(Lifter *l, int64_t offset, unsigned bits) {
  uint64_t index = (uint64_t)offset / WORD_BYTES;
  unsigned low = (unsigned)((uint64_t)offset % WORD_BYTES) * BYTE_BITS;
  if (index >= l->stack_words.count || !l->stack_words.items[index] || low + bits > WORD_BITS)
    return lift_fail(l, type_int(bits), "a load from the stack that is not within one argument's word");
  return build_extract(&l->b, l->stack_words.items[index], low, bits);
}

static Value load_known(Lifter *l, Content address, unsigned bits) {
  if (address.holding == HOLDS_STACK_ADDRESS)
    return load_argument(l, address.offset, bits);
  if (address.holding == HOLDS_GOT_ADDRESS && !address.symbol->value)
    return build_resize(&l->b, content_value(l, symbol_address(l, address.symbol), type_int(WORD_BITS)), bits, OP_ZEXT);
  const MirObject *constant = address.holding == HOLDS_POOL_ADDRESS ? find_object(l, address.symbol) : NULL;
  if (!constant || address.offset < 0 || (uint64_t)address.offset + (bits + 7) / BYTE_BITS > constant->size)
    return lift_fail(l, type_int(bits), "a load from outside a constant of the pool or an entry of the GOT");
  return build_constant(&l->b, bits, constant->value >> (unsigned)address.offset * BYTE_BITS);
}

// LLVM gives an entry of the GOT the alignment of its symbol, so that claim is left out of the verdict.
static bool is_aligned_as_claimed(const Lifter *l, Content address, const MirAccess *access) {
  if (address.holding == HOLDS_GOT_ADDRESS)
    return true;
  const MirObject *constant = address.holding == HOLDS_POOL_ADDRESS ? find_object(l, address.symbol) : NULL;
  unsigned known = constant ? constant->align_log2 : STACK_ALIGN_LOG2;
  return MAX(access->align_log2, access->base_align_log2) <= known &&
         !((Bits)address.offset & bits_mask(access->align_log2)) &&
         !(((Bits)address.offset - (Bits)access->offset) & bits_mask(access->base_align_log2));
}

Value lift_load(Lifter *l, Content address, Type type) {
  MirAccess access = claims_of(l, false, type.bits);
  bool is_known = address.holding > HOLDS_UNDEFINED && address.holding != HOLDS_HIGH_PART;
  if (is_known && (access.range_bits || access.is_volatile))
    return lift_fail(l, type, "a load of an argument or a constant that is volatile or has a !range");
  if (is_known && !is_aligned_as_claimed(l, address, &access))
    return lift_fail(l, type, "a load of an argument or a constant that claims more alignment than it has");
  if (is_known)
    return content_value(l, content_of(l, load_known(l, address, type.bits)), type);
  // An aligned load cannot cross into another page, so it may take in bytes that are not its own, and that are unknown.
  if (access.bits < type.bits && !access.is_volatile && access.bits % BYTE_BITS == 0 &&
      type.bits <= (Bits)BYTE_BITS << access.align_log2)
    return build_resize(&l->b, load_bytes(l, address, &access, type_int(access.bits)), type.bits, OP_ANYEXT);
  if (type.bits % BYTE_BITS == 0)
    return load_bytes(l, address, &access, type);
  Value bytes = load_bytes(l, address, &access, type_int(BYTE_BITS * type_store_size(type)));
  return build(&l->b, (Operation){.op = OP_TRUNC, .type = type}, &bytes, 1);
}

void lift_store(Lifter *l, Content address, Value v) {
  Type type = ir_type(l->b.f, v);
  MirAccess access = claims_of(l, true, type.bits);
  if (access.is_invariant || access.is_dereferenceable || access.range_bits)
    lift_fail(l, (Type){0}, "a store that makes the claims of a load");
  v = build_resize(&l->b, build_integer(&l->b, v), BYTE_BITS * type_store_size(type), OP_ZEXT);
  Value pointer = pointer_for(l, address, &access);
  add_access(l, &access, (Operation){0}, (Value[]){v, pointer});
}
