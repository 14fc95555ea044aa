#include "smt/run/scenario.h"

void scenario_begin(Scenario *s, const World *world, Oracle oracle) {
  *s = (Scenario){.world = world, .answers = s->answers, .index = s->index, .oracle = oracle};
  s->answers.count = 0;
  map_clear(&s->index);
}

void scenario_invent(Scenario *s, const World *world, uint64_t seed) {
  static const unsigned small_percents[] = {90, 50, 0, 100, 20};
  scenario_begin(s, world, (Oracle){0});
  s->invents = true;
  s->random.state = seed;
  s->small_percent = small_percents[seed % COUNT_OF(small_percents)];
  s->poison_percent = seed % 8 == 7 ? 25 : 0;
}

void scenario_close(Scenario *s) {
  s->oracle = (Oracle){0};
  s->invents = false;
}

void scenario_assign(Scenario *s, const Scenario *from, const World *world) {
  scenario_begin(s, world, (Oracle){0});
  vec_assign(&s->answers, &from->answers);
  map_assign(&s->index, &from->index);
  s->placed_objects = from->placed_objects;
}

void scenario_free(Scenario *s) {
  vec_free(&s->answers);
  map_free(&s->index);
}

Question scenario_question(const Scenario *s, QuestionKind kind, uint32_t index, unsigned bits, Bits a, Bits b,
                           Bits c) {
  const uint8_t pointer = (uint8_t)s->world->pointer_bits;
  Question q = {.arguments = {a, b, c}, .kind = kind, .index = index, .bits = 1};
  switch (kind) {
  case ASK_ARGUMENT_BITS:
  case ASK_RESULT_BITS: q.bits = bits; break;
  case ASK_ARGUMENT_OBJECT: q.bits = OBJECT_BITS - 1; break;
  case ASK_OBJECT_BASE: q.bits = pointer; break;
  case ASK_OBJECT_SIZE: q.bits = pointer - 1U; break;
  case ASK_BYTE_BITS: q.bits = 8; break;
  case ASK_BYTE_OBJECT:
  case ASK_RESULT_OBJECT:
  case ASK_OWNER: q.bits = OBJECT_BITS; break;
  default: break;
  }
  _Static_assert(EPOCH_BITS == OBJECT_BITS, "the first argument is either");
  if (kind >= ASK_OBJECT_BASE)
    q.argument_bits[0] = kind == ASK_OWNER ? pointer : (uint8_t)OBJECT_BITS;
  if (kind >= ASK_OBJECT_FREED && kind <= ASK_BYTE_WRITTEN)
    q.argument_bits[1] = OBJECT_BITS;
  if (kind >= ASK_BYTE_BITS && kind <= ASK_BYTE_WRITTEN)
    q.argument_bits[2] = pointer;
  return q;
}

static uint64_t find_key(const Scenario *s, const Question *question) {
  uint64_t key = hash_bytes(question, sizeof *question);
  for (uint32_t found; (found = map_get(&s->index, key)) &&
                       memcmp(&s->answers.items[found - 1].question, question, sizeof *question) != 0;)
    key++;
  return key;
}

Answer *scenario_find(const Scenario *s, const Question *question) {
  uint32_t found = map_get(&s->index, find_key(s, question));
  return found ? &s->answers.items[found - 1] : NULL;
}

void scenario_set(Scenario *s, Question question, Bits value) {
  uint64_t key = find_key(s, &question);
  if (!map_get(&s->index, key)) {
    vec_push(&s->answers, (Answer){question, 0});
    map_put(&s->index, key, s->answers.count);
  }
  s->answers.items[map_get(&s->index, key) - 1].value = value & bits_mask(question.bits);
}

// Objects are spread evenly over the address space.
static unsigned slot_bits(const Scenario *s) {
  return s->world->pointer_bits - (s->world->pointer_bits > 32 ? 16 : s->world->pointer_bits > 16 ? 7 : 5);
}

static Bits plainest_answer(Scenario *s, const Question *question) {
  uint32_t object = (uint32_t)question->arguments[0];
  switch (question->kind) {
  case ASK_OBJECT_BASE: return object < OBJECT_FIRST_GLOBAL ? 0 : (Bits)++s->placed_objects << slot_bits(s);
  case ASK_OBJECT_SIZE:
    if (world_global(s->world, object))
      return world_global(s->world, object)->size;
    return world_local(s->world, object) ? world_local(s->world, object)->size : 0;
  case ASK_BYTE_OBJECT: return OBJECT_INTEGER;
  default: return 0;
  }
}

static Bits invented_answer(Scenario *s, const Question *question) {
  switch (question->kind) {
  case ASK_BYTE_BITS: return random_next(&s->random);
  case ASK_BYTE_WRITTEN:
  case ASK_EVENT_STOPS: return random_percent(&s->random, s->small_percent > 50 ? 0 : 20);
  default: return plainest_answer(s, question);
  }
}

