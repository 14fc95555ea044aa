#include "engine/llvm/writer.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"
#include "engine/llvm/listing.h"
#include "engine/llvm/parse.h"

#include <llvm-c/BitWriter.h>

typedef struct {
  Printer printer;
  Map named;
  Value written; // the records of all instructions up to this one are out
  uint32_t lost;
} BodyWriter;

static Value survivor(const Function *f, Value v) {
  while (v && ir_node(f, v)->state != NODE_FIXED && !ir_is_constant(f, v) && !ir_is_placed(f, v))
    v = ir_node(f, v)->successor;
  return v;
}

// A record may name a widened value: a debugger reads as many low bits as the variable has.
static void write_records(BodyWriter *writer, const char *records) {
  const Function *f = writer->printer.function;
  Buffer *out = writer->printer.out;
  uint32_t type_start = out->count;
  for (const char *at = records, *end; *at; at = end) {
    end = token_end(at);
    Value named = *at == '%' && (*end == ',' || *end == ')')
                      ? map_get(&writer->named, pool_find(ir_pool(f), at + 1, (size_t)(end - at - 1)))
                      : 0;
    Value now = survivor(f, named);
    if (!named) {
      buffer_append(out, at, (size_t)(end - at));
      if (*at == '(' || *at == ',')
        type_start = out->count;
    } else if (!now) {
      buffer_add(out, "poison");
      writer->lost++;
    } else if (type_is_scalar_int(ir_type(f, named)) || type_is_scalar_int(ir_type(f, now)) ||
               strncmp(out->items + type_start, "i", 1) == 0) {
      buffer_truncate(out, type_start);
      if (ir_type(f, now).lanes) { // it has become one lane of a vector
        print_type(&writer->printer, type_element(ir_type(f, now)));
        buffer_add(out, " poison");
        writer->lost++;
      } else {
        print_typed_value(&writer->printer, now);
      }
    } else {
      print_value(&writer->printer, now);
    }
  }
}

// Records stay where they were, whatever became of the instruction after them.
static void write_records_up_to(BodyWriter *writer, Value v) {
  const Function *f = writer->printer.function;
  if (ir_op(f, v) == OP_PHI || !instruction_is_in_original_place(f, v))
    return;
  while (writer->written < v)
    write_records(writer, ir_text(f, ir_node(f, ++writer->written)->spelling.records));
}

uint32_t write_body(Buffer *out, const Function *f) {
  BodyWriter writer = {0};
  printer_begin(&writer.printer, out, f, (PrintStyle){.in_place = true});
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_node(f, v)->spelling.name && !ir_node(f, v)->name_is_hint)
      map_put(&writer.named, ir_node(f, v)->spelling.name, v);
  VEC_EACH (block, &f->blocks) {
    print_label(&writer.printer, *block);
    IR_EACH_INSTRUCTION (v, f, *block) {
      write_records_up_to(&writer, v);
      print_instruction(&writer.printer, v);
    }
  }
  printer_end(&writer.printer);
  map_free(&writer.named);
  return writer.lost;
}

void write_module(Buffer *out, const Module *module, char *const *bodies) {
  uint32_t copied = 0;
  for (uint32_t i = 0; i < module->functions.count; i++) {
    if (!bodies[i])
      continue;
    buffer_append(out, module->text + copied, module->functions.items[i]->body_start - copied);
    buffer_add(out, bodies[i]);
    copied = module->functions.items[i]->body_end;
  }
  buffer_add(out, module->text + copied);
}

bool write_through_llvm(Buffer *out, const char *text, const char *identifier, bool bitcode, Error *error) {
  LLVMModuleRef module = llvm_parse(text, strlen(text), error);
  bool valid = module && llvm_verify(module, error);
  if (valid)
    LLVMSetModuleIdentifier(module, identifier, strlen(identifier));
  if (valid && bitcode) {
    LLVMMemoryBufferRef bytes = LLVMWriteBitcodeToMemoryBuffer(module);
    buffer_append(out, LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes));
    LLVMDisposeMemoryBuffer(bytes);
  } else if (valid) {
    char *printed = LLVMPrintModuleToString(module);
    buffer_add(out, printed);
    LLVMDisposeMessage(printed);
  }
  llvm_dispose(module);
  return valid;
}
