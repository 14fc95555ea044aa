// Giving a whole function other widths, or other lanes.
#include "fuzz/sketch/grow.h"

#include "engine/ir/token.h"

typedef struct {
  Pool *pool;
  Text element, replacement; // if these are 0, the lanes change
  TypeShape lanes;
} Retyping;

static Text new_type(const Retyping *r, Text type) {
  TypeShape shape = text_shape(r->pool, type);
  Text element = text_element(r->pool, type);
  if (r->element && element == r->element)
    return text_vector(r->pool, shape, pool_get(r->pool, r->replacement));
  if (!r->element && (shape_is_integer(shape) || shape.sort == SORT_FLOAT))
    return text_vector(r->pool, r->lanes, pool_get(r->pool, element));
  const char *text = pool_get(r->pool, type), *comma = strstr(text, ", ");
  if (*text != '{' || !comma || *token_find(comma + 1, ",}") != '}')
    return type;
  // A pair, as the overflow intrinsics return.
  Text first = pool_intern(r->pool, text + 2, (size_t)(comma - text - 2)),
       second = pool_intern(r->pool, comma + 2, strlen(comma + 2) - 2);
  char *pair =
      format_string("{ %s, %s }", pool_get(r->pool, new_type(r, first)), pool_get(r->pool, new_type(r, second)));
  type = pool_string(r->pool, pair);
  free(pair);
  return type;
}

// A constant keeps its role: the sign bit stays the sign bit, and the width the width.
static Text new_constant(const Retyping *r, const SketchOperand *operand, Text type) {
  TypeShape from = text_shape(r->pool, operand->type), to = text_shape(r->pool, type);
  const char *text = pool_get(r->pool, operand->constant);
  Bits value;
  if (listed_word("poison undef zeroinitializer", text, strlen(text)) && (*text != 'z' || !shape_is_integer(to)))
    return operand->constant;
  if (!shape_is_integer(to) || !constant_bits(r->pool, operand->constant, &value))
    return random_constant(r->pool, &(Random){operand->constant}, type);
  unsigned old = MIN(from.bits, MAX_BITS), width = MIN(to.bits, MAX_BITS);
  Bits own = value & bits_mask(old);
  if (old > 4 && own - (old - 1) < 2)
    value += (Bits)width - old;
  else if (old > 4 && own - (bits_sign(old) - 2) < 4)
    value = own - bits_sign(old) + bits_sign(width);
  return integer_constant(r->pool, type, value);
}

static void add_callee(Buffer *out, const Retyping *r, const Sketch *s, const SketchLine *line, const char *name) {
  const char *end = token_end(name);
  bool is_intrinsic = starts_with(name, "@llvm.");
  if (!is_intrinsic)
    buffer_add(out, line->type ? "@get" : "@use");
  for (uint32_t i = !line->type; !is_intrinsic && i <= line->count; i++) {
    buffer_add_char(out, '.');
    add_mangled(out, r->pool, new_type(r, i ? sketch_operand(s, line, i - 1)->type : line->type));
  }
  for (const char *piece = name, *next; is_intrinsic && piece < end; piece = next + 1) {
    next = MIN(piece + strcspn(piece, "."), end);
    buffer_add(out, piece > name ? "." : "");
    uint32_t start = out->count;
    bool is_type = false;
    for (uint32_t i = 0; i <= line->count && !is_type; i++) {
      Text type = i ? sketch_operand(s, line, i - 1)->type : line->type;
      add_mangled(out, r->pool, type);
      is_type = out->count - start == next - piece && memcmp(out->items + start, piece, out->count - start) == 0;
      buffer_truncate(out, start);
      if (is_type)
        add_mangled(out, r->pool, new_type(r, type));
    }
    if (!is_type)
      buffer_append(out, piece, (size_t)(next - piece));
  }
}

// The lanes of an immediate argument, an index or a branch's condition cannot change.
static bool keeps_its_type(const Retyping *r, const Sketch *s, const SketchLine *line, uint32_t index) {
  const SketchOperand *operand = sketch_operand(s, line, index);
  bool is_index = index + 1 == line->count && strstr(sketch_text(s, line->opcode), "element") && !r->element;
  return !operand->local &&
         (operand->role == ROLE_FIXED || is_index || (operand->role == ROLE_CONSTANT && !r->element));
}

static bool is_unchanged(const Retyping *r, const Sketch *s, const SketchLine *line) {
  bool is_same = new_type(r, line->type) == line->type;
  for (uint32_t i = 0; i < line->count; i++)
    is_same &= keeps_its_type(r, s, line, i) ||
               new_type(r, sketch_operand(s, line, i)->type) == sketch_operand(s, line, i)->type;
  return is_same;
}

