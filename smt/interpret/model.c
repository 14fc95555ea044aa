#include "smt/interpret/model.h"

void model_begin(Model *s, const PairContext *context, Oracle oracle) {
  *s = (Model){.context = context, .assignments = s->assignments, .index = s->index, .oracle = oracle};
  s->assignments.count = 0;
  map_clear(&s->index);
}

void model_invent(Model *s, const PairContext *context, uint64_t seed) {
  static const unsigned small_percents[] = {90, 50, 0, 100, 20};
  model_begin(s, context, (Oracle){0});
  s->invents = true;
  s->random.state = seed;
  s->small_percent = small_percents[seed % COUNT_OF(small_percents)];
  s->poison_percent = seed % 8 == 7 ? 25 : 0;
}

void model_close(Model *s) {
  s->oracle = (Oracle){0};
  s->invents = false;
}

void model_assign(Model *s, const Model *from, const PairContext *context) {
  model_begin(s, context, (Oracle){0});
  vec_assign(&s->assignments, &from->assignments);
  map_assign(&s->index, &from->index);
  s->placed_objects = from->placed_objects;
}

void model_free(Model *s) {
  vec_free(&s->assignments);
  map_free(&s->index);
}

InputSymbol model_symbol(const Model *s, SymbolKind kind, uint32_t index, unsigned bits, Bits a, Bits b, Bits c) {
  const uint8_t pointer = (uint8_t)s->context->pointer_bits;
  InputSymbol q = {.arguments = {a, b, c}, .kind = kind, .index = index, .bits = 1};
  switch (kind) {
  case SYMBOL_ARGUMENT_BITS:
  case SYMBOL_RESULT_BITS: q.bits = bits; break;
  case SYMBOL_ARGUMENT_OBJECT: q.bits = OBJECT_BITS - 1; break;
  case SYMBOL_OBJECT_BASE: q.bits = pointer; break;
  case SYMBOL_OBJECT_SIZE: q.bits = pointer - 1U; break;
  case SYMBOL_BYTE_BITS: q.bits = 8; break;
  case SYMBOL_BYTE_OBJECT:
  case SYMBOL_RESULT_OBJECT:
  case SYMBOL_OWNER: q.bits = OBJECT_BITS; break;
  default: break;
  }
  _Static_assert(EPOCH_BITS == OBJECT_BITS, "the first argument is either");
  if (kind >= SYMBOL_OBJECT_BASE)
    q.argument_bits[0] = kind == SYMBOL_OWNER ? pointer : (uint8_t)OBJECT_BITS;
  if (kind >= SYMBOL_OBJECT_FREED && kind <= SYMBOL_BYTE_WRITTEN)
    q.argument_bits[1] = OBJECT_BITS;
  if (kind >= SYMBOL_BYTE_BITS && kind <= SYMBOL_BYTE_WRITTEN)
    q.argument_bits[2] = pointer;
  return q;
}

static uint64_t find_key(const Model *s, const InputSymbol *input) {
  uint64_t key = hash_bytes(input, sizeof *input);
  for (uint32_t found;
       (found = map_get(&s->index, key)) && memcmp(&s->assignments.items[found - 1].input, input, sizeof *input) != 0;)
    key++;
  return key;
}

Assignment *model_find(const Model *s, const InputSymbol *input) {
  uint32_t found = map_get(&s->index, find_key(s, input));
  return found ? &s->assignments.items[found - 1] : NULL;
}

void model_set(Model *s, InputSymbol input, Bits value) {
  uint64_t key = find_key(s, &input);
  if (!map_get(&s->index, key)) {
    vec_push(&s->assignments, (Assignment){input, 0});
    map_put(&s->index, key, s->assignments.count);
  }
  s->assignments.items[map_get(&s->index, key) - 1].value = value & bits_mask(input.bits);
}

// Objects are spread evenly over the address space.
static unsigned slot_bits(const Model *s) {
  enum { SLOTS_LOG2_OF_64 = 16, SLOTS_LOG2_OF_32 = 7, SLOTS_LOG2_OF_16 = 5 };
  unsigned bits = s->context->address_bits;
  if (bits > 32)
    return bits - SLOTS_LOG2_OF_64;
  return bits - (bits > 16 ? SLOTS_LOG2_OF_32 : SLOTS_LOG2_OF_16);
}

