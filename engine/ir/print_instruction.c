// Printing instructions and functions.
#include "engine/ir/print.h"

void print_flags(Buffer *out, unsigned flags) {
  static const Flag order[] = {FLAG_ATOMIC, FLAG_VOLATILE, FLAG_INBOUNDS, FLAG_NUSW, FLAG_NUW,
                               FLAG_NSW,    FLAG_EXACT,    FLAG_DISJOINT, FLAG_NNEG, FLAG_SAMESIGN};
  if (flags & FLAG_INBOUNDS)
    flags &= ~(unsigned)FLAG_NUSW;
  for (size_t i = 0; i < COUNT_OF(order); i++)
    if (flags & order[i])
      buffer_printf(out, "%s ", flag_spelling(order[i]));
}

static void print_form(Printer *printer, Value v) {
  for (const char *at = ir_text(printer->function, ir_node(printer->function, v)->spelling.form); *at; at++) {
    if (*at != HOLE_OPEN) {
      buffer_add_char(printer->out, *at);
      continue;
    }
    char *end;
    print_value(printer, ir_operand(printer->function, v, (uint32_t)strtoul(at + 1, &end, 10)));
    at = end;
  }
}

static void add_mangled_type(Buffer *out, Type type) {
  if (type.lanes)
    buffer_printf(out, ".v%ui%u", type.lanes, type.bits);
  else
    buffer_printf(out, ".i%u", type.bits);
}

static void print_intrinsic(Printer *printer, Value v) {
  const Function *f = printer->function;
  const Operation *operation = ir_operation(f, v);
  const OpcodeInfo *info = &opcode_table[operation->op];
  Type argument = ir_type(f, ir_operand(f, v, 0));
  Buffer head = {0};
  ir_print_type(&head, ir_pool(f), operation->type);
  buffer_printf(&head, " @llvm.%s", info->spelling);
  if (info->form == FORM_THREE_WAY)
    add_mangled_type(&head, operation->type);
  if (operation->op != OP_ASSUME)
    add_mangled_type(&head, argument);
  buffer_printf(printer->out, "call %s(", head.items);
  print_typed_operands(printer, v, 0);
  if (info->allowed_flags & FLAG_EDGE_POISON)
    buffer_add(printer->out, operation->flags & FLAG_EDGE_POISON ? ", i1 true" : ", i1 false");
  buffer_add_char(printer->out, ')');
  for (int i = 0; i < info->operand_count; i++) {
    buffer_add(&head, i ? ", " : "(");
    ir_print_type(&head, ir_pool(f), argument);
  }
  buffer_add(&head, info->allowed_flags & FLAG_EDGE_POISON ? ", i1)" : ")");
  if (printer->declarations)
    id_list_add_once(printer->declarations, pool_string(ir_pool(f), head.items));
  vec_free(&head);
}

static void print_access_suffix(Printer *printer, const Operation *operation) {
  if (operation->flags & FLAG_ATOMIC)
    buffer_printf(printer->out, " %s", ir_text(printer->function, operation->detail));
  buffer_printf(printer->out, ", align %llu", 1ULL << operation->align_log2);
}

static void print_load_operands(Printer *printer, Value v) {
  print_type(printer, load_memory_type(ir_operation(printer->function, v)));
  buffer_add(printer->out, ", ");
  print_typed_operands(printer, v, 0);
  print_access_suffix(printer, ir_operation(printer->function, v));
}

static void print_shuffle_mask(Printer *printer, const Operation *operation) {
  buffer_printf(printer->out, ", <%u x i32> <", operation->type.lanes);
  for (unsigned i = 0; i < operation->type.lanes; i++) {
    int32_t lane = shuffle_mask(ir_pool(printer->function), operation)[i];
    if (lane < 0)
      buffer_printf(printer->out, "%si32 poison", i ? ", " : "");
    else
      buffer_printf(printer->out, "%si32 %d", i ? ", " : "", lane);
  }
  buffer_add_char(printer->out, '>');
}

static void print_phi(Printer *printer, Value v) {
  const Function *f = printer->function;
  print_words(printer, ir_node(f, v)->spelling.element);
  print_type(printer, ir_type(f, v));
  for (uint32_t i = 0; i < ir_operand_count(f, v); i += 2) {
    buffer_add(printer->out, i ? ", [ " : " [ ");
    print_value(printer, ir_operand(f, v, i));
    buffer_add(printer->out, ", ");
    print_value(printer, ir_operand(f, v, i + 1));
    buffer_add(printer->out, " ]");
  }
}

