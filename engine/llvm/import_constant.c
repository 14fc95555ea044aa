// Constants and globals.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

enum { MAX_CONTENTS_BYTES = 1 << 20 };

static Text constant_spelling(Importer *importer, LLVMValueRef constant) {
  char *printed = LLVMPrintValueToString(constant);
  const char *text = printed;
  if (*printed == '@') { // a global prints as its whole definition
    printed[token_end(printed) - printed] = 0;
  } else if (LLVMIsAFunction(constant)) {
    text = pool_get(importer->module->pool, map_get(&importer->global_names, key_pointer(constant)));
  } else {
    text += pool_size(importer->module->pool, import_type_spelling(importer, LLVMTypeOf(constant))) + 1;
  }
  Text spelling = pool_string(importer->module->pool, text);
  LLVMDisposeMessage(printed);
  return spelling;
}

// Of an integer or floating-point scalar.
static Bits scalar_bits(Importer *importer, LLVMValueRef constant, unsigned width) {
  if (LLVMIsAConstantFP(constant))
    constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->context, width));
  if (width <= 64)
    return LLVMConstIntGetZExtValue(constant);
  Bits bits = 0; // the getters would cut it short
  REQUIRE(parse_bits(pool_get(importer->module->pool, constant_spelling(importer, constant)), &bits));
  return bits & bits_mask(width);
}

static bool is_scalar_number(LLVMValueRef constant, Type type) {
  return (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) && !type.lanes && type.kind != TYPE_FOREIGN;
}

// Fails on anything but plain numbers with no padding between them.
static bool flatten(Importer *importer, LLVMValueRef constant, Buffer *bytes) {
  LLVMTypeRef llvm_type = LLVMTypeOf(constant);
  uint32_t end = bytes->count + (uint32_t)LLVMABISizeOfType(importer->layout, llvm_type);
  if (LLVMIsNull(constant)) {
    vec_extend(bytes, end);
  } else if (LLVMIsAConstantDataSequential(constant) || LLVMIsAConstantArray(constant) ||
             LLVMIsAConstantStruct(constant)) {
    uint64_t count = type_member_count(llvm_type);
    for (unsigned i = 0; i < count; i++)
      if (!flatten(importer, LLVMGetAggregateElement(constant, i), bytes))
        return false;
  } else {
    Type type = import_type(importer, llvm_type);
    if (!is_scalar_number(constant, type) || type.bits % 8)
      return false;
    Bits bits = scalar_bits(importer, constant, type.bits);
    for (unsigned i = 0; i < type.bits; i += 8)
      vec_push(bytes, (char)(bits >> (importer->module->big_endian ? type.bits - 8 - i : i)));
  }
  return bytes->count == end;
}

static bool header_has_word(const char *line, const char *word) {
  for (const char *at = line; *at && *at != '\n'; at = skip_spaces(token_find(at, " ")))
    if (starts_with(at, word))
      return true;
  return false;
}

static bool has_module_flag(LLVMValueRef global, const char *name) {
  return LLVMGetModuleFlag(LLVMGetGlobalParent(global), name, strlen(name));
}

static bool is_internal(LLVMValueRef global) {
  return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

static bool is_dso_local(LLVMValueRef global, const char *line) {
  return header_has_word(line, "dso_local ") || is_internal(global) ||
         LLVMGetVisibility(global) != LLVMDefaultVisibility;
}

bool import_may_be_replaced(LLVMValueRef global, const char *line) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return LLVMIsDeclaration(global) || linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage ||
         linkage == LLVMCommonLinkage || linkage == LLVMAppendingLinkage ||
         (has_module_flag(global, "SemanticInterposition") && !is_dso_local(global, line));
}

// The linker may keep another module's copy of an odr definition, with that module's alignment.
bool import_may_be_realigned(LLVMValueRef global, const char *line) {
  bool is_only_copy = LLVMGetLinkage(global) == LLVMExternalLinkage || is_internal(global);
  bool has_limit = LLVMIsAGlobalVariable(global) &&
                   (LLVMGetSection(global) || (LLVMIsThreadLocal(global) && has_module_flag(global, "MaxTLSAlign")));
  return is_only_copy && !has_limit && !import_may_be_replaced(global, line);
}

unsigned import_alignment(Importer *importer, LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  unsigned alignment = LLVMGetAlignment(variable);
  if (!alignment && LLVMTypeIsSized(type))
    alignment = LLVMABIAlignmentOfType(importer->layout, type);
  return bits_length(alignment >> 1);
}

unsigned import_preferred_alignment(Importer *importer, LLVMValueRef variable, const char *line) {
  if (LLVMGetAlignment(variable) || import_may_be_replaced(variable, line))
    return 0;
  return bits_length(LLVMPreferredAlignmentOfGlobal(importer->layout, variable) >> 1);
}

