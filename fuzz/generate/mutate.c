// Inventing and changing genomes. This may change freely: it gives no stored byte its meaning.
// The second argument of `maybe` and `random_percent` is a chance in percent.
#include "fuzz/generate/genome.h"

enum { USUAL_MAX_GENES = 20, FRESH_PERCENT = 35 };
// The usual widths begin with those of registers, and end with odd ones.
enum { REGISTER_TYPES = 10, ODD_TYPES = 6 };
enum { POWER_OF_TWO_ELEMENTS = 6 }; // the element types begin with these

// Each call draws its own mix, so that one input is all flags and the next all loads.
typedef struct {
  Random *random;
  unsigned flag_percent, constant_percent, odd_width_percent, undef_percent, share_percent;
  Genome *genome;
  uint32_t at; // where the next gene goes
} Inventor;

static uint8_t any_byte(Random *random) { return (uint8_t)random_next(random); }
static unsigned one_of(Random *random, unsigned a, unsigned b, unsigned c) {
  return (unsigned[]){a, b, c}[random_below(random, 3)];
}

static Inventor new_inventor(Genome *genome, Random *random) {
  Inventor v = {.random = random, .genome = genome, .at = genome->count};
  v.flag_percent = one_of(random, 30, 60, 90);
  v.constant_percent = one_of(random, 30, 60, 80);
  v.odd_width_percent = one_of(random, 0, 10, 40);
  v.undef_percent = one_of(random, 0, 0, 20);
  v.share_percent = one_of(random, 5, 20, 50);
  return v;
}

static uint8_t first_reference(const Inventor *v) {
  return random_percent(v->random, v->share_percent / 2) ? (uint8_t)(1 + random_below(v->random, 4)) : 0;
}

static uint8_t other_reference(const Inventor *v) {
  Random *random = v->random;
  if (random_percent(random, v->undef_percent))
    return random_percent(random, 85) ? REFER_UNDEF : REFER_POISON;
  if (random_percent(random, v->constant_percent))
    return (uint8_t)(REFER_CONSTANT + random_below(random, 3));
  if (random_percent(random, 30 + v->share_percent))
    return (uint8_t)random_below(random, 4);
  return (uint8_t)(one_of(random, REFER_ARGUMENT, REFER_MEMORY, REFER_OLD_ARGUMENT) + random_below(random, 4));
}

static void write_constant(Gene *gene, uint32_t word) {
  for (unsigned i = 0; i < sizeof gene->constant; i++)
    gene->constant[i] = (uint8_t)(word >> 8 * i);
}

static void invent_constant(Gene *gene, Random *random) {
  uint32_t word = (uint32_t)random_next(random);
  unsigned style = random_percent(random, 60) ? STYLE_SIGNED : random_below(random, STYLE_COUNT);
  if (style <= STYLE_NEAR_SIGN && random_percent(random, 90))
    word = one_of(random, random_below(random, 5) - 2, random_below(random, 34), random_below(random, 600) - 300);
  if (style == STYLE_SIGNED && random_percent(random, 12))
    word = UINT32_MAX;
  if (style == STYLE_MASK && random_percent(random, 60))
    word = 8 * (1 + random_below(random, 4)) - random_below(random, 3);
  gene->style = (uint8_t)(style + STYLE_COUNT * (random_percent(random, 35) ? random_below(random, 5) : 0));
  write_constant(gene, word);
}

// Rewrites often hinge on two constants that are equal, opposite or one apart.
static void echo_constant(Gene *gene, const Gene *earlier, Random *random) {
  uint32_t word = 0;
  for (unsigned i = 0; i < sizeof gene->constant; i++)
    word |= (uint32_t)earlier->constant[i] << 8 * i;
  gene->style = (uint8_t)(gene->style - gene->style % STYLE_COUNT + earlier->style % STYLE_COUNT);
  write_constant(gene, one_of(random, word, -word, random_percent(random, 50) ? word + 1 : ~word));
}

static uint8_t invent_type(const Inventor *v) {
  if (!random_percent(v->random, v->odd_width_percent))
    return (uint8_t)random_below(v->random, REGISTER_TYPES);
  if (random_percent(v->random, 70))
    return (uint8_t)(REGISTER_TYPES + random_below(v->random, ODD_TYPES));
  return gene_type(1 + random_below(v->random, MAX_BITS));
}

