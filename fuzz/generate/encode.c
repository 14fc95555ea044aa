// From any function to genomes. Instructions keep their opcodes, flags, widths, constants and data flow; control flow
// becomes a row of guards, and what has no gene becomes an argument. The decoder runs alongside, to say what is in
// reach.
#include "fuzz/generate/builder.h"

#include "engine/ir/cfg.h"

enum { GENES_IN_STRETCH = 40 };

typedef struct {
  const Function *f;
  Module *module;
  Builder builder;
  Genome genome;
  Map decoded; // from a value to its counterpart
  Gene gene;
} Encoding;

static void set_constant(Gene *gene, Bits value, unsigned bits) {
  const Bits words[STYLE_COUNT] = {bits_sext(value, bits, MAX_BITS),
                                   value,
                                   value - bits_sign(bits),
                                   bits_trailing_zeros(value),
                                   bits_length(value) - 1,
                                   bits_trailing_zeros(value),
                                   value >> 32,
                                   value};
  for (unsigned style = 0; style < STYLE_COUNT; style++) {
    gene->style = (uint8_t)style;
    for (unsigned i = 0; i < sizeof gene->constant; i++)
      gene->constant[i] = (uint8_t)(words[style] >> 8 * i);
    if (gene_constant(gene, bits) == value)
      return;
  }
}

static uint8_t reference(Encoding *e, Value user, uint32_t index, Sort sort, bool exact) {
  const Function *f = e->f;
  Value v = ir_operand(f, user, index), decoded = map_get(&e->decoded, v);
  int steps = decoded ? reference_to(&e->builder, decoded, sort, exact) : -1;
  if (ir_is_int_constant(f, v))
    set_constant(&e->gene, ir_immediate(f, v), ir_bits(f, v));
  if (ir_op(f, v) == OP_UNDEF || ir_op(f, v) == OP_POISON)
    return ir_op(f, v) == OP_UNDEF ? REFER_UNDEF : REFER_POISON;
  if (ir_is_constant(f, v))
    return sort == SORT_POINTER ? REFER_CONSTANT + 2 : REFER_CONSTANT;
  return steps >= 0 ? (uint8_t)steps : REFER_ARGUMENT;
}

static uint8_t place_in(const Opcode *opcodes, uint8_t count, Opcode op) {
  uint8_t place = 0;
  while (place < count - 1 && opcodes[place] != op)
    place++;
  return place;
}

static void encode_address(Encoding *e, Value v) {
  const Function *f = e->f;
  uint32_t count = ir_operand_count(f, v);
  uint64_t stride = count > 1 ? gep_steps(ir_pool(f), ir_operation(f, v))[count - 2].bytes : 1;
  e->gene.op = count > 2 ? ELEMENT_TWO_INDICES : ELEMENT_ODD_STRIDE;
  for (uint8_t element = ELEMENT_TYPE_COUNT; count <= 2 && element--;)
    e->gene.op = element_stride(element) == stride ? element : e->gene.op;
  e->gene.type = 1;
  e->gene.c = 1;
  e->gene.a = reference(e, v, 0, SORT_POINTER, false);
  e->gene.b = count > 1 ? reference(e, v, count - 1, SORT_INTEGER, false) : REFER_CONSTANT;
}

static GeneKind encode_arithmetic(Encoding *e, Value v, GeneKind kind, uint8_t op) {
  bool is_swapped = kind == GENE_BINARY && ir_is_constant(e->f, ir_operand(e->f, v, 0));
  e->gene.op = op;
  e->gene.type = gene_type(ir_bits(e->f, ir_operand(e->f, v, 0)));
  e->gene.flags |= is_swapped ? SWAPS_OPERANDS : 0;
  e->gene.a = reference(e, v, is_swapped, SORT_INTEGER, false);
  if (ir_operand_count(e->f, v) > 1)
    e->gene.b = reference(e, v, !is_swapped, SORT_INTEGER, true);
  // A new first argument would shift the count to the second operand.
  if (e->gene.a == REFER_ARGUMENT && e->gene.b < REFER_CONSTANT - 1)
    e->gene.b++;
  return kind;
}

// The place of a width in the tables of resize_source.
static uint8_t source_width_choice(unsigned bits, bool truncates) {
  switch (bits) {
  case 8: return 1;
  case 16: return 2;
  case 32: return truncates;
  default: return 0;
  }
}

// The place of a count in the table of gene_vector_type.
static uint8_t lane_count_choice(unsigned lanes) {
  switch (lanes) {
  case 2: return 1;
  case 8: return 2;
  case 16: return 5;
  default: return 0;
  }
}

// Genes have no vector results, no aggregates but the overflow intrinsics', and one address space.
static bool has_plain_types(const Function *f, Value v) {
  Type own = ir_type(f, v);
  bool plain = !own.lanes && (own.kind != TYPE_PTR || !own.spelling) &&
               (own.kind != TYPE_AGGREGATE || opcode_table[ir_op(f, v)].form == FORM_OVERFLOW);
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
    Type type = ir_type(f, ir_operand(f, v, i));
    plain &= type.kind != TYPE_PTR || type_is_default_pointer(type);
    plain &= !type.lanes || ir_op(f, v) == OP_EXTRACTELEMENT || ir_op(f, v) == OP_STORE;
  }
  return plain;
}