static Bits plainest_answer(Model *s, const InputSymbol *input) {
  uint32_t object = (uint32_t)input->arguments[0];
  switch (input->kind) {
  case SYMBOL_OBJECT_BASE: return object < OBJECT_FIRST_GLOBAL ? 0 : (Bits)++s->placed_objects << slot_bits(s);
  case SYMBOL_OBJECT_SIZE:
    if (context_global(s->context, object))
      return context_global(s->context, object)->size;
    return context_local(s->context, object) ? context_local(s->context, object)->size : 0;
  case SYMBOL_BYTE_OBJECT: return OBJECT_INTEGER;
  default: return 0;
  }
}

// No load has asked for this byte, so it is being copied. A copy keeps poison to its own byte, and an integer does not.
static Bits invent_byte(Model *s, InputSymbol byte) {
  enum { POISON_PERCENT = 8 };
  if (s->small_percent <= 50 && random_percent(&s->random, POISON_PERCENT))
    model_set(s, model_symbol(s, SYMBOL_BYTE_POISON, 0, 0, byte.arguments[0], byte.arguments[1], byte.arguments[2]), 1);
  return random_next(&s->random);
}

static Bits invented_answer(Model *s, const InputSymbol *input) {
  switch (input->kind) {
  case SYMBOL_BYTE_BITS: return invent_byte(s, *input);
  case SYMBOL_ARGUMENT_POISON: // the flags for undef, which no offer has set
  case SYMBOL_BYTE_WRITTEN:
  case SYMBOL_EVENT_STOPS: return random_percent(&s->random, s->small_percent > 50 ? 0 : 20);
  default: return plainest_answer(s, input);
  }
}

Bits model_value(Model *s, const InputSymbol *input) {
  const Assignment *known = model_find(s, input);
  if (known)
    return known->value;
  Bits value;
  if (s->oracle.answer)
    value = s->oracle.answer(s->oracle.state, input);
  else
    value = s->invents ? invented_answer(s, input) : plainest_answer(s, input);
  model_set(s, *input, value);
  return value & bits_mask(input->bits);
}

Bits model_read(Model *s, SymbolKind kind, Bits a, Bits b, Bits c) {
  InputSymbol input = model_symbol(s, kind, 0, 0, a, b, c);
  return model_value(s, &input);
}

bool model_is_undef(Model *s, uint32_t argument_scalar) {
  InputSymbol flag = model_symbol(s, SYMBOL_ARGUMENT_POISON, FIRST_UNDEF_FLAG + argument_scalar, 1, 0, 0, 0);
  return model_value(s, &flag);
}

uint32_t model_object_at(Model *s, Bits address) {
  for (uint32_t i = 0; i < s->assignments.count; i++) {
    Assignment base = s->assignments.items[i];
    uint32_t object = (uint32_t)base.input.arguments[0];
    if (base.input.kind == SYMBOL_OBJECT_BASE && object < OBJECT_FIRST_LOCAL && address >= base.value &&
        address - base.value < model_read(s, SYMBOL_OBJECT_SIZE, object, 0, 0))
      return object;
  }
  return OBJECT_NONE;
}

uint32_t model_new_object(Model *s, uint64_t size) {
  uint32_t object = MIN(OBJECT_FIRST_GLOBAL + s->context->globals.count + s->made_objects, OBJECT_FIRST_LOCAL - 1);
  s->made_objects++;
  model_set(s, model_symbol(s, SYMBOL_OBJECT_SIZE, 0, 0, object, 0, 0), size);
  return object;
}

typedef struct {
  Bits bits;
  uint32_t object;
  bool poison;
} Invention;

