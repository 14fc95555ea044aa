// Instructions in the words of a cause: without the names, widths and constants that differ from one input to the next.
#pragma once

#include "fuzz/subject/counterparts.h"

void phrase_add_opcode(Buffer *out, const Function *f, Value v);
void phrase_add_flags(Buffer *out, unsigned flags); // each after a space
// As "zext of add": the instruction, and those of its operands that the other function does not have.
void phrase_add_expression(Buffer *out, const Function *f, Value v, const Value *counterparts);
// What sets `to` apart from an instruction `from` of the same opcode, such as "a wider ". Nothing if the opcodes
// differ.
void phrase_add_contrast(Buffer *out, const Counterparts *c, Value from, Value to);
// The opcodes of all the instructions that have no counterpart.
void phrase_add_unmatched(Buffer *out, const Function *f, const Value *counterparts);