static Gene invent_gene(const Inventor *v, GeneKind kind) {
  Random *random = v->random;
  Gene gene = {.kind = (uint8_t)kind,
               .op = any_byte(random),
               .a = first_reference(v),
               .b = other_reference(v),
               .c = any_byte(random)};
  gene.type = invent_type(v);
  gene.flags = random_percent(random, v->flag_percent) ? any_byte(random) : 0;
  invent_constant(&gene, random);
  if (v->at && random_percent(random, v->share_percent))
    echo_constant(&gene, &v->genome->genes[v->at - 1 - random_below(random, MIN(v->at, 3))], random);
  if (kind == GENE_COMPARE && random_percent(random, 50))
    gene.op = (uint8_t)one_of(random, CMP_EQ, CMP_NE, random_percent(random, 60) ? CMP_ULT : CMP_UGT);
  if (kind == GENE_BINARY && random_percent(random, 8))
    gene.flags |= SWAPS_OPERANDS;
  if (kind == GENE_BINARY && random_percent(random, 80))
    gene.op %= BINARY_FIRST_DIVISION;
  if (kind == GENE_ADDRESS && random_percent(random, 70))
    gene.flags &= 2;
  if (kind == GENE_ADDRESS && random_percent(random, 50))
    gene.op %= POWER_OF_TWO_ELEMENTS;
  if ((kind == GENE_LOAD || kind == GENE_STORE) && random_percent(random, 85))
    gene.op = gene.flags = 0;
  if (kind == GENE_STORE)
    gene.b = first_reference(v);
  if (kind == GENE_SELECT || kind == GENE_SELECT_ADDRESS)
    gene.c = (uint8_t)one_of(random, 0, REFER_ARGUMENT, REFER_CONSTANT);
  if (kind == GENE_IF || kind == GENE_EXIT)
    gene.a = (uint8_t)one_of(random, 0, REFER_ARGUMENT, REFER_CONSTANT);
  if (kind == GENE_LOOP)
    gene.a = (uint8_t)one_of(random, REFER_CONSTANT, REFER_CONSTANT, REFER_ARGUMENT);
  return gene;
}

// Returns the new gene, for the caller to adjust.
static Gene *add(Inventor *v, GeneKind kind) {
  Genome *genome = v->genome;
  if (genome->count == MAX_GENES)
    genome->count--;
  v->at = MIN(v->at, genome->count);
  memmove(genome->genes + v->at + 1, genome->genes + v->at, (genome->count++ - v->at) * sizeof(Gene));
  genome->genes[v->at] = invent_gene(v, kind);
  return &genome->genes[v->at++];
}

static bool maybe(const Inventor *v, unsigned percent) { return random_percent(v->random, percent); }

static GeneKind arithmetic_or_cast(const Inventor *v, unsigned arithmetic_percent, unsigned extension_percent) {
  if (maybe(v, arithmetic_percent))
    return GENE_BINARY;
  return maybe(v, extension_percent) ? GENE_EXTEND : GENE_TRUNCATE;
}

static void add_operations(Inventor *v, unsigned most) {
  for (unsigned i = random_below(v->random, most + 1); i--;)
    add(v, arithmetic_or_cast(v, 80, 50));
}

static void add_value(Inventor *v) {
  if (maybe(v, 50))
    add(v, GENE_LOAD)->a = maybe(v, 70) ? REFER_ARGUMENT : 0;
  else
    add(v, GENE_BINARY)->a =
        (uint8_t)one_of(v->random, REFER_ARGUMENT, REFER_MEMORY, maybe(v, 80) ? first_reference(v) : REFER_CONSTANT);
  add_operations(v, 2);
}

static void add_boundary(Inventor *v) { add(v, maybe(v, 60) ? GENE_EXIT : GENE_IF); }

static Gene *add_mask(Inventor *v) {
  uint8_t width =
      maybe(v, 60) ? (uint8_t)(8 * (1 + random_below(v->random, 4)) - random_below(v->random, 2)) : any_byte(v->random);
  Gene *mask = add(v, GENE_BINARY);
  *mask = (Gene){.kind = GENE_BINARY, .op = BINARY_AND, .b = REFER_CONSTANT, .style = STYLE_MASK, .constant = {width}};
  return mask;
}

