// widen opt
#include "cli/check.h"

#include "engine/ir/print.h"
#include "engine/llvm/writer.h"
#include "engine/support/file.h"

typedef struct {
  Checking checking;
  VEC(char *) shapes; // by function: what was proved, or NULL where it stays as it was
} Promoting;

static void add_shape(Buffer *out, const Function *f);

// The payload is the new body, terminated, then its shape.
static Finding promote(void *state, uint32_t job, Entry *entry) {
  Finding finding = checking_judge(state, job, entry);
  if (finding.outcome.verdict != VERDICT_PROVED) {
    entry->counts.changed = false;
    json_object_set_new(entry->extra, "changed", json_false());
    buffer_add(&entry->notes, "  left as it was\n");
  } else if (entry->counts.changed) {
    entry->counts.lost_records = write_body(&entry->payload, finding.after);
    buffer_add_char(&entry->payload, 0);
    add_shape(&entry->payload, finding.after);
  }
  return finding;
}

static void add_operand_shape(Buffer *out, const Function *f, const uint32_t *numbers, Value v) {
  if (ir_is_constant(f, v) && (ir_op(f, v) != OP_GLOBAL || !ir_global(f, v)->is_label))
    print_typed_value(&(Printer){.function = f, .out = out}, v);
  else
    buffer_printf(out, "%%%u", numbers[v]);
}

// Everything that a function's meaning depends on, as text that another process can compare.
static void add_shape(Buffer *out, const Function *f) {
  uint32_t *numbers = NEW(uint32_t, f->nodes.count), next = 0;
  VEC_EACH (argument, &f->arguments)
    numbers[*argument] = ++next;
  VEC_EACH (block, &f->blocks) {
    numbers[*block] = ++next;
    IR_EACH_INSTRUCTION (v, f, *block)
      numbers[v] = ++next;
  }
  VEC_EACH (block, &f->blocks) {
    IR_EACH_INSTRUCTION (v, f, *block) {
      Operation is = *ir_operation(f, v);
      // Only the steps of a new getelementptr can be text that the pool did not hold before the workers began.
      unsigned long long detail = hash_bytes(ir_text(f, is.detail), pool_size(ir_pool(f), is.detail));
      is.detail = 0;
      buffer_printf(out, "\n%u %llx %llx", numbers[v], (unsigned long long)hash_bytes(&is, sizeof is), detail);
      for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
        buffer_printf(out, " %u:", ir_use(f, ir_slot(f, v, i))->attributes);
        add_operand_shape(out, f, numbers, ir_operand(f, v, i));
      }
    }
  }
  free(numbers);
}

static void take_body(void *state, uint32_t job, const char *payload, size_t size) {
  Promoting *p = state;
  vec_extend(&p->shapes, job + 1);
  if (!size)
    return;
  p->checking.bodies[job] = copy_string(payload);
  p->shapes.items[job] = copy_string(payload + strlen(payload) + 1);
}

static bool reads_back_as_proved(Promoting *p, const Module *module, const Buffer *output, Error *error) {
  Reader reader = {.trusted = true};
  Module *again = reader_read(&reader, module->pool, output->items, output->count, error);
  bool same =
      again && (again->functions.count == module->functions.count || fail(error, "it has another number of functions"));
  for (uint32_t i = 0; same && i < module->functions.count; i++) {
    Buffer proved = {0}, written = {0};
    if (p->shapes.items[i])
      buffer_add(&proved, p->shapes.items[i]);
    else
      add_shape(&proved, module->functions.items[i]);
    add_shape(&written, again->functions.items[i]);
    same = strcmp(buffer_string(&proved), buffer_string(&written)) == 0 ||
           fail(error, "@%s is not what was proved", pool_get(module->pool, module->functions.items[i]->name));
    vec_free(&proved);
    vec_free(&written);
  }
  module_free(again);
  return same;
}

static void write_output(Promoting *p, const Module *module) {
  const Options *options = p->checking.ledger.options;
  Buffer text = {0}, output = {0};
  Error error = {0};
  write_module(&text, module, p->checking.bodies);
  bool is_bitcode = ends_with(options->output, ".bc") && !options->text;
  if (!write_through_llvm(&output, text.items, p->checking.file, is_bitcode, &error) ||
      !reads_back_as_proved(p, module, &output, &error)) {
    error_format(&error, "not written, because it does not read back: %s", error.message);
    error.line = 0;
    ledger_complain(&p->checking.ledger, options->output, &error);
  } else if (!file_write(options->output, output.items, output.count, &error)) {
    ledger_complain(&p->checking.ledger, NULL, &error);
  }
  vec_free(&text);
  vec_free(&output);
}

ExitStatus command_opt(Options *options) {
  if (options->operands.count != 1 || !options->output || is_folder(options->operands.items[0]))
    return complain_of("opt takes one file and -o OUT");
  Promoting p = {0};
  Checking *c = &p.checking;
  Pool pool = {0};
  bool opened = checking_open(c, options);
  c->ledger.work = promote;
  c->ledger.take = take_body;
  c->ledger.to_standard_error = strcmp(options->output, "-") == 0;
  Module *module = opened ? checking_run(c, &pool, options->operands.items[0]) : NULL;
  if (module && !c->ledger.had_error)
    write_output(&p, module);
  // A module of data alone is copied, which is all the work there is.
  c->ledger.may_be_empty = true;
  for (uint32_t i = 0; module && i < c->functions.count; i++)
    free(c->bodies[i]);
  VEC_EACH (shape, &p.shapes)
    free(*shape);
  vec_free(&p.shapes);
  free((void *)c->bodies);
  module_free(module);
  pool_free(&pool);
  return checking_close(c);
}