static void describe_variable(Importer *importer, LLVMValueRef variable, const char *line, Global *global) {
  Pool *pool = importer->module->pool;
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  if (LLVMTypeIsSized(type))
    global->size = LLVMABISizeOfType(importer->layout, type);
  global->align_log2 = import_alignment(importer, variable);
  global->constant = LLVMIsGlobalConstant(variable);
  global->thread_local = LLVMIsThreadLocal(variable);
  global->may_be_larger = import_may_be_replaced(variable, line);
  global->preferred_align_log2 = import_preferred_alignment(importer, variable, line);
  if (!global->constant || global->may_be_larger || LLVMIsExternallyInitialized(variable))
    return;
  Buffer bytes = {0};
  if (global->size <= MAX_CONTENTS_BYTES && flatten(importer, LLVMGetInitializer(variable), &bytes)) {
    global->contents = pool_intern(pool, bytes.items, bytes.count);
  } else {
    buffer_truncate(&bytes, 0);
    listing_add_canonical(&importer->listing, &bytes, line, token_find(line, ","));
    global->definition = pool_intern(pool, bytes.items, bytes.count);
    global->may_hold_undef = true; // if only in its padding
  }
  vec_free(&bytes);
}

static Value add_global(Importer *importer, const Global *global) {
  vec_push(&importer->module->globals, *global);
  map_put(&importer->global_indices, global->name, importer->module->globals.count);
  return ir_global_address(importer->function, importer->module->globals.count - 1);
}

static Value import_global(Importer *importer, LLVMValueRef source) {
  Global global = {.name = map_get(&importer->global_names, key_pointer(source))};
  uint32_t known = map_get(&importer->global_indices, global.name);
  if (known)
    return ir_global_address(importer->function, known - 1);
  const char *line = listing_line(&importer->listing, pool_get(importer->module->pool, global.name));
  global.is_internal = is_internal(source);
  global.unnamed_addr = LLVMGetUnnamedAddress(source) != LLVMNoUnnamedAddr;
  global.dso_local = is_dso_local(source, line);
  if (LLVMIsAFunction(source)) {
    global.is_function = global.constant = global.may_be_larger = true;
    global.may_hold_undef = !LLVMIsDeclaration(source); // a call through it may yield that
  } else {
    describe_variable(importer, source, line, &global);
  }
  return add_global(importer, &global);
}

Value import_block_address(Importer *importer, Text block_name) {
  char *name = format_string(":%s", pool_get(importer->module->pool, block_name));
  Global label = {.name = pool_string(importer->module->pool, name), .size = 1, .constant = true, .is_label = true};
  free(name);
  uint32_t known = map_get(&importer->global_indices, label.name);
  return known ? ir_global_address(importer->function, known - 1) : add_global(importer, &label);
}

static Value import_own_block_address(Importer *importer, LLVMValueRef constant) {
  const char *function = strchr(pool_get(importer->module->pool, constant_spelling(importer, constant)), '@') + 1;
  const char *own = ir_text(importer->function, importer->function->name), *block = function + strlen(own);
  if (!starts_with(function, own) || !starts_with(block, ", %"))
    return 0;
  return import_block_address(importer, pool_intern(importer->module->pool, block + 3, strlen(block + 3) - 1));
}

static bool add_scalars(Importer *importer, LLVMValueRef constant, IdList *scalars) {
  Type type = import_type(importer, LLVMTypeOf(constant));
  if (!type.lanes && type.kind != TYPE_AGGREGATE) {
    vec_push(scalars, import_value(importer, constant));
    return true;
  }
  for (unsigned i = 0; i < type_member_count(LLVMTypeOf(constant)); i++) {
    LLVMValueRef member = LLVMGetAggregateElement(constant, i);
    if (!member || !add_scalars(importer, member, scalars))
      return false;
  }
  return true;
}

static Value import_row(Importer *importer, LLVMValueRef constant, Type type) {
  IdList scalars = {0};
  Value v = add_scalars(importer, constant, &scalars)
                ? ir_constant(importer->function, operation_of(OP_VECTOR, type), scalars.items, scalars.count)
                : 0;
  if (v && type.kind == TYPE_AGGREGATE)
    ir_edit(importer->function, v)->spelling.form = constant_spelling(importer, constant);
  vec_free(&scalars);
  return v;
}

static Opcode integer_expression(LLVMOpcode opcode) {
  switch (opcode) {
  case LLVMAdd: return OP_ADD;
  case LLVMSub: return OP_SUB;
  case LLVMXor: return OP_XOR;
  case LLVMTrunc: return OP_TRUNC;
  default: return OP_NONE;
  }
}