static Invention invent_pointer(Model *s) {
  Random *random = &s->random;
  if (random_percent(random, s->small_percent > 50 ? 0 : 4))
    return (Invention){0};
  uint32_t known = s->context->globals.count + s->made_objects;
  bool aliases = known && random_percent(random, s->small_percent > 50 ? 3 : 25);
  uint32_t object = aliases
                        ? OBJECT_FIRST_GLOBAL + random_below(random, known)
                        : model_new_object(s, s->object_bytes ? s->object_bytes : (uint64_t)1 << (slot_bits(s) - 1));
  Bits middle = model_read(s, SYMBOL_OBJECT_SIZE, object, 0, 0) / 32 * 16;
  return (Invention){model_read(s, SYMBOL_OBJECT_BASE, object, 0, 0) + middle +
                         (aliases ? 4 * random_below(random, 3) : 0),
                     object, false};
}

// Small numbers, the edges of each class, or any bits at all.
static Bits invent_float(Model *s, unsigned bits) {
  Random *random = &s->random;
  const Bits edges[] = {0, (Bits)1 << ieee_fraction_bits(bits), ieee_round(1, bits), ieee_infinity(bits),
                        ieee_preferred_nan(bits)};
  Bits sign = random_percent(random, 40) ? bits_sign(bits) : 0;
  if (random_percent(random, s->small_percent))
    return sign | ieee_round(random_below(random, 9) / 2.0, bits);
  if (random_percent(random, 50))
    return sign ^ (edges[random_below(random, COUNT_OF(edges))] + random_below(random, 4) - 1);
  return random_percent(random, 50) ? random_next(random)
                                    : sign | ieee_from_unsigned(random_boundary_bits(random, 64), bits);
}

static Invention invent(Model *s, Type type, unsigned bits) {
  Random *random = &s->random;
  if (s->genes) {
    uint64_t gene = s->genes[s->inventions % s->gene_count];
    random->state = gene + s->inventions / s->gene_count;
    s->small_percent = gene % 4 ? 20 : 100;
    s->poison_percent = gene % 64 == 1 ? 100 : 0;
  }
  s->inventions++;
  Invention made = {.object = OBJECT_INTEGER};
  if (type.kind == TYPE_PTR)
    made = invent_pointer(s);
  else if (type_is_ieee(s->context->pool, type))
    made.bits = invent_float(s, bits);
  else if (bits > 1 && random_percent(random, s->small_percent))
    made.bits = (Bits)random_below(random, 9) - (random_percent(random, 25) ? 5 : 0);
  else
    made.bits = bits == 1 ? random_below(random, 2) : random_boundary_bits(random, bits);
  made.poison = random_percent(random, s->poison_percent);
  return made;
}

void model_offer_scalar(Model *s, SymbolKind bits_kind, uint32_t index, uint32_t epoch, Type type) {
  if (!s->invents)
    return;
  InputSymbol input = model_symbol(s, bits_kind, index, type.bits, epoch, 0, 0);
  if (model_find(s, &input))
    return;
  Invention made = invent(s, type, input.bits);
  model_set(s, input, made.bits);
  model_set(s, model_symbol(s, bits_kind + 1, index, 0, epoch, 0, 0), made.poison);
  if (type.kind == TYPE_PTR)
    model_set(s, model_symbol(s, bits_kind + 2, index, 0, epoch, 0, 0), made.object);
}

void model_offer_memory(Model *s, uint32_t object, uint64_t address, Type type) {
  unsigned size = (type.bits + 7U) / 8;
  for (unsigned lane = 0; s->invents && lane < type_lanes(type); lane++, address += size) {
    InputSymbol first = model_symbol(s, SYMBOL_BYTE_BITS, 0, 0, 0, object, address);
    if (model_find(s, &first))
      continue;
    Invention made = invent(s, type, type.bits);
    for (unsigned i = 0; i < size; i++) {
      InputSymbol byte =
          model_symbol(s, SYMBOL_BYTE_BITS, 0, 0, 0, object, address + (s->context->big_endian ? size - 1 - i : i));
      if (model_find(s, &byte))
        continue;
      model_set(s, byte, made.bits >> 8 * i);
      if (made.poison)
        model_set(s, model_symbol(s, SYMBOL_BYTE_POISON, 0, 0, 0, object, byte.arguments[2]), 1);
      if (type.kind == TYPE_PTR && made.object)
        model_set(s, model_symbol(s, SYMBOL_BYTE_OBJECT, 0, 0, 0, object, byte.arguments[2]), made.object);
    }
  }
}
