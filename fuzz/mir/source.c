// The source of a check, as machine code sees it.
#include "fuzz/mir/build.h"
#include "fuzz/mir/target.h"

static bool is_passed_plainly(const Function *f, Type type, Text attributes, Error *error) {
  const char *list = ir_text(f, attributes_get(ir_pool(f), attributes)->abi), *word;
  if (type.kind != TYPE_VOID && !type_is_scalar_int(type) && !type_is_default_pointer(type))
    return fail(error, "an argument or a result that is no integer or plain pointer");
  for (size_t length; (length = words_next(&list, &word));)
    if (!words_contain("signext\tzeroext\tnoext", word, length))
      return fail(error, "the attribute %.*s", (int)length, word);
  return true;
}

static bool has_known_abi(const Function *f, Error *error) {
  if (f->module->pointer_bits != WORD_BITS || f->module->big_endian)
    return fail(error, "a data layout that is not the target's");
  if (f->module->text && strstr(f->module->text, "!\"lp64e\""))
    return fail(error, "the ABI lp64e");
  if (f->variadic)
    return fail(error, "a variadic function");
  if (f->convention)
    return fail(error, "the calling convention %s", ir_text(f, f->convention));
  VEC_EACH (argument, &f->arguments)
    if (!is_passed_plainly(f, ir_type(f, *argument), ir_operation(f, *argument)->attributes, error))
      return false;
  return is_passed_plainly(f, f->return_type, f->return_attributes, error);
}

// The register that stands for a poison argument holds some value, and the source is no less defined on that value than
// on poison. So it is enough to check all values. That does not go for an argument that its attributes turn into
// poison.
static void define_argument(Function *f, Value argument) {
  Attributes attributes = *ir_attributes(f, argument);
  Buffer kept = {0};
  const char *list = ir_text(f, attributes.unmodelled), *word;
  attributes.noundef |= !attributes_restrict(&attributes);
  // The result is about to change its type.
  for (size_t length; (length = words_next(&list, &word));)
    if (!attribute_is(word, "returned"))
      buffer_printf(&kept, "%s%.*s", kept.count ? "\t" : "", (int)length, word);
  attributes.unmodelled = pool_intern(ir_pool(f), kept.items, kept.count);
  ir_edit(f, argument)->operation.attributes = attributes_intern(ir_pool(f), &attributes);
  vec_free(&kept);
}

static void set_first_operand(IrBuilder *b, Value v, unsigned bits, Opcode extension) {
  b->before = v;
  Value operand = build_resize(b, build_integer(b, ir_operand(b->f, v, 0)), bits, extension);
  if (operand == ir_operand(b->f, v, 0))
    return;
  ir_set_operand(b->f, ir_slot(b->f, v, 0), operand);
  ir_edit(b->f, v)->spelling.form = 0;
}

// A back end stores zeroes in the spare bits, and relies on finding them there.
static void load_whole_bytes(IrBuilder *b, Value load) {
  Function *f = b->f;
  Operation narrow = *ir_operation(f, load), wide = narrow;
  Attributes attributes = *ir_attributes(f, load);
  bool is_plain_range = attributes.range_count != 0;
  for (uint32_t i = 0; i < attributes.range_count; i++)
    is_plain_range &= attributes.ranges[i][0] < attributes.ranges[i][1];
  if (!is_plain_range) {
    memset(attributes.ranges, 0, sizeof attributes.ranges);
    attributes.range_count = 1;
    attributes.ranges[0][1] = (Bits)1 << narrow.type.bits;
  }
  wide.type = type_int(8 * type_store_size(narrow.type));
  wide.attributes = attributes_intern(ir_pool(f), &attributes);
  b->before = load;
  Value value = build_resize(b, build_load(b, wide, ir_operand(f, load, 0)), narrow.type.bits, OP_ZEXT);
  ir_edit(f, value)->spelling.name = ir_node(f, load)->spelling.name;
  ir_replace_uses(f, load, value);
  ir_erase(f, load);
}

Function *mir_source(const Function *f, const MirTarget *target, Error *error) {
  if (!has_known_abi(f, error))
    return NULL;
  Function *source = function_clone(f);
  IrBuilder b = {.f = source};
  Promise result = abi_promise(target, f, f->return_type, f->return_attributes, AS_RESULT);
  Attributes returned = *attributes_get(ir_pool(f), f->return_attributes);
  if (f->return_type.kind)
    source->return_type = type_int(result.bits);
  returned.abi = 0;
  source->return_attributes =
      type_equal(source->return_type, f->return_type) ? attributes_intern(ir_pool(f), &returned) : 0;
  VEC_EACH (argument, &source->arguments)
    define_argument(source, *argument);
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    Type type = ir_accessed_type(f, v);
    if (ir_op(f, v) == OP_RET && ir_operand_count(f, v))
      set_first_operand(&b, v, result.bits, result.extension);
    else if (ir_op(f, v) == OP_STORE && (type_is_scalar_int(type) || type_is_default_pointer(type)))
      set_first_operand(&b, v, 8 * type_store_size(type), OP_ZEXT);
    else if (ir_op(f, v) == OP_LOAD && type_is_scalar_int(type) && type.bits % 8)
      load_whole_bytes(&b, v);
  }
  map_free(&b.shared);
  return source;
}
