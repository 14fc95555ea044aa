// A function: its header, then its body, walked beside LLVM's printed form of it.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

#include <ctype.h>

typedef struct {
  LLVMValueRef llvm;
  Value value;
  const char *records, *text, *end;
} BodyLine;

typedef VEC(BodyLine) Body;

static Text intern_name(Importer *importer, const char *name) {
  return pool_intern(importer->module->pool, name, (size_t)(token_end(name) - name));
}

static void bind(Importer *importer, LLVMValueRef llvm, Value v, Text name) {
  map_put(&importer->values, key_pointer(llvm), v);
  if (name)
    map_put(&importer->named, name, v);
  ir_edit(importer->function, v)->spelling.name = name;
}

static Text take_words(Importer *importer, Buffer *words) {
  Text text = pool_intern(importer->module->pool, words->items, words->count);
  vec_free(words);
  return text;
}

static unsigned read_features(const char *settings) {
  const char *at = strstr(settings, "\"target-features\"=\"");
  return at ? features_named(strchr(at, '=') + 2) : 0;
}

// The first of the words under which only an identical body is proved.
static void note_governing(Importer *importer, const Buffer *words) {
  const char *list = buffer_string(words), *word;
  while (!importer->function->governed_by && words_next(&list, &word))
    if (attribute_traits(word) & GOVERNS_FUNCTION)
      importer->function->governed_by = pool_intern(importer->module->pool, word, (size_t)(token_end(word) - word));
}

static void import_trailing_words(Importer *importer, LLVMValueRef source, const char *header) {
  Function *f = importer->function;
  const char *after = token_group_end(token_end(token_find(header, "@")));
  AttributeSet set = {0}, of_address = {0};
  Buffer keywords = {0};
  if (import_keywords(importer, source, header, &of_address, &keywords) & GOVERNS_FUNCTION)
    f->governed_by = pool_string(importer->module->pool, "a keyword or metadata in its header");
  f->keywords = take_words(importer, &keywords);
  attributes_finish(&of_address, &importer->listing); // these say nothing of a call
  attributes_read_group(&importer->listing, &set, source, after);
  note_governing(importer, &set.abi);
  f->null_is_valid = words_find(buffer_string(&set.abi), "null_pointer_is_valid");
  f->features = read_features(buffer_string(&set.hints));
  f->unmodelled = take_words(importer, &set.unmodelled);
  buffer_printf(&set.abi, "%s%s", set.abi.count && set.hints.count ? "\t" : "", buffer_string(&set.hints));
  f->settings = take_words(importer, &set.abi);
  attributes_finish(&set, &importer->listing);
  for (const char *at = skip_spaces(after); *at != '{' && *at != '!'; at = skip_spaces(token_find(at, " "))) {
    if (!starts_with(at, "personality ") && !starts_with(at, "gc "))
      continue;
    f->personality = pool_intern(importer->module->pool, at, (size_t)(token_find(at, "!{") - 1 - at));
    break;
  }
}

// An argument that is passed in memory is there to be read.
static uint64_t size_in_memory(Importer *importer, LLVMValueRef function, unsigned index) {
  for (const AttributeInfo *info = attribute_table; info < attribute_table + attribute_count; info++) {
    if (!(info->traits & IN_MEMORY))
      continue;
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(
        function, index + 1, LLVMGetEnumAttributeKindForName(info->name, strlen(info->name)));
    if (attribute && type_has_fixed_size(importer, LLVMGetTypeAttributeValue(attribute)))
      return LLVMStoreSizeOfType(importer->layout, LLVMGetTypeAttributeValue(attribute));
  }
  return 0;
}

// Returns how many arguments are named by numbers.
static unsigned import_header(Importer *importer, LLVMValueRef source, const char *header) {
  LLVMTypeRef type = LLVMGlobalGetValueType(source);
  const char *name = token_find(header, "@");
  Function *f = importer->function = function_new(importer->module, "", import_type(importer, LLVMGetReturnType(type)));
  f->name = intern_name(importer, name + 1);
  f->variadic = LLVMIsFunctionVarArg(type);
  AttributeSet set = {0};
  attributes_read_result(&set, source, header, name, NULL);
  note_governing(importer, &set.abi);
  f->return_attributes = attributes_finish(&set, &importer->listing);
  if (LLVMGetFunctionCallConv(source)) {
    Buffer convention = {0};
    buffer_printf(&convention, "cc %u", LLVMGetFunctionCallConv(source));
    f->convention = take_words(importer, &convention);
  }
  unsigned numbered = 0;
  const char *at = token_end(name) + 1;
  for (LLVMValueRef argument = LLVMGetFirstParam(source); argument; argument = LLVMGetNextParam(argument)) {
    at = attributes_read(&set, argument_slot(source, f->arguments.count), import_skip_type(importer, at, argument));
    note_governing(importer, &set.abi);
    if (set.traits & IN_MEMORY)
      set.modelled.dereferenceable =
          MAX(set.modelled.dereferenceable, size_in_memory(importer, source, f->arguments.count));
    bind(importer, argument,
         ir_add_argument(f, import_type(importer, LLVMTypeOf(argument)), attributes_finish(&set, &importer->listing)),
         intern_name(importer, at + 1));
    numbered += isdigit((unsigned char)at[1]) != 0;
    at = token_end(at + 1) + 1;
  }
  import_trailing_words(importer, source, header);
  return numbered;
}