static Value import_expression(Importer *importer, LLVMValueRef constant, Type type) {
  Draft draft = {.llvm = constant, .operation.type = type};
  LLVMOpcode opcode = LLVMGetConstOpcode(constant);
  Type from = import_type(importer, LLVMTypeOf(LLVMGetOperand(constant, 0)));
  for (int i = 0; i < LLVMGetNumOperands(constant); i++)
    draft_add_operand(&draft, LLVMGetOperand(constant, (unsigned)i));
  if (opcode == LLVMPtrToInt && from.kind == TYPE_PTR && type.kind == TYPE_INT)
    draft.operation.op = OP_PTRTOINT;
  else if (opcode == LLVMIntToPtr && type.kind == TYPE_PTR && from.kind == TYPE_INT)
    draft.operation.op = OP_INTTOPTR;
  else if (type.kind == TYPE_INT && from.kind == TYPE_INT &&
           !strstr(pool_get(importer->module->pool, constant_spelling(importer, constant)), " n"))
    draft.operation.op = (uint16_t)integer_expression(opcode); // with no flag such as nuw
  else if (opcode == LLVMGetElementPtr &&
           !strstr(pool_get(importer->module->pool, constant_spelling(importer, constant)), "inrange("))
    draft_gep(importer, &draft);
  IdList operands = {0};
  Value v = 0;
  if (draft.operation.op) {
    VEC_EACH (operand, &draft.operands)
      vec_push(&operands, import_value(importer, operand->value));
    v = ir_constant(importer->function, draft.operation, operands.items, operands.count);
    ir_edit(importer->function, v)->spelling.form = constant_spelling(importer, constant);
  }
  vec_free(&operands);
  vec_free(&draft.operands);
  return v;
}

// It may be null, or metadata says that it is no ordinary object.
static bool is_unusual(Importer *importer, LLVMValueRef global) {
  const char *line = listing_line(
      &importer->listing, pool_get(importer->module->pool, map_get(&importer->global_names, key_pointer(global))));
  for (const char *at = token_find(line, "!"); *at == '!'; at = token_find(token_end(at), "!"))
    if (!token_is_name(at, token_end(at)) && (attribute_traits(at) & MUST_MATCH))
      return true;
  return LLVMGetLinkage(global) == LLVMExternalWeakLinkage;
}

static Value import_modelled(Importer *importer, LLVMValueRef constant, Type type) {
  Function *f = importer->function;
  if (LLVMIsPoison(constant))
    return ir_poison(f, type);
  if (LLVMIsUndef(constant))
    return ir_undef(f, type);
  if (type.kind == TYPE_FOREIGN)
    return 0;
  if (LLVMIsAConstantExpr(constant))
    return import_expression(importer, constant, type);
  if (type.lanes || type.kind == TYPE_AGGREGATE)
    return import_row(importer, constant, type);
  if (LLVMIsAConstantPointerNull(constant))
    return ir_int(f, type, 0);
  if (is_scalar_number(constant, type)) {
    Value v = ir_int(f, type, scalar_bits(importer, constant, type.bits));
    if (type.kind == TYPE_FLOAT)
      ir_edit(f, v)->spelling.form = constant_spelling(importer, constant);
    return v;
  }
  if (!type_is_default_pointer(type))
    return 0;
  if (LLVMIsABlockAddress(constant))
    return import_own_block_address(importer, constant);
  bool is_object = LLVMIsAGlobalVariable(constant) || LLVMIsAFunction(constant);
  return is_object && !is_unusual(importer, constant) ? import_global(importer, constant) : 0;
}

static Value import_opaque(Importer *importer, LLVMValueRef constant, Type type) {
  Pool *pool = importer->module->pool;
  Text spelling = constant_spelling(importer, constant);
  Buffer text = {0}, meaning = {0};
  buffer_add(&text, pool_get(pool, spelling)); // a copy, since the pool is about to grow
  listing_add_canonical(&importer->listing, &meaning, text.items, text.items + text.count);
  Operation operation = {.op = OP_OPAQUE_CONSTANT,
                         .type = type,
                         .detail = pool_intern(pool, meaning.items, meaning.count),
                         .effects = strstr(text.items, "undef") ? EFFECT_MAKES_UNDEF : 0};
  Value v = ir_constant(importer->function, operation, NULL, 0);
  ir_edit(importer->function, v)->spelling.form = spelling;
  vec_free(&text);
  vec_free(&meaning);
  return v;
}

Value import_value(Importer *importer, LLVMValueRef value) {
  Value v = map_get(&importer->values, key_pointer(value));
  if (v)
    return v;
  Type type = import_type(importer, LLVMTypeOf(value));
  v = import_modelled(importer, value, type);
  if (!v)
    v = import_opaque(importer, value, type);
  map_put(&importer->values, key_pointer(value), v);
  return v;
}