static void add_extension(Inventor *v) {
  add_value(v);
  bool is_masked = maybe(v, 30);
  if (is_masked && maybe(v, 50))
    add(v, GENE_BINARY)->op = BINARY_SHL; // a shift, whose stray bits a mask hides
  if (maybe(v, 15))
    add_boundary(v);
  add(v, GENE_EXTEND);
  if (is_masked)
    add_mask(v);
}

static void add_field_step(Inventor *v, unsigned op, ConstantStyle style, unsigned bits) {
  *add(v, GENE_BINARY) = (Gene){.kind = GENE_BINARY,
                                .op = (uint8_t)op,
                                .flags = (uint8_t)random_below(v->random, 4),
                                .b = REFER_CONSTANT,
                                .style = (uint8_t)style,
                                .constant = {(uint8_t)random_below(v->random, bits * 3 / 4)}};
}

// Bit-field arithmetic, at a width just under a register's. Doubling a width leaves room for nearly any result, which
// hides mistakes about overflow.
static void add_bit_field(Inventor *v) {
  unsigned wide = maybe(v, 50) ? 32 : 64, narrow = wide - 1 - random_below(v->random, wide / 4);
  *add(v, GENE_LOAD) = (Gene){.kind = GENE_LOAD, .type = gene_type(maybe(v, 50) ? 8 : 16), .a = REFER_ARGUMENT};
  *add(v, GENE_EXTEND) = (Gene){.kind = GENE_EXTEND, .op = maybe(v, 30), .type = gene_type(narrow)};
  // One of and, or and xor; then anything, but often a left shift.
  add_field_step(v, BINARY_AND + random_below(v->random, 3), maybe(v, 70) ? STYLE_HIGH_MASK : STYLE_MASK, narrow);
  add_field_step(v, maybe(v, 50) ? BINARY_SHL : random_below(v->random, BINARY_FIRST_REPEAT), STYLE_UNSIGNED, narrow);
  *add(v, GENE_EXTEND) = (Gene){.kind = GENE_EXTEND, .op = maybe(v, 50), .type = gene_type(wide)};
  if (maybe(v, 70))
    add_mask(v)->constant[0] = (uint8_t)(narrow - random_below(v->random, 4));
}

static void add_casts(Inventor *v) {
  add(v, GENE_LOAD)->a = REFER_ARGUMENT;
  for (unsigned i = 0, count = 2 + random_below(v->random, 3); i < count; i++) {
    if (maybe(v, 20))
      add(v, GENE_BINARY);
    Gene *cast = add(v, i % 2 && i + 1 < count ? GENE_TRUNCATE : GENE_EXTEND);
    cast->a = 0;
    if (i + 1 < count && maybe(v, 60))
      cast->type = (uint8_t)(i % 2 ? 2 + random_below(v->random, 2) : 2 * random_below(v->random, 2));
  }
}

static void add_steps(Inventor *v, uint8_t base) {
  for (unsigned i = 0, count = one_of(v->random, 1, 1, 2); i < count; i++) {
    Gene *step = add(v, GENE_ADDRESS);
    step->a = i ? 0 : base;
    unsigned variable_percent = count == 1 ? 75 : 55;
    step->b = maybe(v, variable_percent) ? first_reference(v) : REFER_CONSTANT;
  }
}

static uint8_t any_base(const Inventor *v) {
  if (maybe(v, 1))
    return REFER_POISON;
  return (uint8_t)one_of(v->random, REFER_ARGUMENT, REFER_OLD_ARGUMENT,
                         maybe(v, 70) ? REFER_CONSTANT + random_below(v->random, 3) : 0);
}

static void add_access(Inventor *v) {
  if (maybe(v, 2))
    add(v, GENE_TO_POINTER)->op = UNUSUAL_OP;
  if (maybe(v, 75))
    add_boundary(v);
  add(v, maybe(v, 70) ? GENE_LOAD : GENE_STORE)->a = 0;
}