static void retype_line(const Retyping *r, Sketch *s, SketchLine *line) {
  Buffer form = {0};
  uint32_t index = 0;
  for (const char *at = sketch_text(s, line->form), *end; *at; at = end) {
    const char *type_end = spelled_type_end(at);
    end = type_end ? type_end : token_end(at);
    if (starts_with(at, ", !") || starts_with(at, "range(") || starts_with(at, "nofpclass(")) {
      end = *at == ',' ? at + strlen(at) : token_group_end(end);
    } else if (type_end &&
               !(index < line->count && *token_find(end, ",)\1") == OPERAND_HOLE &&
                 !memchr(end, '@', (size_t)(token_find(end, ",)\1") - end)) && keeps_its_type(r, s, line, index))) {
      buffer_add(&form, pool_get(r->pool, new_type(r, pool_intern(r->pool, at, (size_t)(end - at)))));
    } else if (*at == '@' && *end == '(' && !strstr(sketch_text(s, line->form), " (...) ")) {
      add_callee(&form, r, s, line, at);
    } else {
      index += *at == OPERAND_HOLE;
      buffer_append(&form, at, (size_t)(end - at));
    }
  }
  for (index = 0; index < line->count; index++) {
    SketchOperand *operand = sketch_operand(s, line, index);
    Text type = keeps_its_type(r, s, line, index) ? operand->type : new_type(r, operand->type);
    if (!operand->local && type != operand->type)
      operand->constant = new_constant(r, operand, type);
    operand->type = type;
  }
  line->type = new_type(r, line->type);
  line->form = pool_intern(r->pool, form.items, form.count);
  vec_free(&form);
}

// A cast between integers or floats follows its new widths, if they still differ.
static bool mend_cast(Sketch *s, SketchLine *line) {
  TypeShape from = text_shape(s->pool, sketch_operand(s, line, 0)->type), to = text_shape(s->pool, line->type);
  const char *opcode = sketch_text(s, line->opcode);
  if (line_is(s, line, "bitcast"))
    return from.bits * MAX(from.lanes, 1) == to.bits * MAX(to.lanes, 1) && from.is_scalable == to.is_scalable;
  if (!strstr(opcode, "ext") && !strstr(opcode, "trunc"))
    return from.lanes == to.lanes;
  if ((strstr(opcode, "ext") != NULL) != (from.bits < to.bits)) {
    const char *const casts[2][2] = {{"trunc", "zext"}, {"fptrunc", "fpext"}};
    line->opcode = pool_string(s->pool, casts[to.sort == SORT_FLOAT][from.bits < to.bits]);
    line->flags = 0;
  }
  return from.bits != to.bits;
}

static bool may_be_retyped(const Retyping *r, const Sketch *s, const SketchLine *line) {
  const char *form = sketch_text(s, line->form), *opcode = sketch_text(s, line->opcode),
             *callee = strstr(form, "@llvm.");
  unsigned bits = text_shape(r->pool, r->replacement).bits;
  if ((strstr(form, "...") && !strstr(form, " (...) ")) || strchr(form, '%') || strstr(form, "asm ") ||
      (callee && strstr(callee, "bswap") && bits % 16))
    return false;
  if (strstr(form, "align") && line->kind == LINE_MEMORY &&
      (strstr(form, "atomic") || *opcode == 'a' || *opcode == 'c'))
    return r->element && bits >= 8 && bits_power_of_two(bits);
  for (uint32_t i = 0; callee && i < line->count; i++)
    if (sketch_operand(s, line, i)->role == ROLE_FIXED)
      return false;
  if (callee &&
      (strstr(callee, ".x86.") || strstr(callee, ".mem") || strstr(callee, ".ptrmask") || strstr(callee, ".aarch64.")))
    return false;
  if (r->element)
    return (!line_is(s, line, "switch") && !(callee && strstr(callee, "cmp."))) || bits >= 8;
  TypeSort sort = text_shape(r->pool, line->type).sort;
  if (line_is(s, line, "select") && sort != SORT_INT && sort != SORT_BOOL && sort != SORT_FLOAT)
    return false;
  return !listed_word("br switch getelementptr alloca extractelement insertelement shufflevector", opcode,
                      strlen(opcode)) &&
         !(callee && (strstr(callee, ".assume") || strstr(callee, ".vector.") || strstr(callee, ".masked") ||
                      strstr(callee, ".expect")));
}

static bool retype(const Retyping *r, Sketch *s) {
  Sketch changed;
  sketch_copy(&changed, s);
  bool is_valid = true, is_changed = false;
  VEC_EACH (line, &changed.lines) {
    if (!is_valid || is_unchanged(r, &changed, line))
      continue;
    is_changed = true;
    is_valid = may_be_retyped(r, &changed, line);
    retype_line(r, &changed, line);
    is_valid &= line->kind != LINE_CAST || mend_cast(&changed, line);
  }
  VEC_EACH (parameter, &changed.parameters)
    if (new_type(r, parameter->type) != parameter->type)
      *parameter = (SketchParameter){parameter->local, new_type(r, parameter->type), 0};
  changed.result = new_type(r, s->result);
  changed.head = changed.result == s->result ? s->head : 0;
  is_valid &= is_changed;
  sketch_free(is_valid ? s : &changed);
  if (is_valid)
    *s = changed;
  return is_valid;
}

bool sketch_retype(Sketch *s, Text element, Text replacement) {
  return element != replacement && retype(&(Retyping){s->pool, element, replacement, {0}}, s);
}

bool sketch_set_lanes(Sketch *s, TypeShape lanes) { return retype(&(Retyping){.pool = s->pool, .lanes = lanes}, s); }
