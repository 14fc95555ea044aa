// Printing a test program, and what it takes to build one.
#include "fuzz/subject/machine_program.h"

#include "engine/ir/print.h"

enum { MAX_DESCRIBED_BYTES = 400 };

static void print_place(Buffer *out, Run *run, uint32_t object, uint64_t address) {
  const Global *global = context_global(run->context, object);
  buffer_printf(out, "ptr getelementptr (i8, ptr %s, i32 %llu)",
                global ? pool_get(run->context->pool, global->name) : "@widen.arena",
                (unsigned long long)(address - (global ? run_object(run, object)->base : ARENA_ADDRESS)));
}

static void add_table(MachineProgram *program, const char *role, uint32_t count, Buffer *entries) {
  uint32_t test = program->tests.count;
  if (!count)
    return;
  buffer_printf(&program->tables, "@widen.%s%u = internal constant [%u x { ptr, i8 }] [%s]\n", role, test, count,
                buffer_string(entries));
  buffer_printf(&program->calls, "  call void @widen.%s(ptr @widen.%s%u, i32 %u)\n", role, role, test, count);
  vec_free(entries);
}

static void add_table_entry(Buffer *entries, Run *run, uint32_t object, uint64_t address, Bits byte) {
  buffer_add(entries, entries->count ? ", { ptr, i8 } { " : "{ ptr, i8 } { ");
  print_place(entries, run, object, address);
  buffer_printf(entries, ", i8 %d }", (int)bits_signed(byte, 8));
}

static void add_setup(MachineProgram *program, Run *run, Buffer *described) {
  Buffer entries = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < run->model->assignments.count; i++) {
    Assignment assignment = run->model->assignments.items[i];
    uint32_t object = (uint32_t)assignment.input.arguments[1];
    const Global *global = context_global(run->context, object);
    if (assignment.input.kind != SYMBOL_BYTE_BITS || (global && global->contents))
      continue;
    // The model may also have bytes that this run did not touch, and that lie in a guard.
    const ObjectUse *use = run_object(run, object);
    if (assignment.input.arguments[2] < use->lowest || assignment.input.arguments[2] >= use->highest)
      continue;
    add_table_entry(&entries, run, object, (uint64_t)assignment.input.arguments[2], assignment.value);
    count++;
  }
  add_table(program, "set", count, &entries);
  VEC_EACH (step, &run->trace) {
    if (ir_op(run->f, step->instruction) != OP_LOAD || described->count > MAX_DESCRIBED_BYTES)
      continue;
    buffer_add(described, described->count ? ", " : "");
    ir_print_name(described, run->f, step->instruction);
    buffer_add(described, " loads ");
    print_concrete(described, run, step->result);
  }
}

static void add_argument(Printer *printer, Run *run, ConcreteValue given) {
  Buffer *out = printer->out;
  if (given.type.lanes)
    buffer_add_char(out, '<');
  for (unsigned i = 0; i < type_scalars(given.type); i++) {
    Type lane = type_element(given.type);
    if (given.type.lanes) {
      buffer_add(out, i ? ", " : "");
      print_type(printer, lane);
      buffer_add_char(out, ' ');
    }
    if (lane.kind != TYPE_INT)
      buffer_printf(out, "%s (i%u ", lane.kind == TYPE_PTR ? "inttoptr" : "bitcast", lane.bits);
    buffer_add_signed(out, bits_signed(concrete_scalar(run, given, i).bits, lane.bits));
    if (lane.kind != TYPE_INT) {
      buffer_add(out, " to ");
      print_type(printer, lane);
      buffer_add_char(out, ')');
    }
  }
  if (given.type.lanes)
    buffer_add_char(out, '>');
}

