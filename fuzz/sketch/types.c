#include "fuzz/sketch/types.h"

#include "engine/ir/token.h"

#include <ctype.h>
#include <stdio.h>

enum { MAX_WRITTEN_LANES = 16, TYPE_BYTES = 128 };

static const struct {
  const char *name, *mangled;
  unsigned bits;
} floats[] = {{"float", "f32", 32},   {"double", "f64", 64},   {"half", "f16", 16},          {"bfloat", "bf16", 16},
              {"fp128", "f128", 128}, {"x86_fp80", "f80", 80}, {"ppc_fp128", "ppcf128", 128}};

static const char *element_of(const char *type) {
  if (*type != '<' || type[1] == '{')
    return type;
  const char *cross = strstr(type + (type[1] == 'v' ? strlen("<vscale x") : 0), " x ");
  return cross ? cross + strlen(" x ") : type;
}

TypeShape text_shape(const Pool *pool, Text type) {
  const char *text = pool_get(pool, type), *element = element_of(text);
  TypeShape shape = {.sort = SORT_OTHER, .is_scalable = element != text && text[1] == 'v'};
  if (element != text)
    shape.lanes = (unsigned)strtoul(text + (shape.is_scalable ? strlen("<vscale x") : 1), NULL, 10);
  if (*element == 'i') {
    for (const char *digit = element + 1; isdigit((unsigned char)*digit); digit++)
      shape.bits = shape.bits * 10 + (unsigned)(*digit - '0');
    shape.sort = shape.bits == 1 ? SORT_BOOL : SORT_INT;
  } else if (starts_with(element, "ptr")) {
    shape.sort = SORT_POINTER;
  } else if (!type || *element == 'v') {
    shape.sort = SORT_VOID;
  } else if (strchr("{[<", *element)) {
    shape.sort = SORT_AGGREGATE;
  }
  for (size_t i = 0; shape.sort == SORT_OTHER && i < COUNT_OF(floats); i++)
    if (starts_with(element, floats[i].name))
      shape = (TypeShape){SORT_FLOAT, floats[i].bits, shape.lanes, shape.is_scalable};
  return shape;
}

const char *spelled_type_end(const char *at) {
  if (*at == '{' || ((*at == '<' || *at == '[') && (isdigit((unsigned char)at[1]) || at[1] == 'v' || at[1] == '{')))
    return token_group_end(at);
  if (!islower((unsigned char)*at))
    return NULL;
  const char *end = token_end(at);
  if (*at == 'i')
    return isdigit((unsigned char)at[1]) ? end : NULL;
  if (starts_with(at, "ptr addrspace("))
    return token_group_end(at + strlen("ptr addrspace"));
  if (starts_with(at, "target("))
    return token_group_end(end);
  return listed_word("ptr void label float double half bfloat fp128 x86_fp80 ppc_fp128 token metadata x86_amx", at,
                     (size_t)(end - at))
             ? end
             : NULL;
}

Text text_element(Pool *pool, Text type) {
  const char *text = pool_get(pool, type), *element = element_of(text);
  return element == text ? type : pool_intern(pool, element, strlen(element) - 1);
}

Text text_vector(Pool *pool, TypeShape shape, const char *element) {
  char text[TYPE_BYTES];
  if (shape.lanes)
    snprintf(text, sizeof text, "<%s%u x %s>", shape.is_scalable ? "vscale x " : "", shape.lanes, element);
  return pool_string(pool, shape.lanes ? text : element);
}

Text text_integer(Pool *pool, TypeShape shape, unsigned bits) {
  char element[TYPE_BYTES], *start = element + sizeof element;
  for (*--start = 0; bits; bits /= 10)
    *--start = (char)('0' + bits % 10);
  *--start = 'i';
  return text_vector(pool, shape, start);
}

void add_mangled(Buffer *out, Pool *pool, Text type) {
  TypeShape shape = text_shape(pool, type);
  const char *element = pool_get(pool, text_element(pool, type)), *space = strchr(element, '(');
  if (shape.lanes)
    buffer_printf(out, "%sv%u", shape.is_scalable ? "nx" : "", shape.lanes);
  if (shape.sort == SORT_POINTER)
    buffer_printf(out, "p%lu", space ? strtoul(space + 1, NULL, 10) : 0);
  else if (shape_is_integer(shape))
    buffer_add(out, element);
  else if (shape.sort != SORT_FLOAT)
    buffer_printf(out, "t%x", (unsigned)hash_bytes(element, strlen(element)));
  for (size_t i = 0; shape.sort == SORT_FLOAT && i < COUNT_OF(floats); i++)
    if (strcmp(element, floats[i].name) == 0)
      buffer_add(out, floats[i].mangled);
}

static void add_integer(Buffer *out, Bits value, unsigned width) {
  width = MIN(width, MAX_BITS);
  if (width == 1)
    buffer_add(out, value & 1 ? "true" : "false");
  else
    buffer_add_signed(out, bits_signed(value & bits_mask(width), width));
}

static Text take(Pool *pool, Buffer *text) {
  Text taken = pool_intern(pool, text->items, text->count);
  vec_free(text);
  return taken;
}

Text integer_constant(Pool *pool, Text type, Bits value) {
  TypeShape shape = text_shape(pool, type);
  Buffer text = {0};
  if (shape.lanes && !(value & bits_mask(shape.bits)))
    return pool_string(pool, "zeroinitializer");
  if (shape.lanes)
    buffer_printf(&text, "splat (i%u ", shape.bits);
  add_integer(&text, value, shape.bits);
  buffer_add(&text, shape.lanes ? ")" : "");
  return take(pool, &text);
}