static void print_jump_table(Printer *printer, Value v) {
  const Function *f = printer->function;
  bool is_switch = ir_op(f, v) == OP_SWITCH;
  print_typed_value(printer, ir_operand(f, v, 0));
  buffer_add(printer->out, ", ");
  if (is_switch)
    print_typed_value(printer, ir_operand(f, v, 1));
  buffer_add(printer->out, is_switch ? " [" : "[");
  for (uint32_t i = 2; i < ir_operand_count(f, v); i += 2) {
    buffer_add(printer->out, is_switch || i == 2 ? " " : ", ");
    print_typed_value(printer, ir_operand(f, v, i));
    if (!is_switch)
      continue;
    buffer_add(printer->out, ", ");
    print_typed_value(printer, ir_operand(f, v, i + 1));
  }
  buffer_add(printer->out, " ]");
}

static void print_operands(Printer *printer, Value v) {
  const Function *f = printer->function;
  const Operation *operation = ir_operation(f, v);
  Text element = ir_node(f, v)->spelling.element;
  Buffer *out = printer->out;
  if (operation->op == OP_ICMP)
    buffer_printf(out, "%s ", predicate_spellings[operation->variant]);
  if (operation->op == OP_ICMP || opcode_table[operation->op].form == FORM_BINARY) {
    print_typed_value(printer, ir_operand(f, v, 0));
    buffer_add(out, ", ");
    print_value(printer, ir_operand(f, v, 1));
    return;
  }
  switch (operation->op) {
  case OP_PHI: print_phi(printer, v); return;
  case OP_SWITCH:
  case OP_INDIRECTBR: print_jump_table(printer, v); return;
  case OP_LOAD:
    print_load_operands(printer, v);
    if (operation->variant)
      buffer_printf(out, ", %s to i%u", opcode_table[operation->variant].spelling, operation->type.bits);
    return;
  case OP_ALLOCA:
    buffer_add(out, ir_text(f, element));
    if (!ir_is_int_constant(f, ir_operand(f, v, 0)) || ir_immediate(f, ir_operand(f, v, 0)) != 1 ||
        ir_bits(f, ir_operand(f, v, 0)) != 32) {
      buffer_add(out, ", ");
      print_typed_operands(printer, v, 0);
    }
    print_access_suffix(printer, operation);
    return;
  case OP_GEP: buffer_printf(out, "%s, ", element ? ir_text(f, element) : "i8"); break;
  case OP_RET:
    if (!ir_operand_count(f, v))
      buffer_add(out, "void");
    break;
  default: break;
  }
  print_typed_operands(printer, v, 0);
  if (operation->op == OP_STORE)
    print_access_suffix(printer, operation);
  if (operation->op == OP_SHUFFLEVECTOR)
    print_shuffle_mask(printer, operation);
  if (operation->op == OP_EXTRACTVALUE) // of an overflow pair: any other has a form
    buffer_add(out, ir_index(f, v) ? ", 1" : ", 0");
  if (opcode_table[operation->op].form == FORM_IN_REGISTER)
    buffer_printf(out, ", i%u", ir_index(f, v));
  if (opcode_table[operation->op].form == FORM_CAST) {
    buffer_add(out, " to ");
    print_type(printer, operation->type);
  }
}

static void print_plain(Printer *printer, Value v) {
  const Node *node = ir_node(printer->function, v);
  Form form = opcode_table[node->operation.op].form;
  if (node->operation.type.kind != TYPE_VOID) {
    print_value(printer, v);
    buffer_add(printer->out, " = ");
  }
  if (node->spelling.form) {
    print_form(printer, v);
  } else if (form == FORM_INTRINSIC || form == FORM_OVERFLOW || form == FORM_THREE_WAY ||
             node->operation.op == OP_ASSUME) {
    print_intrinsic(printer, v);
  } else {
    buffer_add(printer->out, opcode_table[node->operation.op].spelling);
    if (node->operation.op != OP_UNREACHABLE)
      buffer_add_char(printer->out, ' ');
    print_flags(printer->out, node->operation.flags);
    print_operands(printer, v);
  }
}

