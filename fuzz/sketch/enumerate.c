// The systematic stage. A peephole needs one exact shape, and chance favours the usual ones, so this counts through all
// graphs of a few integer operations. Their leaves are two variables, a constant, and constants related to it.
#include "fuzz/sketch/grow.h"

#include "engine/ir/opcodes.h"

enum { LEAF_X, LEAF_Y, LEAF_CONSTANT, LEAF_RELATED, LEAF_ZERO, LEAF_ONE, LEAF_ALL_ONES, LEAF_COUNT };
enum { MAX_OPERANDS = 3, MAX_OPERATIONS = 64, ROOMY_GRAPHS = 16 };

typedef struct {
  Opcode op;
  Predicate predicate;
} GraphOperation;

typedef struct {
  GraphOperation operation;
  unsigned count, operands[MAX_OPERANDS]; // a leaf, or LEAF_COUNT and on for an earlier node
  unsigned bits;
} GraphNode;

// Each operation has a place for each choice of its operands.
typedef struct {
  GraphOperation operations[MAX_OPERATIONS];
  unsigned count;
} Alphabet;

static const Alphabet *alphabet(void) {
  static Alphabet all;
  for (Opcode op = all.count ? OPCODE_COUNT : 0; op < OPCODE_COUNT; op++) {
    Form form = opcode_table[op].form;
    bool is_wanted = form == FORM_BINARY || form == FORM_INTRINSIC || opcode_is_ext(op) || op == OP_TRUNC ||
                     op == OP_SELECT || op == OP_FREEZE;
    for (unsigned variant = 0; variant < (op == OP_ICMP ? PREDICATE_COUNT : is_wanted); variant++)
      all.operations[all.count++] = (GraphOperation){op, (Predicate)variant};
  }
  return &all;
}

static uint64_t operation_places(Opcode op, unsigned earlier) {
  uint64_t places = 1;
  for (int i = 0; i < opcode_table[op].operand_count; i++)
    places *= LEAF_COUNT + earlier;
  return places;
}

static uint64_t node_places(unsigned earlier) {
  static uint64_t places[MAX_GRAPH_NODES];
  for (unsigned i = places[earlier] ? alphabet()->count : 0; i < alphabet()->count; i++)
    places[earlier] += operation_places(alphabet()->operations[i].op, earlier);
  return places[earlier];
}

uint64_t graph_places(unsigned nodes) { return nodes ? node_places(nodes - 1) * graph_places(nodes - 1) : 1; }

static GraphNode node_at(uint64_t place, unsigned earlier) {
  const GraphOperation *operation = alphabet()->operations;
  for (; place >= operation_places(operation->op, earlier); operation++)
    place -= operation_places(operation->op, earlier);
  GraphNode node = {.operation = *operation, .count = (unsigned)opcode_table[operation->op].operand_count};
  for (unsigned i = 0; i < node.count; i++, place /= LEAF_COUNT + earlier)
    node.operands[i] = (unsigned)(place % (LEAF_COUNT + earlier));
  return node;
}

// The width of its operands, a condition aside. It is 0 if they disagree, or if LLVM would first respell the node.
static unsigned operand_bits(const GraphNode *nodes, const GraphNode *node, unsigned usual) {
  Opcode op = node->operation.op;
  unsigned bits = 0, variables = 0;
  for (unsigned i = 0; i < node->count; i++) {
    unsigned operand = node->operands[i], own = operand >= LEAF_COUNT ? nodes[operand - LEAF_COUNT].bits : 0;
    bool is_constant = operand > LEAF_Y && operand < LEAF_COUNT, is_condition = op == OP_SELECT && !i;
    if ((is_constant && !i && (opcode_table[op].commutes || op == OP_ICMP || node->count == MAX_OPERANDS)) ||
        (own && (is_condition ? own != 1 : bits && own != bits)))
      return 0;
    bits = own && !is_condition ? own : bits;
    variables += !is_constant;
  }
  bits = bits ? bits : usual;
  bool is_narrow = (op == OP_TRUNC && bits <= 2) || (op == OP_BSWAP && bits % 16) || (opcode_is_ext(op) && bits > 64);
  return variables && !is_narrow ? bits : 0;
}

static unsigned result_bits(Opcode op, unsigned bits, unsigned usual) {
  if (opcode_is_ext(op))
    return bits < usual ? usual : 2 * bits;
  if (op == OP_TRUNC)
    return bits > usual ? usual : bits / 2;
  return op == OP_ICMP ? 1 : bits;
}

static SketchOperand variable(Sketch *s, Text type, unsigned index) {
  VEC_EACH (parameter, &s->parameters)
    if (parameter->type == type && !index--)
      return (SketchOperand){.local = parameter->local};
  return sketch_add_parameter(s, type);
}