bool constant_bits(const Pool *pool, Text constant, Bits *value) {
  const char *text = pool_get(pool, constant);
  if (starts_with(text, "splat (i") || starts_with(text, "<i"))
    text = token_end(strchr(text, 'i')) + 1;
  *value = starts_with(text, "true");
  if (*value || starts_with(text, "false") || starts_with(text, "zeroinitializer"))
    return true;
  const char *end = starts_with(text, "0x") ? NULL : parse_bits(text, value);
  return end && *end != '.';
}

Bits related_bits(Bits other, unsigned width, unsigned relation) {
  Bits all = bits_mask(width), own = other & all;
  unsigned amount = (unsigned)(own % width);
  const Bits related[RELATION_COUNT] = {other,
                                        other + 1,
                                        width - other,
                                        other - 1,
                                        -other,
                                        ~other,
                                        width - 1 - other,
                                        (Bits)1 << amount,
                                        bits_mask(amount),
                                        all << amount,
                                        all >> amount,
                                        bits_length(own >> 1),
                                        other << 1,
                                        own >> 1,
                                        other ^ bits_sign(width),
                                        own ? all / own : 0,
                                        bits_sign(width) - other,
                                        bits_signed_max(width) - other};
  return related[relation];
}

// The constants that rewrites ask for by name come first.
Bits notable_bits(Random *random, unsigned width) {
  width = MIN(width, MAX_BITS);
  Bits bit = (Bits)1 << random_below(random, width), small = random_below(random, width);
  const Bits named[] = {
      0,     0,     0,       1,        1,         1,         ~(Bits)0, ~(Bits)0,         ~(Bits)0,
      2,     bit,   bit - 1, -bit,     width - 1, width - 1, width,    bits_sign(width), bits_signed_max(width),
      small, small, small,   width / 2};
  return random_percent(random, 85) ? ONE_OF(named, random) : random_boundary_bits(random, width);
}

Text constant_from_bits(Pool *pool, Random *random, Text type, Bits value) {
  TypeShape shape = text_shape(pool, type);
  if (shape.lanes < 2 || shape.lanes > MAX_WRITTEN_LANES || shape.is_scalable || random_percent(random, 75))
    return integer_constant(pool, type, value);
  Buffer text = {0};
  unsigned odd = random_below(random, shape.lanes), style = random_below(random, 8);
  for (unsigned lane = 0; lane < shape.lanes; lane++) {
    buffer_printf(&text, "%si%u ", lane ? ", " : "<", shape.bits);
    if (lane == odd && style < 3)
      buffer_add(&text, style ? "poison" : "undef");
    else
      add_integer(&text, lane == odd ? value + 1 : style < 6 ? value : notable_bits(random, shape.bits), shape.bits);
  }
  buffer_add_char(&text, '>');
  return take(pool, &text);
}

Text random_constant(Pool *pool, Random *random, Text type) {
  static const char *const reals[] = {"0.000000e+00",       "-0.000000e+00",      "1.000000e+00",      "-1.000000e+00",
                                      "2.000000e+00",       "5.000000e-01",       "3.000000e+00",      "2.550000e+02",
                                      "0x7FF0000000000000", "0xFFF0000000000000", "0x7FF8000000000000"};
  TypeShape shape = text_shape(pool, type);
  if (random_percent(random, 2) || shape.sort == SORT_OTHER)
    return pool_string(pool, random_percent(random, 70) ? "poison" : "undef");
  if (shape_is_integer(shape))
    return constant_from_bits(pool, random, type, notable_bits(random, shape.bits));
  if (shape.sort != SORT_FLOAT || shape.bits > 64)
    return pool_string(pool, shape.sort == SORT_POINTER && !shape.lanes ? "null" : "zeroinitializer");
  // What a narrower float or an integer cannot hold: 0.1, 2^24 + 1 and 2^31.
  static const char *const singles[] = {"0x3FB99999A0000000", "0x41E0000000000000"}, *const doubles[] = {
                                                                                         "1.000000e-01",
                                                                                         "0x4170000010000000",
                                                                                         "0x41E0000000000000"};
  const char *real = ONE_OF(reals, random);
  if (shape.bits >= 32 && random_percent(random, 20))
    real = shape.bits == 32 ? ONE_OF(singles, random) : ONE_OF(doubles, random);
  if (!shape.lanes || real == reals[0])
    return pool_string(pool, shape.lanes ? "zeroinitializer" : real);
  Buffer text = {0};
  buffer_printf(&text, "splat (%s %s)", pool_get(pool, text_element(pool, type)), real);
  return take(pool, &text);
}

Text random_mask(Pool *pool, Random *random, unsigned lanes, unsigned source_lanes) {
  unsigned style = random_below(random, 7), start = random_below(random, source_lanes);
  Buffer text = {0};
  for (unsigned lane = 0; lane < lanes; lane++) {
    unsigned any = random_below(random, 2 * source_lanes), side = any / source_lanes * source_lanes;
    const unsigned sources[] = {
        start, lane % source_lanes + side, source_lanes - 1 - lane % source_lanes, start + lane, any, any - side, lane};
    buffer_add(&text, lane ? ", i32 " : "<i32 ");
    if (random_percent(random, 8))
      buffer_add(&text, "poison");
    else
      buffer_add_unsigned(&text, sources[style] % (2 * source_lanes));
  }
  buffer_add_char(&text, '>');
  return take(pool, &text);
}
