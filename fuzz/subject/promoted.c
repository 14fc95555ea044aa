#include "fuzz/subject/promoted.h"

#include "engine/ir/print.h"
#include "engine/llvm/reader.h"
#include "engine/llvm/writer.h"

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
      Operation operation = *ir_operation(f, v);
      // Only the steps of a new getelementptr can be text that the pool did not hold before the workers began.
      unsigned long long detail = hash_bytes(ir_text(f, operation.detail), pool_size(ir_pool(f), operation.detail));
      operation.detail = 0;
      buffer_printf(out, "\n%u %llx %llx", numbers[v], (unsigned long long)hash_bytes(&operation, sizeof operation),
                    detail);
      for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
        buffer_printf(out, " %u:", ir_use(f, ir_slot(f, v, i))->attributes);
        add_operand_shape(out, f, numbers, ir_operand(f, v, i));
      }
    }
  }
  free(numbers);
}

// The new body, terminated, then its shape.
uint32_t promoted_pack(Buffer *packed, const Function *f) {
  uint32_t lost_records = write_body(packed, f);
  buffer_add_char(packed, 0);
  add_shape(packed, f);
  return lost_records;
}

static void make_room(PromotedModule *promoted, uint32_t count) {
  vec_extend(&promoted->bodies, count);
  vec_extend(&promoted->shapes, count);
}

void promoted_take(PromotedModule *promoted, uint32_t index, const char *packed) {
  make_room(promoted, index + 1);
  promoted->bodies.items[index] = copy_string(packed);
  promoted->shapes.items[index] = copy_string(packed + strlen(packed) + 1);
}

static bool reads_back_as_proved(const PromotedModule *p, const Module *module, const Buffer *output, Error *error) {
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

bool promoted_write(Buffer *out, PromotedModule *promoted, const Module *module, const char *identifier, bool bitcode,
                    Error *error) {
  Buffer text = {0};
  make_room(promoted, module->functions.count);
  write_module(&text, module, promoted->bodies.items);
  bool written = write_through_llvm(out, text.items, identifier, bitcode, error) &&
                 reads_back_as_proved(promoted, module, out, error);
  vec_free(&text);
  if (written)
    return true;
  error_format(error, "not written, because it does not read back: %s", error->message);
  error->line = 0;
  return false;
}

void promoted_free(PromotedModule *promoted) {
  string_list_free(&promoted->bodies);
  string_list_free(&promoted->shapes);
}
