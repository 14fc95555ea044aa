// Reading the YAML document of one machine function.
#include "fuzz/mir/mir.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

// These say nothing that the instructions do not. The class of a register is also stated where it is defined.
static const char HARMLESS_KEYS[] =
    "name\talignment\tregBankSelected\tselected\ttracksRegLiveness\tnoPhis\tisSSA\tnoVRegs\thasFakeUses\t"
    "debugInstrRef\tuseDebugInstrRef\ttracksDebugUserValues\tregisters\tliveins\tframeInfo\tmachineFunctionInfo\t"
    "debugValueSubstitutions\tentry_values\tcallSites\tcalleeSavedRegisters\tjumpTable\tmachineMetadataNodes";
// These are understood only while they are false or empty.
static const char IDLE_KEYS[] = "exposesReturnsTwice\thasWinCFI\tcallsEHReturn\tcallsUnwindInit\thasEHCatchret\t"
                                "hasEHContTarget\thasEHScopes\thasEHFunclets\tisOutlined\tfailsVerification\t"
                                "calledGlobals\tprefetch-targets";

static bool is_blank(const char *line) { return strchr("\n#;", *skip_spaces(line)) != NULL; }

// The lines that belong to a key are indented, or begin an entry of a list.
static const char *section_end(const char *line) {
  do
    line = next_line(line);
  while (*line && (strchr(" -", *line) || is_blank(line)));
  return line;
}

// The value of a key in one entry of a list, whether that is in braces or on several lines.
static const char *field(const char *entry, const char *key) {
  for (const char *at = entry; (at = strstr(at, key)); at++)
    if (at > entry && strchr(" {", at[-1]) && at[strlen(key)] == ':')
      return skip_spaces(at + strlen(key) + 1);
  return NULL;
}

static bool field_is(const char *entry, const char *key, const char *usual) {
  const char *value = field(entry, key);
  return !value || starts_with(value, usual);
}

static Bits field_number(const char *entry, const char *key) {
  Bits number = 0;
  const char *value = field(entry, key);
  return value && parse_bits(value, &number) ? number : 0;
}

static void read_constant(MirObject *object, const char *entry) {
  const char *value = field(entry, "value");
  Bits bits = 0;
  value = value ? value + (*value == '\'') : "";
  value = *value == 'i' ? parse_bits(value + 1, &bits) : NULL;
  if (!value || !bits || bits > MAX_BITS || bits % 8 || *value != ' ' || !parse_bits(value + 1, &object->value) ||
      !field_is(entry, "isTargetSpecific", "false"))
    object->problem = "a constant in the pool that is no integer";
  object->size = (uint64_t)bits / 8;
}

static void read_object(MirFunction *f, MirOperandKind kind, const char *entry) {
  const char *name = field(entry, "name");
  MirObject object = {.kind = kind,
                      .index = (uint32_t)field_number(entry, "id"),
                      .name = name && *name != '\'' ? mir_string(&f->strings, name, token_end(name)) : "",
                      .size = (uint64_t)field_number(entry, "size"),
                      .offset = (int64_t)field_number(entry, "offset"),
                      .align_log2 = bits_length(field_number(entry, "alignment") >> 1)};
  if (kind == MIR_POOL)
    read_constant(&object, entry);
  else if (!field_is(entry, "type", "default") || !field_is(entry, "stack-id", "default") || !object.size)
    object.problem = "a stack object that is not plain data of a fixed size";
  vec_push(&f->objects, object);
}

static void read_objects(MirFunction *f, MirOperandKind kind, const char *key) {
  Buffer entry = {0};
  for (const char *line = next_line(key), *end = section_end(key); line < end; line = next_line(line)) {
    buffer_append(&entry, line, (size_t)(next_line(line) - line));
    if (next_line(line) < end && *skip_spaces(next_line(line)) != '-')
      continue;
    if (field(entry.items, "id"))
      read_object(f, kind, entry.items);
    buffer_truncate(&entry, 0);
  }
  vec_free(&entry);
}

