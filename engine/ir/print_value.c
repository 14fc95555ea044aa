// Printing names, types, attributes and constants.
#include "engine/ir/print.h"

#include <ctype.h>

static bool is_number(const char *name) { return isdigit((unsigned char)*name); }

static void add_default_name(Buffer *out, const Function *f, Value v) {
  const Node *node = ir_node(f, v);
  if (!node->spelling.name)
    buffer_printf(out, "%s%u", node->operation.op == OP_BLOCK ? "b" : "v", v);
  else if (node->name_is_hint)
    buffer_printf(out, "%s%u", ir_text(f, node->spelling.name), v);
  else
    buffer_add(out, ir_text(f, node->spelling.name));
}

void ir_print_name(Buffer *out, const Function *f, Value v) {
  buffer_add_char(out, '%');
  add_default_name(out, f, v);
}

bool instruction_is_in_original_place(const Function *f, Value v) {
  Value block = ir_block(f, v), before = ir_previous(f, v), after = ir_next(f, v);
  if (!opcode_is_ext(ir_op(f, v)) && ir_op(f, v) != OP_EXTRACTELEMENT)
    return !ir_node(f, v)->name_is_hint; // nothing else moves
  // Instructions are numbered in the order in which they were read.
  while (before != block && (ir_node(f, before)->name_is_hint || opcode_is_ext(ir_op(f, before))))
    before = ir_previous(f, before);
  while (after != block && (ir_node(f, after)->name_is_hint || opcode_is_ext(ir_op(f, after))))
    after = ir_next(f, after);
  return !ir_node(f, v)->name_is_hint && (before == block || before < v) && v < after;
}

typedef struct {
  Map taken;
  uint64_t next_number;
} Namer;

static bool may_keep_number(const Printer *printer, Namer *namer, Value v, const char *number) {
  if (printer->style.display)
    return true;
  uint64_t value = strtoull(number, NULL, 10);
  // LLVM wants numbers to rise, and before release 17 without a gap.
  if (!printer->style.in_place || value < namer->next_number ||
      (ir_is_placed(printer->function, v) && !instruction_is_in_original_place(printer->function, v)))
    return false;
  namer->next_number = value + 1;
  return true;
}

static void choose_name(Printer *printer, Namer *namer, Value v) {
  const Node *node = ir_node(printer->function, v);
  if (node->operation.type.kind == TYPE_VOID)
    return;
  Buffer name = {0};
  add_default_name(&name, printer->function, v);
  bool invented = !node->spelling.name || node->name_is_hint;
  if (is_number(name.items) && !may_keep_number(printer, namer, v, name.items)) {
    char *number = buffer_release(&name);
    buffer_printf(&name, "n%s", number);
    free(number);
    invented = true;
  }
  while (invented && !map_add(&namer->taken, hash_bytes(name.items, name.count)))
    buffer_add_char(&name, '_');
  printer->names.items[v] = buffer_release(&name);
}

void printer_begin(Printer *printer, Buffer *out, const Function *f, PrintStyle style) {
  *printer = (Printer){.function = f, .style = style, .out = out};
  vec_extend(&printer->names, f->nodes.count);
  Namer namer = {0};
  VEC_EACH (node, &f->nodes)
    if (node->spelling.name && !node->name_is_hint)
      map_add(&namer.taken, hash_bytes(ir_text(f, node->spelling.name), pool_size(ir_pool(f), node->spelling.name)));
  VEC_EACH (argument, &f->arguments)
    choose_name(printer, &namer, *argument);
  VEC_EACH (block, &f->blocks) {
    choose_name(printer, &namer, *block);
    IR_EACH_INSTRUCTION (v, f, *block)
      choose_name(printer, &namer, v);
  }
  map_free(&namer.taken);
}

void printer_end(Printer *printer) {
  VEC_EACH (name, &printer->names)
    free(*name);
  vec_free(&printer->names);
}

void print_label(Printer *printer, Value block) { buffer_printf(printer->out, "%s:\n", printer->names.items[block]); }

void ir_print_type(Buffer *out, const Pool *pool, Type type) {
  if (type.lanes)
    buffer_printf(out, "<%u x ", type.lanes);
  switch (type.kind) {
  case TYPE_VOID: buffer_add(out, "void"); break;
  case TYPE_LABEL: buffer_add(out, "label"); break;
  case TYPE_PTR: buffer_add(out, type.spelling ? type_spelling(pool, type) : "ptr"); break;
  case TYPE_INT:
    buffer_add_char(out, 'i');
    buffer_add_unsigned(out, type.bits);
    break;
  default: buffer_add(out, type_spelling(pool, type));
  }
  if (type.lanes)
    buffer_add_char(out, '>');
}

