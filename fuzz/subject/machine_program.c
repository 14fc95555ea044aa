// The interpreter and the program share real addresses: every pointer argument points into one arena at a fixed place.
#include "fuzz/subject/machine_program.h"

#include "engine/ir/print.h"

enum { TRIED_INPUTS = 48, KEPT_INPUTS = 12, MAX_STEPS = 20000, MAX_BYTES_PER_TEST = 512, MAX_GLOBAL_BYTES = 1 << 20 };

enum { POINTER_SPACING = 64, POINTER_POSITIONS = 64, MAX_DESCRIBED_BYTES = 400 };

const char *machine_obstacle(const Function *f) {
  if (f->module->big_endian || f->variadic)
    return "a big-endian target or a variadic function";
  if (f->return_type.kind == TYPE_AGGREGATE || f->return_type.kind == TYPE_FOREIGN ||
      type_store_size(f->return_type) > SLOT_BYTES)
    return "a result of this type";
  VEC_EACH (node, &f->nodes) {
    if (node->state == NODE_ERASED)
      continue;
    if (node->operation.op == OP_OPAQUE || node->operation.op == OP_OPAQUE_CONSTANT)
      return "a call, or an instruction that is not modelled";
    // Its code may call a library that the program is not linked with.
    if (opcode_table[node->operation.op].form == FORM_FLOAT)
      return "floating-point arithmetic";
    if (node->operation.type.kind == TYPE_PTR && !type_is_default_pointer(node->operation.type))
      return "a vector of pointers, or another address space";
    if (node->operation.op == OP_ARGUMENT &&
        (node->operation.type.kind > TYPE_PTR ||
         strstr(ir_text(f, attributes_get(ir_pool(f), node->operation.attributes)->abi), "(")))
      return "an argument of this type";
    const Global *global =
        node->operation.op == OP_GLOBAL ? &f->module->globals.items[(uint32_t)node->operation.immediate] : NULL;
    if (global && (global->is_function || global->is_label || global->thread_local || global->definition ||
                   global->size > MAX_GLOBAL_BYTES))
      return "a global that is not plain data";
  }
  return NULL;
}

static void place_pointers(Model *s, const Function *f, uint32_t arena) {
  model_set(s, model_symbol(s, SYMBOL_OBJECT_BASE, 0, 0, arena, 0, 0), ARENA_ADDRESS);
  uint32_t index = 0;
  VEC_EACH (argument, &f->arguments) {
    if (ir_type(f, *argument).kind == TYPE_PTR) {
      model_set(s, model_symbol(s, SYMBOL_ARGUMENT_BITS, index, ir_bits(f, *argument), 0, 0, 0),
                ARENA_ADDRESS + ARENA_BYTES / 2 + POINTER_SPACING * random_below(&s->random, POINTER_POSITIONS));
      model_set(s, model_symbol(s, SYMBOL_ARGUMENT_OBJECT, index, 0, 0, 0, 0), arena);
    }
    index += type_scalars(ir_type(f, *argument));
  }
}

static bool is_testable(Run *run, uint32_t arena) {
  if (run->end != RUN_RETURNED || run->bad_layout || run->taint || run->result.taint ||
      run->writes.count > MAX_BYTES_PER_TEST || run->model->assignments.count > 3 * MAX_BYTES_PER_TEST ||
      run_unchecked_attribute(run).what)
    return false;
  for (unsigned i = 0; i < type_scalars(run->result.type); i++)
    if (concrete_scalar(run, run->result, i).poison)
      return false;
  // Only the arena is where the interpreter thinks it is.
  VEC_EACH (use, &run->objects)
    if (use->object > OBJECT_INTEGER && use->object != arena &&
        (use->captured || (use->object < OBJECT_FIRST_LOCAL && !context_global(run->context, use->object))))
      return false;
  return true;
}

static void print_place(Buffer *out, Run *run, uint32_t object, uint64_t address) {
  const Global *global = context_global(run->context, object);
  buffer_printf(out, "ptr getelementptr (i8, ptr %s, i32 %llu)",
                global ? pool_get(run->context->pool, global->name) : "@widen.arena",
                (unsigned long long)(address - run_object(run, object)->base));
}

