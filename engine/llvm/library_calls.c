// What the C standard, and attributes such as allocsize, say of a call whether or not its own attributes do. Both sides
// get these attributes, so a pass that only writes them down changes nothing.
#include "engine/llvm/call.h"

enum { FIRST = 1, SECOND = 2, NO_LENGTH = -1 };

// A row's pointers are accessed for at least a byte, unless it has a length that is 0.
static const struct Accessed {
  const char *name;
  unsigned pointers;
  int length;    // which argument
  bool is_whole; // all that many bytes must be there
} accessed[] = {
    {"llvm.memcpy", FIRST | SECOND, 2, true},
    {"llvm.memmove", FIRST | SECOND, 2, true},
    {"llvm.memset", FIRST, 2, true},
    {"memcpy", FIRST | SECOND, 2, true},
    {"memmove", FIRST | SECOND, 2, true},
    {"mempcpy", FIRST | SECOND, 2, true},
    {"memset", FIRST, 2, true},
    {"memcmp", FIRST | SECOND, 2, true},
    {"bcmp", FIRST | SECOND, 2, true},
    {"memrchr", FIRST, 2, true},
    {"memchr", FIRST, 2, false},
    {"strnlen", FIRST, 1, false},
    {"strncmp", FIRST | SECOND, 2, false},
    {"strncpy", FIRST | SECOND, 2, false},
    {"stpncpy", FIRST | SECOND, 2, false},
    {"strncat", SECOND, 2, false},
    {"strncat", FIRST, NO_LENGTH, false},
    {"strlcpy", FIRST, 2, false},
    {"strlcpy", SECOND, NO_LENGTH, false},
    {"snprintf", FIRST, 1, false},
    {"strlen", FIRST, NO_LENGTH, false},
    {"wcslen", FIRST, NO_LENGTH, false},
    {"strchr", FIRST, NO_LENGTH, false},
    {"strrchr", FIRST, NO_LENGTH, false},
    {"strcmp", FIRST | SECOND, NO_LENGTH, false},
    {"strcpy", FIRST | SECOND, NO_LENGTH, false},
    {"stpcpy", FIRST | SECOND, NO_LENGTH, false},
    {"strcat", FIRST | SECOND, NO_LENGTH, false},
    {"strstr", FIRST | SECOND, NO_LENGTH, false},
    {"sprintf", FIRST | SECOND, NO_LENGTH, false},
    {"printf", FIRST, NO_LENGTH, false},
    {"puts", FIRST, NO_LENGTH, false},
};

static const char *callee_name(const Call *call) {
  return call->callee ? LLVMGetValueName2(call->callee, &(size_t){0}) : "";
}

bool call_is_builtin(Importer *importer, const Draft *draft, const Call *call) {
  return call_reaches_declaration(call) && !words_find(buffer_string(&draft->attributes.abi), "nobuiltin") &&
         !strstr(ir_text(importer->function, importer->function->settings), "\"no-builtin") &&
         callee_is_library_function(importer, call->callee);
}

// 0 if it is not a constant.
static uint64_t constant_argument(const Draft *draft, long index) {
  LLVMValueRef argument =
      index < LLVMGetNumArgOperands(draft->llvm) ? LLVMGetOperand(draft->llvm, (unsigned)index) : NULL;
  bool is_known = argument && LLVMIsAConstantInt(argument) && LLVMGetIntTypeWidth(LLVMTypeOf(argument)) <= 64;
  return is_known ? LLVMConstIntGetZExtValue(argument) : 0;
}

static bool row_applies(Importer *importer, const Draft *draft, const Call *call, const char *name) {
  const char *own = callee_name(call);
  if (!call_is_intrinsic(call))
    return strcmp(own, name) == 0 && call_is_builtin(importer, draft, call);
  return starts_with(own, name) && starts_with(own + strlen(name), ".p") && own[strlen(name) + 2] != 'a' &&
         !constant_argument(draft, 3); // not a pattern, and not volatile
}

void library_imply_argument(Importer *importer, const Draft *draft, const Call *call, unsigned index,
                            Attributes *implied) {
  Type type = draft_operand_type(importer, draft, index);
  for (const struct Accessed *row = accessed; type_is_scalar_pointer(type) && row < accessed + COUNT_OF(accessed);
       row++) {
    if (index > 2 || !(row->pointers >> index & 1) || !row_applies(importer, draft, call, row->name))
      continue;
    uint64_t length = row->length == NO_LENGTH ? 1 : constant_argument(draft, row->length);
    implied->dereferenceable = MAX(implied->dereferenceable, row->is_whole ? length : length != 0);
    implied->noundef |= length != 0;
    implied->nonnull |= length && !type.spelling && !importer->function->null_is_valid;
  }
}