static void add_address(Inventor *v) {
  if (maybe(v, 65))
    add_extension(v);
  else
    add(v, GENE_BINARY)->a = REFER_ARGUMENT;
  add_steps(v, any_base(v));
  add_access(v);
}

// Two addresses that are alike but for one field.
static void add_alternatives(Inventor *v) {
  bool by_branch = maybe(v, 50);
  if (maybe(v, 20))
    add(v, GENE_COMPARE);
  if (by_branch)
    add(v, GENE_IF)->a = REFER_ARGUMENT;
  Gene *step = add(v, GENE_ADDRESS);
  step->a = any_base(v);
  step->b = (uint8_t)one_of(v->random, 0, REFER_OLD_ARGUMENT, REFER_CONSTANT);
  Gene first = *step;
  if (by_branch)
    add(v, GENE_ELSE);
  step = add(v, GENE_ADDRESS);
  Gene fresh = *step;
  *step = first;
  switch (random_below(v->random, 5)) {
  case 0: step->a = any_base(v); break;
  case 1: step->b = fresh.b; break;
  case 2: step->op = fresh.op; break;
  case 3: invent_constant(step, v->random); break;
  default: *step = fresh; step->a = (uint8_t)random_below(v->random, 2);
  }
  add(v, by_branch ? GENE_END : GENE_SELECT_ADDRESS)->b = 1;
}

static void add_chosen_address(Inventor *v) {
  add_alternatives(v);
  add_access(v);
}

static void add_loop(Inventor *v) {
  add(v, GENE_LOOP);
  add_operations(v, maybe(v, 50));
  if (maybe(v, 80))
    add_steps(v, any_base(v));
  if (maybe(v, 25))
    add_alternatives(v);
  bool is_inside = maybe(v, 70);
  if (is_inside)
    add_access(v);
  add(v, GENE_END);
  if (!is_inside)
    add_access(v);
}

static void add_integer_address(Inventor *v) {
  add(v, GENE_TO_INTEGER)->a = any_base(v);
  add(v, GENE_BINARY)->op = (uint8_t)random_below(v->random, 2);
  add(v, GENE_TO_POINTER);
  add_access(v);
}

static void add_lane(Inventor *v) {
  Gene *extract = add(v, GENE_EXTRACT);
  extract->a = maybe(v, 80) ? REFER_ARGUMENT : REFER_MEMORY;
  extract->b = maybe(v, 85) ? REFER_CONSTANT : extract->b;
  for (unsigned i = one_of(v->random, 1, 1, 3); i--;) {
    Gene *link = add(v, GENE_BINARY);
    link->op =
        (uint8_t)(maybe(v, 30) ? BINARY_FIRST_DIVISION + random_below(v->random, BINARY_COUNT - BINARY_FIRST_DIVISION)
                               : random_below(v->random, BINARY_FIRST_DIVISION));
    link->b = maybe(v, 90) ? REFER_CONSTANT : link->b;
  }
  add(v, GENE_STORE)->a = REFER_ARGUMENT;
}

static void add_decision(Inventor *v) {
  add_value(v);
  add(v, GENE_COMPARE);
  if (maybe(v, 20))
    add(v, GENE_FREEZE);
  Gene *user = add(v, (GeneKind)one_of(v->random, GENE_SELECT, GENE_IF, maybe(v, 50) ? GENE_EXIT : GENE_EXTEND));
  if (user->kind == GENE_SELECT)
    user->a = other_reference(v);
  // Its condition or operand is the comparison.
  if (user->kind == GENE_SELECT)
    user->c = 0;
  else
    user->a = 0;
  if (user->kind != GENE_SELECT && maybe(v, 70))
    add(v, GENE_BINARY)->a = (uint8_t)(1 + random_below(v->random, 3));
}

// A value is used again, in another block or at another width.
static void add_second_user(Inventor *v) {
  if (maybe(v, 50))
    add_boundary(v);
  add(v, (GeneKind)one_of(v->random, GENE_BINARY, GENE_EXTEND, GENE_TRUNCATE))->a =
      (uint8_t)(1 + random_below(v->random, 3));
}