static const char *find_instruction_line(const char *line, BodyLine *found) {
  found->records = line;
  while (starts_with(line, "    #dbg_"))
    line = next_line(line);
  REQUIRE(starts_with(line, "  "));
  found->text = line + 2;
  while (starts_with(next_line(line), "  ]") ||
         (starts_with(next_line(line), "    ") && !starts_with(next_line(line), "    #dbg_")))
    line = next_line(line);
  found->end = line_end(line);
  return next_line(line);
}

// Gives every block and instruction a value and a name, since an operand may be defined further down.
static void index_body(Importer *importer, LLVMValueRef source, const char *line, unsigned entry_number, Body *body) {
  Function *f = importer->function;
  f->body_start = (uint32_t)(line - importer->module->text);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block)) {
    line += *line == '\n';
    Buffer label = {0};
    if (*line == ' ') {
      buffer_printf(&label, "%u", entry_number);
    } else {
      buffer_append(&label, line, (size_t)(token_end(line) - line));
      line = next_line(line);
    }
    Value ours = ir_add_block(f);
    bind(importer, LLVMBasicBlockAsValue(block), ours, take_words(importer, &label));
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
      BodyLine found = {instruction, ir_append(f, ours, (Operation){0}, NULL, 0), NULL, NULL, NULL};
      line = find_instruction_line(line, &found);
      bind(importer, instruction, found.value, *found.text == '%' ? intern_name(importer, found.text + 1) : 0);
      vec_push(body, found);
    }
  }
  REQUIRE(*line == '}');
  f->body_end = (uint32_t)(line - importer->module->text);
}

static const char *find_metadata(const char *at, const char *end) {
  while (at < end && !(starts_with(at, ", !") && isalpha((unsigned char)at[3])))
    at = *at == '(' ? token_group_end(at) : token_end(at);
  return MIN(at, end);
}

// These instructions are not matched one for one, so what is said of one cannot be compared with its partner's.
static bool has_unchecked_metadata(const Draft *draft) {
  Opcode op = draft->operation.op;
  return (op == OP_PHI || op == OP_ALLOCA || opcode_table[op].form == FORM_TERMINATOR) &&
         (draft->attributes.traits & (MUST_MATCH | GOVERNS_NEIGHBOURS));
}

static void import_instruction(Importer *importer, const BodyLine *line, Draft *draft) {
  Function *f = importer->function;
  Pool *pool = importer->module->pool;
  *draft = (Draft){.llvm = line->llvm,
                   .text = line->text,
                   .spelling = ir_node(f, line->value)->spelling,
                   .operands = draft->operands};
  draft->operands.count = 0;
  if (*draft->text == '%')
    draft->text = token_end(draft->text) + strlen(" = ");
  draft->text_end = LLVMHasMetadata(line->llvm) ? find_metadata(draft->text, line->end) : line->end;
  draft->spelling.records = pool_intern(pool, line->records, (size_t)(line->text - 2 - line->records));
  unsigned loop_flags = 0;
  if (draft->text_end < line->end)
    loop_flags = attributes_read_metadata(&importer->listing, &draft->attributes, draft->text_end, &draft->spelling);
  if (!LLVMIsALoadInst(line->llvm))
    draft->attributes.modelled.noundef = false; // the verifier lets !noundef stand anywhere, where it means nothing
  draft_instruction(importer, draft);
  if (has_unchecked_metadata(draft))
    f->governed_by = pool_string(pool, "metadata on a phi, an alloca or a terminator");
  if (operation_is_terminator(&draft->operation))
    draft->operation.flags |= (uint16_t)(loop_flags & opcode_table[draft->operation.op].allowed_flags);
  draft->operation.attributes = attributes_finish(&draft->attributes, &importer->listing);
  ir_edit(f, line->value)->operation = draft->operation;
  ir_edit(f, line->value)->spelling = draft->spelling;
  ir_add_slots(f, line->value, draft->operands.count);
  for (uint32_t i = 0; i < draft->operands.count; i++) {
    const PendingOperand *operand = &draft->operands.items[i];
    Value value =
        operand->value
            ? import_value(importer, operand->value)
            : import_block_address(importer, ir_node(f, import_value(importer, operand[1].value))->spelling.name);
    ir_set_operand(f, ir_slot(f, line->value, i), value);
    ir_set_slot_attributes(f, ir_slot(f, line->value, i), operand->attributes);
  }
}

Function *import_function(Importer *importer, LLVMValueRef source, const char *header) {
  map_clear(&importer->values);
  map_clear(&importer->named);
  listing_begin_function(&importer->listing);
  unsigned entry_number = import_header(importer, source, header);
  Body body = {0};
  index_body(importer, source, next_line(header), entry_number, &body);
  importer->function->mentions =
      import_mentions(importer, header, importer->module->text + importer->function->body_end);
  Draft draft = {0};
  VEC_EACH (line, &body)
    import_instruction(importer, line, &draft);
  vec_free(&draft.operands);
  vec_free(&body);
  return importer->function;
}