Bits scenario_answer(Scenario *s, const Question *question) {
  const Answer *known = scenario_find(s, question);
  if (known)
    return known->value;
  Bits value = s->oracle.answer ? s->oracle.answer(s->oracle.state, question)
               : s->invents     ? invented_answer(s, question)
                                : plainest_answer(s, question);
  scenario_set(s, *question, value);
  return value & bits_mask(question->bits);
}

Bits scenario_ask(Scenario *s, QuestionKind kind, Bits a, Bits b, Bits c) {
  Question question = scenario_question(s, kind, 0, 0, a, b, c);
  return scenario_answer(s, &question);
}

uint32_t scenario_object_at(Scenario *s, Bits address) {
  for (uint32_t i = 0; i < s->answers.count; i++) {
    Answer base = s->answers.items[i];
    uint32_t object = (uint32_t)base.question.arguments[0];
    if (base.question.kind == ASK_OBJECT_BASE && object < OBJECT_FIRST_LOCAL && address >= base.value &&
        address - base.value < scenario_ask(s, ASK_OBJECT_SIZE, object, 0, 0))
      return object;
  }
  return OBJECT_NONE;
}

uint32_t scenario_new_object(Scenario *s, uint64_t size) {
  uint32_t object = MIN(OBJECT_FIRST_GLOBAL + s->world->globals.count + s->made_objects, OBJECT_FIRST_LOCAL - 1);
  s->made_objects++;
  scenario_set(s, scenario_question(s, ASK_OBJECT_SIZE, 0, 0, object, 0, 0), size);
  return object;
}

typedef struct {
  Bits bits;
  uint32_t object;
  bool poison;
} Invention;

static Invention invent_pointer(Scenario *s) {
  Random *random = &s->random;
  if (random_percent(random, s->small_percent > 50 ? 0 : 4))
    return (Invention){0};
  uint32_t known = s->world->globals.count + s->made_objects;
  bool aliases = known && random_percent(random, s->small_percent > 50 ? 3 : 25);
  uint32_t object = aliases ? OBJECT_FIRST_GLOBAL + random_below(random, known)
                            : scenario_new_object(s, (uint64_t)1 << (slot_bits(s) - 1));
  Bits middle = scenario_ask(s, ASK_OBJECT_SIZE, object, 0, 0) / 32 * 16;
  return (Invention){scenario_ask(s, ASK_OBJECT_BASE, object, 0, 0) + middle +
                         (aliases ? 4 * random_below(random, 3) : 0),
                     object, false};
}

static Invention invent(Scenario *s, Type type, unsigned bits) {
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
  else if (bits > 1 && random_percent(random, s->small_percent))
    made.bits = (Bits)random_below(random, 9) - (random_percent(random, 25) ? 5 : 0);
  else
    made.bits = bits == 1 ? random_below(random, 2) : random_boundary_bits(random, bits);
  made.poison = random_percent(random, s->poison_percent);
  return made;
}

void scenario_offer_cell(Scenario *s, QuestionKind bits_kind, uint32_t index, uint32_t epoch, Type type,
                         unsigned cell) {
  if (!s->invents)
    return;
  Question question = scenario_question(s, bits_kind, index, type_cell_bits(type, cell), epoch, 0, 0);
  if (scenario_find(s, &question))
    return;
  Invention made = invent(s, type, question.bits);
  scenario_set(s, question, made.bits);
  scenario_set(s, scenario_question(s, bits_kind + 1, index, 0, epoch, 0, 0), made.poison);
  if (type.kind == TYPE_PTR)
    scenario_set(s, scenario_question(s, bits_kind + 2, index, 0, epoch, 0, 0), made.object);
}

void scenario_offer_memory(Scenario *s, uint32_t object, uint64_t address, Type type) {
  unsigned size = (type.bits + 7U) / 8;
  for (unsigned lane = 0; s->invents && lane < type_lanes(type); lane++, address += size) {
    Question first = scenario_question(s, ASK_BYTE_BITS, 0, 0, 0, object, address);
    if (scenario_find(s, &first))
      continue;
    Invention made = invent(s, type, type.bits);
    for (unsigned i = 0; i < size; i++) {
      Question byte =
          scenario_question(s, ASK_BYTE_BITS, 0, 0, 0, object, address + (s->world->big_endian ? size - 1 - i : i));
      if (scenario_find(s, &byte))
        continue;
      scenario_set(s, byte, made.bits >> 8 * i);
      if (made.poison)
        scenario_set(s, scenario_question(s, ASK_BYTE_POISON, 0, 0, 0, object, byte.arguments[2]), 1);
      if (type.kind == TYPE_PTR && made.object)
        scenario_set(s, scenario_question(s, ASK_BYTE_OBJECT, 0, 0, 0, object, byte.arguments[2]), made.object);
    }
  }
}