// A narrow value has a second user that extends it again, through a trunc or not.
static void add_shared_extension(Inventor *v) {
  add_extension(v);
  if (maybe(v, 50))
    add_steps(v, any_base(v));
  if (maybe(v, 50))
    add(v, GENE_TRUNCATE)->a = 0;
  else
    add(v, GENE_BINARY)->a = 1;
  add(v, GENE_EXTEND)->a = (uint8_t)random_below(v->random, 3);
  if (maybe(v, 50))
    add_steps(v, any_base(v));
}

// Two indices that start from one value, which address type promotion widens together.
static void add_twin_indices(Inventor *v) {
  uint8_t type = (uint8_t)random_below(v->random, 4);
  for (unsigned i = 0; i < 2; i++) {
    Gene *operation = add(v, GENE_BINARY);
    operation->a = REFER_OLD_ARGUMENT;
    operation->b = REFER_CONSTANT;
    operation->type = type;
    operation->flags |= maybe(v, 80) ? FLAG_NSW : 0;
    if (maybe(v, 30))
      add_operations(v, 1);
    *add(v, GENE_EXTEND) = (Gene){.kind = GENE_EXTEND, .op = 1, .type = 1};
    add(v, GENE_ADDRESS)->b = 0;
    if (!i && maybe(v, 40))
      add(v, maybe(v, 50) ? GENE_IF : GENE_ELSE);
  }
}

static Gene *add_partial_user(Inventor *v) {
  if (maybe(v, 40))
    return add_mask(v);
  GeneKind other = maybe(v, 50) ? GENE_BINARY : GENE_EXTEND;
  return add(v, (GeneKind)one_of(v->random, GENE_TRUNCATE, GENE_TRUNCATE, other));
}

// One value has several users, each of which needs only some of its bits.
static void add_fan(Inventor *v) {
  add(v, maybe(v, 70) ? GENE_LOAD : GENE_EXTEND)->a = REFER_ARGUMENT;
  for (uint8_t i = 0, count = (uint8_t)(2 + random_below(v->random, 2)); i < count; i++) {
    if (maybe(v, 15))
      add_boundary(v);
    add_partial_user(v)->a = i;
  }
}

// Casts and arithmetic at small widths, ending in a comparison.
static void add_narrow_tree(Inventor *v) {
  static const uint8_t narrow_types[] = {2, 3, 2, 3, 13, 10}; // i16, i8, i5 and i24 among the usual widths
  for (unsigned i = 0, count = 1 + random_below(v->random, 5); i <= count; i++) {
    Gene *link = add(v, i == count ? GENE_COMPARE : arithmetic_or_cast(v, 50, 55));
    if (link->kind != GENE_EXTEND || maybe(v, 50))
      link->type = narrow_types[random_below(v->random, COUNT_OF(narrow_types))];
    bool is_plain = link->kind == GENE_EXTEND || maybe(v, 50); // add, sub or zext
    if (is_plain && link->kind != GENE_COMPARE)
      link->op = link->kind == GENE_BINARY ? link->op % 2 : 0;
    link->a = i ? (uint8_t)maybe(v, 25) : (uint8_t)one_of(v->random, REFER_ARGUMENT, REFER_MEMORY, REFER_CONSTANT);
  }
}

// A value is loaded, changed and stored back, which some targets do in one instruction.
static void add_update(Inventor *v) {
  uint8_t flags = maybe(v, 30) ? ATOMIC_ACCESS : 0;
  Gene *load = add(v, GENE_LOAD);
  *load = (Gene){.kind = GENE_LOAD, .flags = flags, .type = load->type, .a = REFER_ARGUMENT};
  add(v, GENE_BINARY)->a = 0;
  *add(v, GENE_STORE) = (Gene){.kind = GENE_STORE, .flags = flags};
}

static void add_any(Inventor *v) { add(v, (GeneKind)random_below(v->random, GENE_KIND_COUNT)); }

static void add_phrase(Inventor *v) {
  static void (*const phrases[])(Inventor *) = {
      add_extension,    add_extension,       add_extension, add_casts,       add_shared_extension,
      add_twin_indices, add_address,         add_address,   add_address,     add_chosen_address,
      add_loop,         add_integer_address, add_lane,      add_decision,    add_decision,
      add_second_user,  add_second_user,     add_fan,       add_narrow_tree, add_update,
      add_bit_field,    add_bit_field,       add_any,       add_any};
  phrases[random_below(v->random, COUNT_OF(phrases))](v);
}