static void add_call(MachineProgram *program, Run *run, Buffer *described) {
  const Function *f = run->f;
  Buffer *out = &program->calls;
  Printer printer = {.function = f, .out = out};
  uint32_t test = program->tests.count;
  buffer_add(out, "  ");
  if (f->return_type.kind)
    buffer_printf(out, "%%r%u = ", test);
  buffer_add(out, "call ");
  print_words(&printer, f->convention);
  print_words(&printer, attributes_get(ir_pool(f), f->return_attributes)->abi);
  print_type(&printer, f->return_type);
  buffer_printf(out, " @%s(", ir_text(f, f->name));
  for (uint32_t i = 0; i < f->arguments.count; i++) {
    buffer_add(out, i ? ", " : "");
    print_type(&printer, run->given.items[i].type);
    buffer_add_char(out, ' ');
    print_words(&printer, ir_attributes(f, f->arguments.items[i])->abi);
    add_argument(&printer, run, run->given.items[i]);
    buffer_add(described, i ? ", " : "");
    ir_print_name(described, f, f->arguments.items[i]);
    buffer_add(described, " = ");
    print_concrete(described, run, run->given.items[i]);
  }
  buffer_add(out, ")\n");
  if (!f->return_type.kind)
    return;
  buffer_add(out, "  store volatile ");
  print_type(&printer, f->return_type);
  buffer_printf(out, " %%r%u, ptr @widen.slot, align 1\n  call void @widen.write(ptr @widen.slot, i32 %u)\n", test,
                type_store_size(f->return_type));
}

void machine_print_test(MachineProgram *program, Run *run, MachineTest *test, const ObservedByte *shown,
                        uint32_t count) {
  Buffer arguments = {0}, memory = {0}, entries = {0};
  buffer_printf(&program->calls, "define internal void @widen.test%u() #99 {\n", program->tests.count);
  add_setup(program, run, &memory);
  add_call(program, run, &arguments);
  for (uint32_t i = 0; i < count; i++)
    add_table_entry(&entries, run, shown[i].object, shown[i].position, 0);
  add_table(program, "show", count, &entries);
  buffer_add(&program->calls, "  ret void\n}\n");
  test->inputs = format_string("%s%s%s", buffer_string(&arguments), arguments.count && memory.count ? "; " : "",
                               buffer_string(&memory));
  vec_free(&arguments);
  vec_free(&memory);
}

// Every global is defined here as plain bytes, whatever the module had.
static Module *with_plain_globals(const Module *module, const MachineProgram *program) {
  Module *header = module_clone_header(module);
  VEC_EACH (global, &header->globals) {
    if (global->is_function || global->is_label)
      continue;
    Buffer line = {0};
    buffer_printf(&line, "%s = dso_local %s [%llu x i8] %s", pool_get(module->pool, global->name),
                  global->contents ? "constant" : "global", (unsigned long long)global->size,
                  global->contents ? "c\"" : "zeroinitializer");
    for (uint64_t i = 0; global->contents && i < global->size; i++)
      buffer_printf(&line, "\\%02X", (unsigned char)pool_get(module->pool, global->contents)[i]);
    buffer_add(&line, global->contents ? "\"" : "");
    for (uint32_t i = 0; i < program->globals.count; i++)
      if (program->globals.items[i].name == global->name)
        buffer_printf(&line, ", section \".global%u\"", i);
    buffer_printf(&line, ", align %llu", 1ULL << global->align_log2);
    map_put(&header->entities, global->name, pool_string(module->pool, line.items));
    vec_free(&line);
  }
  header->data_layout = 0; // each release of llc insists on its own
  return header;
}

static void print_table_walker(Buffer *out, const char *name, const char *action) {
  buffer_printf(
      out,
      "define internal void @widen.%s(ptr %%table, i32 %%count) #99 {\nentry:\n  br label %%test\n"
      "test:\n  %%i = phi i32 [ 0, %%entry ], [ %%next, %%body ]\n  %%more = icmp ult i32 %%i, %%count\n  br i1 "
      "%%more, label %%body, label %%done\n"
      "body:\n  %%at = getelementptr { ptr, i8 }, ptr %%table, i32 %%i, i32 0\n  %%place = load ptr, ptr %%at\n"
      "  %%byte.at = getelementptr { ptr, i8 }, ptr %%table, i32 %%i, i32 1\n  %%byte = load i8, ptr %%byte.at\n"
      "  %s\n  %%next = add i32 %%i, 1\n  br label %%test\ndone:\n  ret void\n}\n",
      name, action);
}