// Returns GENE_KIND_COUNT for an instruction that has no gene.
static GeneKind encode_instruction(Encoding *e, Value v) {
  const Function *f = e->f;
  const Operation *operation = ir_operation(f, v);
  Gene *gene = &e->gene;
  Type first = ir_operand_count(f, v) ? ir_type(f, ir_operand(f, v, 0)) : (Type){0};
  bool is_pointer = operation->type.kind == TYPE_PTR;
  if (!has_plain_types(f, v) || (first.kind != TYPE_INT && first.kind != TYPE_PTR))
    return GENE_KIND_COUNT;
  switch (operation->op) {
  case OP_ZEXT:
  case OP_SEXT:
  case OP_TRUNC:
    gene->op = operation->op == OP_SEXT;
    gene->a = reference(e, v, 0, SORT_INTEGER, false);
    gene->b = source_width_choice(first.bits, operation->op == OP_TRUNC);
    return operation->op == OP_TRUNC ? GENE_TRUNCATE : GENE_EXTEND;
  case OP_ICMP:
    return first.kind == TYPE_INT ? encode_arithmetic(e, v, GENE_COMPARE, operation->variant) : GENE_KIND_COUNT;
  case OP_FREEZE: return encode_arithmetic(e, v, GENE_FREEZE, 0);
  case OP_SELECT:
    gene->a = reference(e, v, 1, is_pointer ? SORT_POINTER : SORT_INTEGER, false);
    gene->b = reference(e, v, 2, SORT_INTEGER, true);
    gene->c = reference(e, v, 0, SORT_TRUTH, false);
    return is_pointer ? GENE_SELECT_ADDRESS : GENE_SELECT;
  case OP_LOAD:
  case OP_STORE:
    gene->op = is_pointer ? POINTER_ACCESS : 0;
    if (operation->op == OP_STORE)
      gene->type = gene_type(first.bits);
    gene->a = reference(e, v, operation->op == OP_STORE, SORT_POINTER, false);
    gene->b = operation->op == OP_STORE ? reference(e, v, 0, SORT_INTEGER, false) : 0;
    return operation->op == OP_STORE ? GENE_STORE : GENE_LOAD;
  case OP_GEP: encode_address(e, v); return GENE_ADDRESS;
  case OP_PTRTOINT:
  case OP_INTTOPTR:
    gene->a = reference(e, v, 0, is_pointer ? SORT_INTEGER : SORT_POINTER, false);
    return is_pointer ? GENE_TO_POINTER : GENE_TO_INTEGER;
  case OP_EXTRACTELEMENT:
    gene->a = REFER_ARGUMENT;
    gene->b = reference(e, v, 1, SORT_INTEGER, false);
    gene->c = lane_count_choice(first.lanes);
    return GENE_EXTRACT;
  case OP_BRANCH: gene->a = reference(e, v, 0, SORT_TRUTH, false); return GENE_EXIT;
  default:
    if (opcode_table[operation->op].form == FORM_BINARY)
      return encode_arithmetic(e, v, GENE_BINARY,
                               place_in(gene_binary_opcodes, COUNT_OF(gene_binary_opcodes), operation->op));
    return operation->op >= OP_SMIN && operation->op <= OP_SCMP
               ? encode_arithmetic(e, v, GENE_INTRINSIC,
                                   place_in(gene_intrinsic_opcodes, COUNT_OF(gene_intrinsic_opcodes), operation->op))
               : GENE_KIND_COUNT;
  }
}

static void end_stretch(Encoding *e, Genomes *genomes) {
  function_free(builder_finish(&e->builder, &e->genome.header));
  if (e->genome.count > 1)
    vec_push(genomes, e->genome);
  e->genome.count = 0;
  map_clear(&e->decoded);
}

static void add_gene(Encoding *e, Value v) {
  const Operation *operation = ir_operation(e->f, v);
  e->gene = (Gene){.type = gene_type(MAX(type_field(ir_pool(e->f), operation->type, 0).bits, 1))};
  unsigned place = 1;
  for (unsigned left = opcode_table[operation->op].allowed_flags & FLAGS_POISON; left; left &= left - 1, place <<= 1)
    e->gene.flags |= (uint8_t)(operation->flags & left & -left ? place : 0);
  GeneKind kind = encode_instruction(e, v);
  if (kind == GENE_KIND_COUNT)
    return;
  e->gene.kind = (uint8_t)kind;
  e->genome.genes[e->genome.count] = e->gene;
  Value decoded = builder_add(&e->builder, &e->genome.genes[e->genome.count++]);
  if (!decoded)
    return;
  map_put(&e->decoded, v, decoded);
  // An operand that became an argument is shared with its later users.
  for (uint32_t i = 0; ir_op(e->builder.f, decoded) == operation->op &&
                       i < MIN(ir_operand_count(e->f, v), ir_operand_count(e->builder.f, decoded));
       i++)
    if (ir_op(e->builder.f, ir_operand(e->builder.f, decoded, i)) == OP_ARGUMENT)
      map_put(&e->decoded, ir_operand(e->f, v, i), ir_operand(e->builder.f, decoded, i));
}

void genome_encode(const Function *f, Genomes *genomes) {
  const Target *target = target_for_triple(ir_text(f, f->module->triple));
  Encoding e = {.f = f,
                .genome.header = {GENOME_VERSION, (uint8_t)(target ? FIRST_TARGET_BY_PLACE + (target - targets) : 0),
                                  f->features ? TRAIT_FEATURES : 0, 0}};
  e.module = generated_module(ir_pool(f), genome_target(&e.genome));
  Cfg cfg;
  cfg_build(&cfg, f);
  builder_begin(&e.builder, e.module, "f", (Dialect){0});
  VEC_EACH (block, &cfg.order) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      add_gene(&e, v);
      if (e.genome.count < GENES_IN_STRETCH)
        continue;
      end_stretch(&e, genomes);
      builder_begin(&e.builder, e.module, "f", (Dialect){0});
    }
  }
  end_stretch(&e, genomes);
  cfg_free(&cfg);
  map_free(&e.decoded);
  module_free(e.module);
}
