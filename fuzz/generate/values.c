#include "fuzz/generate/values.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_STEPS = 6, MAX_ARGUMENTS = 6, REUSE_PERCENT = 75, CONSTANT_PERCENT = 40, VECTOR_PERCENT = 20 };

typedef enum {
  I1,
  I8,
  I16,
  I32,
  I64,
  HALF,
  BFLOAT,
  FLOAT,
  DOUBLE,
  PTR,
  NARROW_PTR,
  SHORT_INDEX_PTR,
  NO_SCALAR
} Element;

static const char layout[] = "p1:32:32-p2:64:64:64:32";
static const struct {
  const char *name;
  Element bits, index; // the integer of its width, and that of its offsets
} elements[] = {{"i1", I1, I1},
                {"i8", I8, I8},
                {"i16", I16, I16},
                {"i32", I32, I32},
                {"i64", I64, I64},
                {"half", I16, I16},
                {"bfloat", I16, I16},
                {"float", I32, I32},
                {"double", I64, I64},
                {"ptr", I64, I64},
                {"ptr addrspace(1)", I32, I32},
                {"ptr addrspace(2)", I64, I32}};

// A scalar, a vector of two, or a structure of two scalars.
typedef struct {
  Element first, second;
  bool is_vector;
} Shape;

typedef struct {
  char text[160];
} Word;

typedef struct {
  Random *random;
  Buffer arguments, body;
  unsigned argument_count;
  VEC(Shape) shapes; // of %v0, %v1 and so on
} Writer;

static Shape scalar(Element element) { return (Shape){element, NO_SCALAR, false}; }
static Shape vector(Element element) { return (Shape){element, NO_SCALAR, true}; }
static Shape with_element(Shape shape, Element element) { return (Shape){element, NO_SCALAR, shape.is_vector}; }
static Element between(Writer *w, Element low, Element high) {
  return low + (Element)random_below(w->random, high - low + 1);
}

// Most often the shape of a recent value, so that the steps form a chain.
static Shape some_shape(Writer *w, Element low, Element high) {
  for (uint32_t i = w->shapes.count; i-- && random_percent(w->random, 90);)
    if (w->shapes.items[i].second == NO_SCALAR && w->shapes.items[i].first >= low && w->shapes.items[i].first <= high)
      return w->shapes.items[i];
  Element element = between(w, low, high);
  return random_percent(w->random, VECTOR_PERCENT) ? vector(element) : scalar(element);
}

__attribute__((format(printf, 1, 2))) static Word word(const char *format, ...) {
  Word made;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(made.text, sizeof made.text, format, arguments);
  va_end(arguments);
  return made;
}

static Word type(Shape shape) {
  if (shape.second != NO_SCALAR)
    return word("{ %s, %s }", elements[shape.first].name, elements[shape.second].name);
  return word(shape.is_vector ? "<2 x %s>" : "%s", elements[shape.first].name);
}