// The word is allocsize(SIZE) or allocsize(SIZE,COUNT).
static uint64_t allocated_bytes(const Draft *draft) {
  const char *word = words_find(buffer_string(&draft->attributes.unmodelled), "allocsize");
  char *end;
  if (!word)
    return 0;
  Bits bytes = constant_argument(draft, strtol(word + strlen("allocsize("), &end, 10));
  if (*end == ',')
    bytes *= constant_argument(draft, strtol(end + 1, NULL, 10));
  return bytes <= INT64_MAX ? (uint64_t)bytes : 0;
}

// The word is vscale_range(LEAST,MOST), where a MOST of 0 is no limit. A value that does not fit is poison.
static void limit_vscale(const Function *f, Attributes *result, Type type) {
  const char *word = words_find(ir_text(f, f->unmodelled), "vscale_range");
  char *end;
  if (!word || result->range_count || !type_is_scalar_int(type))
    return;
  Bits least = strtoul(word + strlen("vscale_range("), &end, 10),
       most = *end == ',' ? strtoul(end + 1, NULL, 10) : least;
  if (!least || least > bits_mask(type.bits))
    return;
  result->range_count = 1;
  result->ranges[0][0] = least;
  result->ranges[0][1] = most && most < bits_mask(type.bits) ? most + 1 : 0;
}