static void invent_header(GenomeHeader *header, Random *random) {
  *header = (GenomeHeader){GENOME_VERSION, (uint8_t)(FIRST_TARGET_BY_PLACE + random_below(random, target_count)), 0,
                           random_percent(random, 15) ? any_byte(random) : 0};
  static const uint8_t percents[] = {35, 60, 30, 8, 8}; // by trait
  for (unsigned i = 0; i < COUNT_OF(percents); i++)
    header->traits |= (uint8_t)(random_percent(random, percents[i]) << i);
}

void genome_invent(Genome *genome, Random *random) {
  genome->count = 0;
  invent_header(&genome->header, random);
  Inventor v = new_inventor(genome, random);
  for (unsigned i = 1 + random_below(random, 3); i--;)
    add_phrase(&v);
}

static void remove_genes(Genome *genome, uint32_t first, uint32_t count) {
  count = MIN(count, genome->count - first);
  genome->count -= count;
  memmove(genome->genes + first, genome->genes + first + count, (genome->count - first) * sizeof(Gene));
}

static void change_field(Gene *gene, const Inventor *v) {
  Gene fresh = invent_gene(v, (GeneKind)(gene->kind % GENE_KIND_COUNT));
  switch (random_below(v->random, 9)) {
  case 0: gene->op = fresh.op; break;
  case 1: gene->flags ^= (uint8_t)(1 << random_below(v->random, 3)); break;
  case 2: gene->type = fresh.type; break;
  case 3: gene->a = maybe(v, 60) ? (uint8_t)random_below(v->random, 5) : other_reference(v); break;
  case 4: gene->b = other_reference(v); break;
  case 5: invent_constant(gene, v->random); break;
  case 6: gene->constant[0] = (uint8_t)(gene->constant[0] + (maybe(v, 50) ? 1 : -1)); break;
  case 7: ((uint8_t *)gene)[1 + random_below(v->random, sizeof *gene - 1)] = any_byte(v->random); break;
  default: *gene = fresh;
  }
}

static void mutate_once(Genome *genome, Random *random) {
  Inventor v = new_inventor(genome, random);
  uint32_t at = random_below(random, genome->count);
  Gene picked = genome->genes[at];
  v.at = at + random_below(random, 2);
  enum { WITHOUT_GROWTH = 10, ALL_CHOICES = 16 }; // the later cases add genes
  switch (random_below(random, genome->count > USUAL_MAX_GENES ? WITHOUT_GROWTH : ALL_CHOICES)) {
  case 0: invent_header(&genome->header, random); break;
  case 1:
  case 2: remove_genes(genome, at, 1 + random_below(random, 1 + genome->count / 3)); break;
  case 3:
    genome->genes[at] = genome->genes[at ? at - 1 : 0];
    genome->genes[at ? at - 1 : 0] = picked;
    break;
  case 10: add_phrase(&v); break;
  case 11: add_any(&v); break;
  case 12: add_operations(&v, 2); break;
  case 13: add_second_user(&v); break;
  case 14: add_boundary(&v); break;
  case 15: *add(&v, GENE_BINARY) = picked; break;
  default: change_field(&genome->genes[at], &v);
  }
}

void genome_mutate(Genome *genome, Random *random) {
  if (random_percent(random, FRESH_PERCENT))
    genome->count = 0;
  for (unsigned i = 1 + random_below(random, 3); genome->count && i--;)
    mutate_once(genome, random);
  if (!genome->count)
    genome_invent(genome, random);
}

void genome_cross(Genome *genome, const Genome *other, Random *random) {
  uint32_t first = random_below(random, other->count), wanted = 1 + random_below(random, 10),
           count = MIN(other->count - first, wanted);
  Inventor v = new_inventor(genome, random);
  v.at = random_below(random, genome->count + 1);
  if (genome->count > USUAL_MAX_GENES || random_percent(random, 50))
    remove_genes(genome, v.at, count + random_below(random, 4));
  for (uint32_t i = 0; i < count; i++)
    *add(&v, GENE_BINARY) = other->genes[first + i];
}
