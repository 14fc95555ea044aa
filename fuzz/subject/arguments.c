#include "fuzz/subject/arguments.h"

#include "engine/ir/print.h"

enum { MAX_OBJECT_BYTES = 1 << 24 };

static void assign(Model *model, SymbolKind kind, uint32_t index, unsigned bits, Bits value) {
  model_set(model, model_symbol(model, kind, index, bits, 0, 0, 0), value);
}

static bool bind_pointer(Model *model, uint32_t index, unsigned bits, const char *word) {
  bool has_bytes = starts_with(word, "bytes:");
  if (!has_bytes && !starts_with(word, "zeroes:"))
    return strcmp(word, "null") == 0 || strcmp(word, "0") == 0;
  const char *contents = strchr(word, ':') + 1;
  Bits size = strspn(contents, "0123456789abcdefABCDEF") / 2, offset = 0;
  const char *end = has_bytes ? contents + 2 * size : parse_bits(contents, &size);
  if (end && (*end == '+' || *end == '-'))
    end = parse_bits(end + (*end == '+'), &offset);
  if (!end || *end || size > MAX_OBJECT_BYTES)
    return false;
  uint32_t object = model_new_object(model, (uint64_t)size);
  Bits base = model_read(model, SYMBOL_OBJECT_BASE, object, 0, 0);
  for (size_t i = 0; has_bytes && i < size; i++)
    model_set(model, model_symbol(model, SYMBOL_BYTE_BITS, 0, 0, 0, object, base + i),
              strtoul((char[]){contents[2 * i], contents[2 * i + 1], 0}, NULL, 16));
  assign(model, SYMBOL_ARGUMENT_BITS, index, bits, base + offset);
  assign(model, SYMBOL_ARGUMENT_OBJECT, index, 0, object);
  return true;
}

static bool bind_number(Model *model, uint32_t index, unsigned bits, const char *word) {
  Bits value = strcmp(word, "true") == 0;
  const char *end = value || strcmp(word, "false") == 0 ? "" : parse_bits(word, &value);
  assign(model, SYMBOL_ARGUMENT_BITS, index, bits, value);
  return end && !*end && (*word == '-' ? bits_signed_length((SignedBits)value) <= bits : bits_length(value) <= bits);
}

static bool bind_argument(Model *model, uint32_t index, Type type, const char *word) {
  bool valid = type.kind != TYPE_FOREIGN, all_poison = strcmp(word, "poison") == 0;
  const char *at = word + strspn(word, "<{ ");
  for (unsigned scalar = 0; valid && scalar < type_scalars(type); scalar++) {
    Type own = type_scalar(model->context->pool, type, scalar);
    char *part = format_string("%.*s", (int)strcspn(at, ",>} "), at);
    at += strlen(part);
    at += strspn(at, ",>} ");
    if (all_poison || strcmp(part, "poison") == 0)
      assign(model, SYMBOL_ARGUMENT_POISON, index + scalar, 0, 1);
    else
      valid = (own.kind == TYPE_PTR ? bind_pointer : bind_number)(model, index + scalar, own.bits, part);
    free(part);
  }
  return valid && !*at;
}

bool bind_arguments(Model *model, const Function *f, char *const *words, uint32_t count, Error *error) {
  if (count != f->arguments.count)
    return fail(error, "@%s takes %u arguments, not %u", ir_text(f, f->name), f->arguments.count, count);
  for (uint32_t i = 0, index = 0; i < f->arguments.count; i++) {
    Type type = ir_type(f, f->arguments.items[i]);
    if (!bind_argument(model, index, type, words[i])) {
      Buffer spelled = {0};
      ir_print_type(&spelled, ir_pool(f), type);
      error_format(error, "argument %u: '%s' is not a value of type %s; see 'widen run --help'", i + 1, words[i],
                   spelled.items);
      vec_free(&spelled);
      return false;
    }
    index += type_scalars(type);
  }
  return true;
}