static void add_graph_operand(Buffer *out, Grower *g, const LocalId *locals, unsigned operand, unsigned bits,
                              Bits constant) {
  Sketch *s = g->sketch;
  Text type = text_integer(s->pool, g->lanes, bits);
  Bits related = related_bits(constant, bits, 1 + random_below(g->random, RELATION_COUNT - 1));
  const Bits values[] = {[LEAF_CONSTANT] = constant, related, 0, 1, ~(Bits)0};
  if (operand > LEAF_Y && operand < LEAF_COUNT)
    buffer_add(out, sketch_text(s, integer_constant(s->pool, type, values[operand])));
  else
    buffer_printf(out, "%%v%u", operand <= LEAF_Y ? variable(s, type, operand).local : locals[operand - LEAF_COUNT]);
}

static SketchLine write_node(Grower *g, const GraphNode *node, const LocalId *locals, unsigned bits, Bits constant) {
  Sketch *s = g->sketch;
  const OpcodeInfo *info = &opcode_table[node->operation.op];
  Text type = text_integer(s->pool, g->lanes, bits);
  Buffer text = {0};
  buffer_printf(&text, "%%v%u = ", ++s->last_local);
  if (info->is_call) {
    buffer_printf(&text, "call %s @llvm.%s.", sketch_text(s, type), info->spelling);
    add_mangled(&text, s->pool, type);
    buffer_add_char(&text, '(');
  } else {
    buffer_printf(&text, "%s ", info->spelling);
  }
  if (node->operation.op == OP_ICMP)
    buffer_printf(&text, "%s ", predicate_spellings[node->operation.predicate]);
  for (unsigned i = 0; i < node->count; i++) {
    unsigned own = node->operation.op == OP_SELECT && !i ? 1 : bits;
    buffer_add(&text, i ? ", " : "");
    if (!i || info->is_call || node->operation.op == OP_SELECT)
      buffer_printf(&text, "%s ", sketch_text(s, text_integer(s->pool, g->lanes, own)));
    add_graph_operand(&text, g, locals, node->operands[i], own, constant);
  }
  if (info->allowed_flags & FLAG_EDGE_POISON)
    buffer_add(&text, random_percent(g->random, 50) ? ", i1 true" : ", i1 false");
  if (info->form == FORM_CAST)
    buffer_printf(&text, " to %s", sketch_text(s, text_integer(s->pool, g->lanes, node->bits)));
  buffer_add(&text, info->is_call ? ")" : "");
  SketchLine line = sketch_read_line(s, text.items);
  grow_flags(g, &line);
  vec_free(&text);
  return line;
}

SketchOperand graph_add(Grower *g, unsigned count, uint64_t place) {
  GraphNode nodes[MAX_GRAPH_NODES];
  unsigned bits[MAX_GRAPH_NODES], used = 1U << (count - 1);
  uint64_t places[MAX_GRAPH_NODES];
  for (unsigned i = 0; i < count; place /= node_places(i++))
    places[i] = place % node_places(i);
  for (unsigned i = count; i--;) {
    if (!(used >> i & 1))
      return (SketchOperand){0};
    nodes[i] = node_at(places[i], i);
    for (unsigned k = 0; k < nodes[i].count; k++)
      used |= nodes[i].operands[k] >= LEAF_COUNT ? 1U << (nodes[i].operands[k] - LEAF_COUNT) : 0;
  }
  for (unsigned i = 0; i < count; i++) {
    if (!(bits[i] = operand_bits(nodes, &nodes[i], g->bits)))
      return (SketchOperand){0};
    nodes[i].bits = result_bits(nodes[i].operation.op, bits[i], g->bits);
  }
  LocalId locals[MAX_GRAPH_NODES] = {0};
  Bits constant =
      random_percent(g->random, 50) ? 2 + random_below(g->random, g->bits - 2) : notable_bits(g->random, g->bits);
  for (unsigned i = 0; i < count; i++) {
    vec_push(&g->sketch->lines, write_node(g, &nodes[i], locals, bits[i], constant));
    locals[i] = vec_last(&g->sketch->lines).local;
  }
  return line_value(&vec_last(&g->sketch->lines));
}

void sketch_enumerate(Sketch *s, Pool *pool, Random *random, unsigned version, uint64_t places[MAX_GRAPH_NODES],
                      bool is_roomy) {
  static const uint64_t STRIDE = 2654435761; // a prime that no count of places has, so every place is reached
  static const unsigned widths[] = {8, 8, 16, 32}, sizes[] = {1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3};
  sketch_begin(s, pool, 0);
  Grower g = {s, random, version, .bits = ONE_OF(widths, random), .flag_percent = 50};
  SketchOperand root, roots[ROOMY_GRAPHS];
  unsigned count = 0;
  do {
    unsigned nodes = ONE_OF(sizes, random);
    uint64_t *place = &places[nodes - 1];
    do
      root = graph_add(&g, nodes, *place = (*place % graph_places(nodes) + STRIDE) % graph_places(nodes));
    while (!root.local);
    roots[count++] = root;
  } while (is_roomy && count < ROOMY_GRAPHS);
  if (count > 1)
    sketch_observe(s, s->lines.count, roots, count - 1);
  s->result = root.type;
  char *text = format_string("ret %s %%v%u", sketch_text(s, root.type), root.local);
  vec_push(&s->lines, sketch_read_line(s, text));
  free(text);
}