static void print_system_call(Buffer *out, const LinuxAbi *abi, unsigned bits) {
  buffer_printf(out, "define internal void @widen.system(i32 %%n0, i32 %%n1, i%u %%a2, i32 %%n3) #99 {\n", bits);
  for (const char *digit = "013"; *digit; digit++)
    buffer_printf(out, "  %%a%c = %s i32 %%n%c to i%u\n", *digit, bits > 32 ? "zext" : "bitcast", *digit, bits);
  buffer_printf(out, "  call i%u asm sideeffect %s(i%u %%a0, i%u %%a1, i%u %%a2, i%u %%a3)\n  ret void\n}\n", bits,
                abi->system_call, bits, bits, bits, bits);
  buffer_printf(
      out,
      "define internal void @widen.write(ptr %%bytes, i32 %%count) #99 {\n  %%at = ptrtoint ptr %%bytes to i%u\n"
      "  call void @widen.system(i32 %u, i32 1, i%u %%at, i32 %%count)\n  ret void\n}\n",
      bits, abi->write, bits);
}

static void print_start(Buffer *out, const MachineProgram *program, const LinuxAbi *abi, unsigned bits) {
  buffer_add(out, "define void @_start() #99 \"stackrealign\" {\n");
  for (uint32_t i = 0; i <= ROOM_COUNT + program->globals.count; i++)
    buffer_printf(out, "  call void @widen.system(i32 %u, i32 %u, i%u %d, i32 0)\n", abi->munmap,
                  i <= ROOM_COUNT ? ARENA_ADDRESS + 2 * i * ROOM_BYTES
                                  : program->globals.items[i - ROOM_COUNT - 1].guard,
                  bits, ROOM_BYTES);
  for (uint32_t i = 0; i < program->tests.count; i++)
    buffer_printf(out, "  call void @widen.test%u()\n", i);
  buffer_printf(out, "  call void @widen.system(i32 %u, i32 0, i%u 0, i32 0)\n  unreachable\n}\n", abi->exit, bits);
}

void machine_print_program(Buffer *out, const MachineProgram *program, Function *const *functions, uint32_t count,
                           const LinuxAbi *abi) {
  Module *header = with_plain_globals(functions[0]->module, program);
  header->triple = pool_string(header->pool, abi->triple);
  Function *copies = NEW(Function, count);
  NamedFunction *named = NEW(NamedFunction, count);
  for (uint32_t i = 0; i < count; i++) {
    copies[i] = *functions[i];
    copies[i].module = header;
    named[i].function = &copies[i];
  }
  ir_print_module(out, named, count);
  buffer_printf(out,
                "@widen.arena = global [%d x i8] zeroinitializer, section \".arena\"\n@widen.slot = internal global "
                "[%d x i8] zeroinitializer\n",
                ARENA_BYTES, SLOT_BYTES);
  buffer_printf(out, "%s%s", buffer_string(&program->tables), buffer_string(&program->calls));
  print_table_walker(out, "set", "store volatile i8 %byte, ptr %place");
  print_table_walker(out, "show", "call void @widen.write(ptr %place, i32 1)");
  print_system_call(out, abi, header->pointer_bits);
  print_start(out, program, abi, header->pointer_bits);
  buffer_add(out, "attributes #99 = { noinline optnone nounwind }\n");
  free(copies);
  free(named);
  module_free(header);
}

void machine_add_linker_options(StringList *words, const MachineProgram *program) {
  vec_push(words, copy_string("-static"));
  vec_push(words, copy_string("--entry=_start"));
  vec_push(words, format_string("--section-start=.arena=0x%x", ARENA_ADDRESS));
  for (uint32_t i = 0; i < program->globals.count; i++)
    vec_push(words, format_string("--section-start=.global%u=0x%x", i, program->globals.items[i].address));
}

void machine_add_llc_options(StringList *words, const Module *module) {
  const char *list = machine_abi(module)->llc_options, *option;
  bool has_cpu = false;
  VEC_EACH (word, words)
    has_cpu |= starts_with(*word + strspn(*word, "-"), "mcpu");
  for (size_t length; (length = words_next(&list, &option));)
    if (!has_cpu || !starts_with(option, "-mcpu"))
      vec_push(words, format_string("%.*s", (int)length, option));
}

bool machine_find_body(Buffer *body, const char *assembly, const Function *f) {
  char *label = format_string("\n%s:", ir_text(f, f->name));
  const char *start = strstr(assembly, label), *end = start ? strstr(start, "func_end") : NULL;
  free(label);
  if (!end)
    return false;
  start += 1 + strcspn(start + 1, "\n");
  while (end > start && *end != '\n')
    end--;
  buffer_append(body, start + 1, (size_t)MAX(end - start, 0));
  return true;
}