// As in `bb.2.exit:` and `bb.2 (%ir-block.7, align 16):`.
static bool read_label(MirFunction *f, const char *at) {
  Bits number;
  const char *name = parse_bits(at + strlen("bb."), &number), *end = token_end(at);
  if (!name || number > UINT32_MAX)
    return false;
  MirBlock block = {.number = (uint32_t)number,
                    .name = *name == '.' ? mir_string(&f->strings, name + 1, end) : "",
                    .first = f->instructions.count,
                    .end = f->instructions.count};
  for (end = skip_spaces(end); *end == '(' || *end == ',';) {
    at = skip_spaces(end + 1);
    end = token_find(at, ",)");
    if (starts_with(at, "%ir-block."))
      block.name = mir_string(&f->strings, at + strlen("%ir-block."), end);
    else if (!starts_with(at, "align "))
      return false;
  }
  vec_push(&f->blocks, block);
  return end[*end == ')'] == ':';
}

static void read_successors(MirBlock *block, const char *at) {
  block->lists_successors = true;
  for (Bits number; *at && *at != '\n' && *at != ';'; at = token_end(at))
    if (starts_with(at, "%bb.") && parse_bits(at + strlen("%bb."), &number))
      vec_push(&block->successors, (uint32_t)number);
}

static bool read_body(MirFunction *f, const char *key, Error *error) {
  for (const char *line = next_line(key), *end = section_end(key); line < end; line = next_line(line)) {
    const char *at = skip_spaces(line);
    bool is_label = starts_with(at, "bb.");
    if (is_blank(line) || (f->blocks.count && starts_with(at, "liveins:")))
      continue;
    if (is_label ? !read_label(f, at) : !f->blocks.count)
      return fail(error, "the line `%.*s`", (int)(line_end(at) - at), at);
    if (starts_with(at, "successors:")) {
      read_successors(&vec_last(&f->blocks), at);
    } else if (!is_label) {
      vec_push(&f->instructions, mir_instruction_read(&f->strings, at));
      vec_last(&f->blocks).end = f->instructions.count;
    }
  }
  return true;
}

static bool read_section(MirFunction *f, const char *line, Error *error) {
  size_t length = strcspn(line, ":\n");
  const char *value = skip_spaces(line + length + (line[length] == ':'));
  bool is_idle = starts_with(value, "false") || starts_with(value, "[]");
  if (starts_with(line, "body:"))
    return read_body(f, line, error);
  if (starts_with(line, "failedISel:"))
    return is_idle || fail(error, "a function on which GlobalISel gives up");
  if (starts_with(line, "legalized:"))
    f->is_legalized = starts_with(value, "true");
  else if (starts_with(line, "stack:"))
    read_objects(f, MIR_STACK, line);
  else if (starts_with(line, "fixedStack:"))
    read_objects(f, MIR_FIXED_STACK, line);
  else if (starts_with(line, "constants:"))
    read_objects(f, MIR_POOL, line);
  else if (!words_contain(HARMLESS_KEYS, line, length) && !(is_idle && words_contain(IDLE_KEYS, line, length)))
    return fail(error, "the line `%.*s`", (int)(line_end(line) - line), line);
  return true;
}

bool mir_function_read(MirFunction *f, const char *document, Error *error) {
  *f = (MirFunction){0};
  for (const char *line = document; *line; line = is_blank(line) ? next_line(line) : section_end(line))
    if (!is_blank(line) && !read_section(f, line, error))
      return false;
  return f->blocks.count || fail(error, "a machine function with no body");
}

void mir_function_free(MirFunction *f) {
  VEC_EACH (block, &f->blocks)
    vec_free(&block->successors);
  VEC_EACH (instruction, &f->instructions)
    mir_instruction_free(instruction);
  vec_free(&f->objects);
  vec_free(&f->blocks);
  vec_free(&f->instructions);
  pool_free(&f->strings);
}

void mir_print_body(Buffer *out, const char *document) {
  const char *key = strstr(document, "\nbody:"), *end = key ? section_end(key + 1) : NULL;
  for (const char *line = key ? next_line(key + 1) : NULL; line && line < end; line = next_line(line)) {
    const char *at = skip_spaces(line);
    if (!is_blank(line) && !starts_with(at, "successors:") && !starts_with(at, "liveins:"))
      buffer_append(out, line, (size_t)(next_line(line) - line));
  }
}