static Word constant(Writer *w, Shape shape) {
  static const char *const integers[] = {"0", "1", "-1", "2", "7", "-8", "127", "-128"};
  static const char *const floats[] = {
      "0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "3.0", "256.0", "0x7FF0000000000000", "0x7FF8000000000000"};
  if (shape.second != NO_SCALAR || shape.first == I1 || shape.first >= PTR)
    return word("%s", random_percent(w->random, 80) ? "zeroinitializer" : "poison");
  const char *value = shape.first < HALF ? ONE_OF(integers, w->random) : ONE_OF(floats, w->random);
  return shape.is_vector ? word("splat (%s %s)", elements[shape.first].name, value) : word("%s", value);
}

static Word value(Writer *w, Shape shape) {
  for (uint32_t i = w->shapes.count; i--;) {
    Shape known = w->shapes.items[i];
    if (known.first == shape.first && known.second == shape.second && known.is_vector == shape.is_vector &&
        random_percent(w->random, REUSE_PERCENT))
      return word("%%v%u", i);
  }
  if (w->argument_count == MAX_ARGUMENTS || (shape.first < PTR && random_percent(w->random, CONSTANT_PERCENT)))
    return constant(w, shape);
  buffer_printf(&w->arguments, "%s%s %%v%u", w->argument_count++ ? ", " : "", type(shape).text, w->shapes.count);
  vec_push(&w->shapes, shape);
  return word("%%v%u", w->shapes.count - 1);
}

static Word typed(Writer *w, Shape shape) { return word("%s %s", type(shape).text, value(w, shape).text); }

// C leaves the order of arguments open, so each operand is drawn in a statement of its own.
static void step(Writer *w, Shape result, const char *head, const Shape *operands, unsigned count, const char *tail) {
  Buffer line = {0};
  for (unsigned i = 0; i < count; i++)
    buffer_printf(&line, "%s%s", i ? ", " : "", typed(w, operands[i]).text);
  buffer_printf(&w->body, "  %%v%u = %s %s%s\n", w->shapes.count, head, line.items, tail);
  vec_push(&w->shapes, result);
  vec_free(&line);
}

static void binary(Writer *w, Shape result, Word head, Shape shape) {
  Word second = value(w, shape);
  step(w, result, head.text, &shape, 1, word(", %s", second.text).text);
}

static void cast(Writer *w, const char *name, Shape from, Element to) {
  step(w, with_element(from, to), name, &from, 1, word(" to %s", type(with_element(from, to)).text).text);
}

// LLVM's reader declares an intrinsic, and adds the suffix for its types.
static void call(Writer *w, Shape result, const char *name, const Shape *operands, unsigned count) {
  step(w, result, word("call %s @llvm.%s(", type(result).text, name).text, operands, count, ")");
}

static void add_arithmetic(Writer *w) {
  static const char *const names[] = {"fadd", "fsub", "fmul", "fdiv"}, *const flags[] = {"", "", "", "nnan", "ninf"};
  static const char *const predicates[] = {"oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                           "ueq", "ugt", "uge", "ult", "ule", "une", "uno"};
  Shape shape = some_shape(w, HALF, DOUBLE), truth = with_element(shape, I1);
  const char *flag = ONE_OF(flags, w->random);
  static const char *const unary[] = {"sqrt",      "floor", "ceil",      "trunc",       "round",
                                      "roundeven", "rint",  "nearbyint", "canonicalize"};
  static const char *const extremes[] = {"minimum", "maximum", "minnum", "maxnum", "minimumnum", "maximumnum"};
  switch (random_below(w->random, 11)) {
  case 6: call(w, shape, ONE_OF(unary, w->random), &shape, 1); break;
  case 7: call(w, shape, ONE_OF(extremes, w->random), (Shape[]){shape, shape}, 2); break;
  case 8: call(w, shape, random_percent(w->random, 50) ? "fma" : "fmuladd", (Shape[]){shape, shape, shape}, 3); break;
  case 0: step(w, shape, word("fneg %s", flag).text, &shape, 1, ""); break;
  case 1: call(w, shape, "fabs", &shape, 1); break;
  case 2: call(w, shape, "copysign", (Shape[]){shape, shape}, 2); break;
  case 3: binary(w, truth, word("fcmp %s %s", flag, ONE_OF(predicates, w->random)), shape); break;
  case 4: step(w, shape, word("select %s", flag).text, (Shape[]){truth, shape, shape}, 3, ""); break;
  case 5:
    step(w, truth, word("call %s @llvm.is.fpclass(", type(truth).text).text, &shape, 1,
         word(", i32 %u)", random_below(w->random, 1024)).text);
    break;
  default: binary(w, shape, word("%s %s", ONE_OF(names, w->random), flag), shape);
  }
}

static void add_conversion(Writer *w) {
  static const char *const to_float[] = {"sitofp", "uitofp", "uitofp nneg"}, *const to_integer[] = {"fptosi", "fptoui"};
  Shape from = some_shape(w, I1, DOUBLE);
  Element real = between(w, HALF, DOUBLE), integer = between(w, I1, I64);
  bool reinterprets = random_percent(w->random, 30);
  if (from.first < HALF && reinterprets && elements[real].bits == from.first)
    cast(w, "bitcast", from, real);
  else if (from.first < HALF)
    cast(w, ONE_OF(to_float, w->random), from, real);
  else if (reinterprets)
    cast(w, "bitcast", from, elements[from.first].bits);
  else if (elements[real].bits == elements[from.first].bits || random_percent(w->random, 30))
    cast(w, ONE_OF(to_integer, w->random), from, integer);
  else
    cast(w, real > from.first ? "fpext" : "fptrunc", from, real);
}

static void add_integer_step(Writer *w) {
  static const char *const reductions[] = {"add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"};
  static const char *const names[] = {"add", "and", "or", "xor", "lshr"};
  Shape shape = some_shape(w, I1, I64);
  if (shape.is_vector)
    call(w, scalar(shape.first), word("vector.reduce.%s", ONE_OF(reductions, w->random)).text, &shape, 1);
  else if (random_percent(w->random, 20))
    call(w, shape, "expect", (Shape[]){shape, shape}, 2);
  else
    binary(w, shape, word("%s", ONE_OF(names, w->random)), shape);
}

// The vector is made from a scalar, since no other step has eight lanes.
static void add_packed_shift(Writer *w) {
  static const char *const names[] = {"psll", "psrl", "psra"};
  Word lane = value(w, scalar(I16)), count = value(w, scalar(I16));
  unsigned own = w->shapes.count;
  buffer_printf(&w->body, "  %%lanes%u = insertelement <8 x i16> splat (i16 -99), i16 %s, i32 0\n", own, lane.text);
  buffer_printf(&w->body, "  %%count%u = insertelement <8 x i16> zeroinitializer, i16 %s, i32 %u\n", own, count.text,
                random_below(w->random, 5));
  buffer_printf(&w->body, "  %%all%u = call <8 x i16> @llvm.x86.sse2.%s.w(<8 x i16> %%lanes%u, <8 x i16> %%count%u)\n",
                own, ONE_OF(names, w->random), own, own);
  buffer_printf(&w->body, "  %%v%u = extractelement <8 x i16> %%all%u, i32 %u\n", own, own, random_below(w->random, 2));
  vec_push(&w->shapes, scalar(I16));
}

static void add_pointer_step(Writer *w) {
  static const char *const steps[] = {"i8,", "i32,", "inbounds i16,", "nuw i8,", "nusw i64,"}, *const predicates[] = {
                                                                                                   "eq", "ult", "sgt"};
  Shape shape = some_shape(w, PTR, SHORT_INDEX_PTR), index = with_element(shape, between(w, I8, I64));
  switch (random_below(w->random, 5)) {
  case 0: cast(w, "ptrtoint", shape, index.first); break;
  case 1: call(w, shape, "ptrmask", (Shape[]){shape, with_element(shape, elements[shape.first].index)}, 2); break;
  case 2: binary(w, with_element(shape, I1), word("icmp %s", ONE_OF(predicates, w->random)), shape); break;
  default: step(w, shape, word("getelementptr %s", ONE_OF(steps, w->random)).text, (Shape[]){shape, index}, 2, "");
  }
}

static Shape some_structure(Writer *w) {
  for (uint32_t i = w->shapes.count; i--;)
    if (w->shapes.items[i].second != NO_SCALAR)
      return w->shapes.items[i];
  Element first = some_shape(w, I1, SHORT_INDEX_PTR).first;
  return (Shape){first, between(w, I1, SHORT_INDEX_PTR), false};
}

static void add_part(Writer *w) {
  unsigned place = random_below(w->random, 2);
  Shape structure = some_structure(w), field = scalar(place ? structure.second : structure.first),
        lanes = vector(some_shape(w, I1, SHORT_INDEX_PTR).first);
  switch (random_below(w->random, 4)) {
  case 0: step(w, field, "extractvalue", &structure, 1, word(", %u", place).text); break;
  case 1: step(w, structure, "insertvalue", (Shape[]){structure, field}, 2, word(", %u", place).text); break;
  case 2: step(w, scalar(lanes.first), "extractelement", &lanes, 1, word(", i32 %u", place).text); break;
  default: step(w, lanes, "insertelement", (Shape[]){lanes, scalar(lanes.first)}, 2, word(", i32 %u", place).text);
  }
}

static void add_access(Writer *w) {
  Shape shape = random_percent(w->random, 40) ? some_structure(w) : some_shape(w, I8, SHORT_INDEX_PTR),
        pointer = scalar(some_shape(w, PTR, SHORT_INDEX_PTR).first);
  // InstCombine gives a field that it loads alone the alignment of its type, which is wrong if the whole has less.
  const char *alignment = shape.second == NO_SCALAR ? ", align 1" : ", align 8";
  if (random_percent(w->random, 60)) {
    Word stored = typed(w, shape);
    buffer_printf(&w->body, "  store %s, %s, align 1\n", stored.text, typed(w, pointer).text);
  }
  step(w, shape, word("load %s,", type(shape).text).text, &pointer, 1, alignment);
}

static void add_masked_access(Writer *w) {
  Shape data = vector(some_shape(w, I8, PTR).first);
  bool is_scattered = random_percent(w->random, 40);
  Shape address = is_scattered ? vector(PTR) : scalar(PTR);
  Word pointer = value(w, address), mask = typed(w, vector(I1));
  if (random_percent(w->random, 50))
    buffer_printf(&w->body, "  call void @llvm.masked.%s(%s, %s align 1 %s, %s)\n", is_scattered ? "scatter" : "store",
                  typed(w, data).text, type(address).text, pointer.text, mask.text);
  step(w, data,
       word("call %s @llvm.masked.%s(%s align 1 %s, %s,", type(data).text, is_scattered ? "gather" : "load",
            type(address).text, pointer.text, mask.text)
           .text,
       &data, 1, ")");
}

// InstCombine copies 1, 2, 4 or 8 bytes as one integer, which spreads poison and loses provenance.
static void add_transfer(Writer *w) {
  static const char *const lengths[] = {"0", "3", "6", "12", "100"}, *const copies[] = {"memcpy", "memmove"};
  Word to = typed(w, scalar(PTR)), length = word("i64 %s", ONE_OF(lengths, w->random));
  bool fills = random_percent(w->random, 40);
  Word from = typed(w, scalar(fills ? I8 : PTR));
  if (random_percent(w->random, 30))
    length = typed(w, scalar(I64));
  buffer_printf(&w->body, "  call void @llvm.%s(%s, %s, %s, i1 false)\n", fills ? "memset" : ONE_OF(copies, w->random),
                to.text, from.text, length.text);
  add_access(w);
}

void generate_values(Buffer *out, Random *random) {
  static void (*const adders[])(Writer *) = {add_arithmetic,    add_arithmetic,   add_conversion,  add_conversion,
                                             add_integer_step,  add_pointer_step, add_part,        add_access,
                                             add_masked_access, add_transfer,     add_packed_shift};
  Writer w = {.random = random};
  for (int left = 1 + (int)random_below(random, MAX_STEPS); left > 0 || !w.shapes.items; left--)
    ONE_OF(adders, random)(&w);
  Word result = type(vec_last(&w.shapes));
  buffer_printf(out, "target datalayout = \"%c-%s\"\ndefine %s @f(%s) {\n%s  ret %s %%v%u\n}\n",
                random_percent(random, 75) ? 'e' : 'E', layout, result.text, buffer_string(&w.arguments), w.body.items,
                result.text, w.shapes.count - 1);
  vec_free(&w.arguments);
  vec_free(&w.body);
  vec_free(&w.shapes);
}