void library_imply_result(Importer *importer, Draft *draft, const Call *call) {
  Attributes *result = &draft->attributes.modelled;
  if (calls_intrinsic(call, "@llvm.vscale."))
    limit_vscale(importer->function, result, draft->operation.type);
  if (!type_is_default_pointer(draft->operation.type))
    return;
  uint64_t bytes = allocated_bytes(draft);
  // A null that breaks nonnull is only poison, which these would make undefined behaviour.
  if (bytes && (!result->nonnull || result->noundef)) {
    char *word = format_string("dereferenceable_or_null(%llu)", (unsigned long long)bytes);
    attributes_add_word(&draft->attributes, word, word + strlen(word));
    result->dereferenceable = MAX(result->dereferenceable, result->nonnull ? bytes : 0);
    free(word);
  }
  for (uint32_t i = 0; i < draft->operands.count; i++) {
    Pool *pool = importer->module->pool;
    LLVMValueRef value = draft->operands.items[i].value;
    if (!words_find(pool_get(pool, attributes_get(pool, draft->operands.items[i].attributes)->unmodelled),
                    "allocalign") ||
        !LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
      continue;
    uint64_t alignment = LLVMConstIntGetZExtValue(value);
    if (alignment && !(alignment & (alignment - 1)) && alignment <= UINT32_MAX)
      result->align_log2 = MAX(result->align_log2, bits_length(alignment >> 1));
  }
}

Opcode library_operation(Importer *importer, const Draft *draft, const Call *call) {
  static const Opcode exact[] = {OP_FABS,  OP_COPYSIGN,  OP_FLOOR, OP_CEIL,     OP_FTRUNC,
                                 OP_ROUND, OP_ROUNDEVEN, OP_RINT,  OP_NEARBYINT};
  const char *name = callee_name(call);
  Opcode op = words_contain("abs\tlabs\tllabs", name, strlen(name)) ? OP_ABS : OP_NONE;
  if (words_contain("ffs\tffsl\tffsll", name, strlen(name)))
    op = OP_CTTZ;
  size_t stem = strlen(name) - (ends_with(name, "f") || ends_with(name, "l"));
  for (size_t i = 0; i < COUNT_OF(exact); i++)
    if (words_contain(opcode_table[exact[i]].spelling, name, stem) ||
        strcmp(opcode_table[exact[i]].spelling, name) == 0)
      op = exact[i];
  if (!op || !call_is_builtin(importer, draft, call) || call_is_bound(call) || LLVMGetNumOperandBundles(draft->llvm))
    return OP_NONE;
  return op == OP_ABS || op == OP_CTTZ || float_is_modelled(importer, draft, op) ? op : OP_NONE;
}

// A checked form does the same if its object's size is unknown, or large enough.
KnownCall library_transfer(Importer *importer, const Draft *draft, const Call *call) {
  static const char *const names[] = {[CALL_MEMSET] = "memset\t__memset_chk",
                                      [CALL_MEMCPY] = "memcpy\t__memcpy_chk",
                                      [CALL_MEMMOVE] = "memmove\t__memmove_chk"};
  const char *name = callee_name(call);
  KnownCall known = CALL_MEMSET;
  while (known < COUNT_OF(names) && !words_contain(names[known], name, strlen(name)))
    known++;
  if (known == COUNT_OF(names) || !call_is_builtin(importer, draft, call) || call->argument_traits ||
      !type_is_default_pointer(draft->operation.type) || draft_operand_type(importer, draft, 2).kind != TYPE_INT ||
      (known != CALL_MEMSET && !type_is_default_pointer(draft_operand_type(importer, draft, 1))))
    return CALL_OTHER;
  for (const char *list = buffer_string(&draft->attributes.unmodelled), *word; words_next(&list, &word);)
    if (!(attribute_traits(word) & KEPT_BY_STUBS))
      return CALL_OTHER;
  uint64_t length = constant_argument(draft, 2), room = constant_argument(draft, 3);
  bool fits =
      *name != '_' || room == bits_mask(draft_operand_type(importer, draft, 3).bits) || (length && length <= room);
  return fits ? known : CALL_OTHER;
}

// A program may replace operator new, so only a call that is marked builtin is known.
KnownCall library_allocation(Importer *importer, Draft *draft, const Call *call) {
  const char *name = callee_name(call);
  bool is_new = words_contain("_Znwm\t_Znam\t_Znwj\t_Znaj", name, strlen(name));
  bool is_delete = words_contain("_ZdlPv\t_ZdaPv\t_ZdlPvm\t_ZdaPvm\t_ZdlPvj\t_ZdaPvj", name, strlen(name));
  if (!(draft->operation.effects & EFFECT_AS_DECLARED) || !call->callee || !LLVMIsDeclaration(call->callee) ||
      (is_new || is_delete ? !words_find(buffer_string(&draft->attributes.abi), "builtin")
                           : !call_is_builtin(importer, draft, call)))
    return CALL_OTHER;
  if (is_delete)
    return LLVMGetNumArgOperands(draft->llvm) && !draft->operation.type.kind ? CALL_DELETE : CALL_OTHER;
  bool clears = strcmp(name, "calloc") == 0;
  Bits size = (Bits)constant_argument(draft, 0) * (clears ? constant_argument(draft, 1) : 1);
  if (!(is_new || clears || strcmp(name, "malloc") == 0) || !size || size > UINT32_MAX ||
      !type_is_default_pointer(draft->operation.type))
    return CALL_OTHER;
  draft->operation.size = (uint64_t)size;
  return clears ? CALL_CALLOC : CALL_MALLOC;
}

KnownCall library_scan(Importer *importer, Draft *draft, const Call *call) {
  enum { MAX_SCANNED_BYTES = 16 };
  static const char *const names[] = {"memchr", "memrchr", "strnlen", "memcmp\tbcmp", "strncmp"}; // by Scan
  const char *name = callee_name(call);
  Scan scan = 0;
  while (scan < COUNT_OF(names) && !words_contain(names[scan], name, strlen(name)))
    scan++;
  if (scan == COUNT_OF(names) || !call_is_builtin(importer, draft, call) ||
      !(draft->operation.effects & EFFECT_AS_DECLARED))
    return CALL_OTHER;
  unsigned last = LLVMGetNumArgOperands(draft->llvm) - 1;
  Type result = draft->operation.type;
  bool is_modelled = (type_is_default_pointer(result) || result.bits > 8) && result.kind != TYPE_FOREIGN;
  for (unsigned i = 0; i <= last; i++)
    is_modelled &= !draft_operand_type(importer, draft, i).spelling;
  if (!is_modelled || !LLVMIsAConstantInt(LLVMGetOperand(draft->llvm, last)) ||
      draft_operand_type(importer, draft, last).bits > 64 || constant_argument(draft, last) > MAX_SCANNED_BYTES)
    return CALL_OTHER;
  draft->operation.immediate = scan;
  draft->operation.size = constant_argument(draft, last);
  return CALL_SCAN;
}