void print_type(Printer *printer, Type type) { ir_print_type(printer->out, ir_pool(printer->function), type); }

void print_words(Printer *printer, Text words) {
  const char *list = ir_text(printer->function, words), *word;
  for (size_t length; (length = words_next(&list, &word));) {
    size_t name = strlen("alignstack=");
    if (starts_with(word, "alignstack=")) // as only a group of attributes spells it
      buffer_printf(printer->out, "alignstack(%.*s) ", (int)(length - name), word + name);
    else
      buffer_printf(printer->out, "%.*s ", (int)length, word);
  }
}

void print_attributes(Printer *printer, Text attributes, Type type) {
  const Attributes *a = attributes_get(ir_pool(printer->function), attributes);
  Buffer *out = printer->out;
  print_words(printer, a->abi);
  print_words(printer, a->unmodelled);
  if (a->noundef)
    buffer_add(out, "noundef ");
  if (a->nonnull)
    buffer_add(out, "nonnull ");
  if (a->nofpclass)
    buffer_printf(out, "nofpclass(%u) ", a->nofpclass);
  if (a->align_log2)
    buffer_printf(out, "align %llu ", 1ULL << a->align_log2);
  if (a->dereferenceable)
    buffer_printf(out, "dereferenceable(%llu) ", (unsigned long long)a->dereferenceable);
  if (!a->range_count)
    return;
  type = type_generic_lane(ir_pool(printer->function), type, printer->function->module->pointer_bits);
  buffer_printf(out, "range(i%u ", type.bits);
  buffer_add_signed(out, bits_signed(a->ranges[0][0], type.bits));
  buffer_add(out, ", ");
  buffer_add_signed(out, bits_signed(a->ranges[0][1], type.bits));
  buffer_add(out, ") ");
}

static void print_scalar(Printer *printer, const Operation *operation) {
  if (operation->type.kind == TYPE_PTR) {
    buffer_add(printer->out, "null");
  } else if (operation->type.kind == TYPE_FLOAT) {
    buffer_printf(printer->out, "bitcast (i%u ", operation->type.bits);
    buffer_add_unsigned(printer->out, operation->immediate);
    buffer_add(printer->out, " to ");
    print_type(printer, operation->type);
    buffer_add_char(printer->out, ')');
  } else if (operation->type.bits == 1) {
    buffer_add(printer->out, operation->immediate ? "true" : "false");
  } else {
    buffer_add_signed(printer->out, bits_signed(operation->immediate, operation->type.bits));
  }
}

void print_value(Printer *printer, Value v) {
  const Function *f = printer->function;
  const Node *node = ir_node(f, v);
  Buffer *out = printer->out;
  if (node->state != NODE_CONSTANT) {
    if (v < printer->names.count && printer->names.items[v]) {
      buffer_add_char(out, '%');
      buffer_add(out, printer->names.items[v]);
    } else {
      ir_print_name(out, f, v);
    }
  } else if (node->spelling.form) {
    buffer_add(out, ir_text(f, node->spelling.form));
  } else if (node->operation.op == OP_CONSTANT) {
    print_scalar(printer, &node->operation);
  } else if (node->operation.op == OP_GLOBAL && ir_global(f, v)->is_label) {
    buffer_printf(out, "blockaddress(@%s, ", printer->function_name ? printer->function_name : ir_text(f, f->name));
    VEC_EACH (block, &f->blocks)
      if (strcmp(ir_text(f, ir_node(f, *block)->spelling.name), ir_text(f, node->operation.detail) + 1) == 0)
        print_value(printer, *block);
    buffer_add_char(out, ')');
  } else if (node->operation.op == OP_GLOBAL) {
    buffer_add(out, ir_text(f, node->operation.detail));
  } else if (node->operation.op == OP_VECTOR) {
    buffer_add_char(out, '<');
    print_typed_operands(printer, v, 0);
    buffer_add_char(out, '>');
  } else {
    buffer_add(out, opcode_table[node->operation.op].spelling); // undef or poison: any other constant has a form
  }
}

void print_typed_value(Printer *printer, Value v) {
  print_type(printer, ir_type(printer->function, v));
  buffer_add_char(printer->out, ' ');
  print_value(printer, v);
}

void print_typed_operands(Printer *printer, Value v, uint32_t first) {
  for (uint32_t i = first; i < ir_operand_count(printer->function, v); i++) {
    if (i > first)
      buffer_add(printer->out, ", ");
    print_typed_value(printer, ir_operand(printer->function, v, i));
  }
}