static void add_table(MachineProgram *program, const char *role, uint32_t count, Buffer *entries) {
  uint32_t test = program->tests.count;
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
    if (given.type.lanes)
      buffer_printf(out, "%si%u ", i ? ", " : "", given.type.bits);
    if (given.type.kind == TYPE_PTR)
      buffer_printf(out, "inttoptr (i%u %llu to ptr)", given.type.bits,
                    (unsigned long long)concrete_scalar(run, given, i).bits);
    else
      buffer_add_signed(out, bits_signed(concrete_scalar(run, given, i).bits, given.type.bits));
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

static void add_expectations(MachineProgram *program, Run *run, MachineTest *test) {
  unsigned bits = type_scalars(run->result.type) ? type_total_bits(run->result.type) : 0;
  for (unsigned low = 0; low < bits; low += 8, test->result_bytes++) {
    buffer_add_char(&test->expected, (char)concrete_bits(run, run->result, low, 8).bits);
    buffer_add_char(&test->relevant, (char)bits_mask(MIN(8, bits - low)));
  }
  Buffer entries = {0};
  VEC_EACH (write, &run->writes) {
    Byte last = run_byte(run, write->object, write->address, run->writes.count, run->events.count);
    if (write->object >= OBJECT_FIRST_LOCAL)
      continue;
    add_table_entry(&entries, run, write->object, write->address, 0);
    buffer_add_char(&test->expected, (char)last.bits);
    buffer_add_char(&test->relevant, last.poison || last.taint || last.padded ? 0 : ~0);
  }
  add_table(program, "show", test->expected.count - test->result_bytes, &entries);
}

uint32_t machine_add_tests(MachineProgram *program, const Function *f, uint32_t index) {
  PairContext context;
  Error error;
  Model model = {0};
  Run run = {0};
  uint32_t added = 0;
  bool comparable = context_build(&context, f, f, &error);
  context_match_locals(&context);
  for (uint64_t seed = 0; comparable && seed < TRIED_INPUTS && added < KEPT_INPUTS; seed++) {
    model_invent(&model, &context, seed);
    model.poison_percent = 0;
    uint32_t arena = model_new_object(&model, ARENA_BYTES);
    place_pointers(&model, f, arena);
    run_function(&run, &model, SOURCE, MAX_STEPS);
    if (!is_testable(&run, arena))
      continue;
    MachineTest test = {.function = index};
    Buffer arguments = {0}, memory = {0};
    buffer_printf(&program->calls, "define internal void @widen.test%u() #99 {\n", program->tests.count);
    add_setup(program, &run, &memory);
    add_call(program, &run, &arguments);
    add_expectations(program, &run, &test);
    buffer_add(&program->calls, "  ret void\n}\n");
    test.inputs = format_string("%s%s%s", buffer_string(&arguments), arguments.count && memory.count ? "; " : "",
                                buffer_string(&memory));
    vec_push(&program->tests, test);
    vec_free(&arguments);
    vec_free(&memory);
    added++;
  }
  run_free(&run);
  model_free(&model);
  context_free(&context);
  return added;
}

// Every global is defined here as plain bytes, whatever the module had.
static Module *with_plain_globals(const Module *module) {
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
    buffer_printf(&line, "%s, align %llu", global->contents ? "\"" : "", 1ULL << global->align_log2);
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

static void print_system_call(Buffer *out, const Target *target, unsigned number, const char *buffer,
                              const char *length) {
  unsigned bits = target->pointer_bits;
  buffer_printf(out, "  call i%u asm sideeffect %s(i%u %u, i%u %d, ptr %s, i%u %s)\n", bits,
                target->linux_abi.system_call, bits, number, bits, number == target->linux_abi.write, buffer, bits,
                length);
}

void machine_print_program(Buffer *out, const MachineProgram *program, Function *const *functions, uint32_t count,
                           const Target *target) {
  Module *header = with_plain_globals(functions[0]->module);
  header->triple = pool_string(header->pool, target->triple);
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
  buffer_printf(
      out, "define internal void @widen.write(ptr %%bytes, i32 %%count) #99 {\n  %%length = %s i32 %%count to i%u\n",
      target->pointer_bits > 32 ? "zext" : "bitcast", target->pointer_bits);
  print_system_call(out, target, target->linux_abi.write, "%bytes", "%length");
  buffer_add(out, "  ret void\n}\ndefine void @_start() #99 \"stackrealign\" {\n");
  for (uint32_t i = 0; i < program->tests.count; i++)
    buffer_printf(out, "  call void @widen.test%u()\n", i);
  print_system_call(out, target, target->linux_abi.exit, "null", "0");
  buffer_add(out, "  unreachable\n}\nattributes #99 = { noinline optnone nounwind }\n");
  free(copies);
  free(named);
  module_free(header);
}

void machine_program_free(MachineProgram *program) {
  VEC_EACH (test, &program->tests) {
    free(test->inputs);
    vec_free(&test->expected);
    vec_free(&test->relevant);
  }
  vec_free(&program->tests);
  vec_free(&program->tables);
  vec_free(&program->calls);
}