// LLVM has no DAG opcodes. Each is written as a narrow value and an extension of it, with the same meaning.
static void print_expanded(Printer *printer, Value v) {
  const Function *f = printer->function;
  const Operation *operation = ir_operation(f, v);
  Buffer *out = printer->out;
  static const struct {
    const char *narrowing;
    Opcode extension;
  } expansions[OPCODE_COUNT] = {[OP_ANYEXT] = {"bitcast ", OP_ANYEXT},
                                [OP_SEXT_INREG] = {"trunc ", OP_SEXT},
                                [OP_ASSERTSEXT] = {"trunc nsw ", OP_SEXT},
                                [OP_ASSERTZEXT] = {"trunc nuw ", OP_ZEXT}};
  Opcode extension = operation->op == OP_LOAD ? operation->variant : expansions[operation->op].extension;
  unsigned wide = operation->type.bits,
           narrow = operation->op == OP_ANYEXT ? ir_bits(f, ir_operand(f, v, 0)) : ir_index(f, v);
  buffer_printf(out, "%%dag.%u = ", v);
  if (operation->op == OP_LOAD) {
    buffer_add(out, "load ");
    print_flags(out, operation->flags);
    print_load_operands(printer, v);
    buffer_add(out, ir_text(f, ir_node(f, v)->spelling.metadata));
  } else {
    buffer_add(out, expansions[operation->op].narrowing);
    print_typed_operands(printer, v, 0);
    buffer_printf(out, " to i%u", narrow);
  }
  buffer_add(out, "\n  ");
  if (extension == OP_ANYEXT) {
    buffer_printf(out, "%%dag.%u.low = zext i%u %%dag.%u to i%u\n  %%dag.%u.any = freeze i%u poison\n", v, narrow, v,
                  wide, v, wide);
    buffer_printf(out, "  %%dag.%u.high = shl i%u %%dag.%u.any, %u\n  ", v, wide, v, narrow);
  }
  print_value(printer, v);
  if (extension == OP_ANYEXT)
    buffer_printf(out, " = or i%u %%dag.%u.low, %%dag.%u.high", wide, v, v);
  else
    buffer_printf(out, " = %s i%u %%dag.%u to i%u", opcode_table[extension].spelling, narrow, v, wide);
}

void print_instruction(Printer *printer, Value v) {
  const Node *node = ir_node(printer->function, v);
  bool is_dag = node->operation.op == OP_ANYEXT || opcode_table[node->operation.op].form == FORM_IN_REGISTER ||
                (node->operation.op == OP_LOAD && node->operation.variant);
  buffer_add(printer->out, "  ");
  if (is_dag && !printer->style.display) {
    print_expanded(printer, v);
  } else {
    print_plain(printer, v);
    if (!printer->style.display)
      buffer_add(printer->out, ir_text(printer->function, node->spelling.metadata));
    if (printer->style.in_place)
      buffer_add(printer->out, ir_text(printer->function, node->spelling.debug));
    else if (!printer->style.display && (node->operation.flags & FLAG_MUST_PROGRESS))
      buffer_add(printer->out, ", !llvm.loop !{!\"\", !{!\"llvm.loop.mustprogress\"}}");
  }
  buffer_add_char(printer->out, '\n');
}

void print_function(Printer *printer, const char *name) {
  const Function *f = printer->function;
  Buffer *out = printer->out;
  printer->function_name = name ? name : ir_text(f, f->name);
  buffer_add(out, "define ");
  print_words(printer, f->convention);
  print_attributes(printer, f->return_attributes, f->return_type);
  print_type(printer, f->return_type);
  buffer_printf(out, " @%s(", printer->function_name);
  VEC_EACH (argument, &f->arguments) {
    if (argument != f->arguments.items)
      buffer_add(out, ", ");
    print_type(printer, ir_type(f, *argument));
    buffer_add_char(out, ' ');
    print_attributes(printer, ir_operation(f, *argument)->attributes, ir_type(f, *argument));
    print_value(printer, *argument);
  }
  if (f->variadic)
    buffer_add(out, f->arguments.count ? ", ..." : "...");
  buffer_add(out, ") ");
  print_words(printer, f->unmodelled);
  print_words(printer, f->settings);
  print_words(printer, f->personality);
  buffer_add(out, "{\n");
  VEC_EACH (block, &f->blocks) {
    print_label(printer, *block);
    IR_EACH_INSTRUCTION (v, f, *block)
      print_instruction(printer, v);
  }
  buffer_add(out, "}\n");
}

void ir_display_instruction(Buffer *out, const Function *f, Value v) {
  print_plain(&(Printer){.function = f, .style.display = true, .out = out}, v);
}

void ir_display_function(Buffer *out, const Function *f) {
  Printer printer;
  printer_begin(&printer, out, f, (PrintStyle){.display = true});
  print_function(&printer, NULL);
  printer_end(&printer);
}
