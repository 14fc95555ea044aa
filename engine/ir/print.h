// Writes the IR as text that LLVM reads.
#pragma once

#include "engine/ir/ir.h"

typedef struct {
  // Writes the DAG opcodes as they are, and keeps every number that names a value: for people, not for LLVM.
  bool display;
  // Keeps debug information and value numbers: for a body that goes back into the text it came from.
  bool in_place;
} PrintStyle;

typedef struct {
  const Function *function;
  PrintStyle style;
  Buffer *out;
  VEC(char *) names; // by value, once they have been made unique
  const char *function_name;
  IdList *declarations; // if set, collects those of the intrinsics that are called
} Printer;

void printer_begin(Printer *printer, Buffer *out, const Function *f, PrintStyle style);
void printer_end(Printer *printer);
void print_type(Printer *printer, Type type);
void print_value(Printer *printer, Value v);
void print_typed_value(Printer *printer, Value v);
void print_typed_operands(Printer *printer, Value v, uint32_t first);
void print_attributes(Printer *printer, Text attributes, Type type); // each followed by a space
void print_words(Printer *printer, Text words);                      // likewise
void print_label(Printer *printer, Value block);
void print_instruction(Printer *printer, Value v); // with its indent and newline
void print_function(Printer *printer, const char *name);

// Whether an instruction was read from the input, and has not moved since.
bool instruction_is_in_original_place(const Function *f, Value v);

void print_flags(Buffer *out, unsigned flags);
void ir_print_type(Buffer *out, const Pool *pool, Type type);
void ir_print_name(Buffer *out, const Function *f, Value v);
void ir_display_instruction(Buffer *out, const Function *f, Value v); // without indent or newline
void ir_display_function(Buffer *out, const Function *f);

typedef struct {
  const Function *function;
  const char *name; // NULL keeps its own
} NamedFunction;

// A whole module of these functions, with the globals, declarations, types and metadata that they mention.
void ir_print_module(Buffer *out, const NamedFunction *functions, uint32_t count);
void ir_print_alone(Buffer *out, const Function *f);
void ir_print_pair(Buffer *out, const Function *source, const Function *target); // as @src and @tgt
