// From sketches to text. It is spelled as LLVM prints it where that is cheap, so that the two can be compared.
#include "fuzz/sketch/types.h"

#include "engine/ir/token.h"

static void add_text(Buffer *out, const Sketch *s, Text text) {
  buffer_append(out, sketch_text(s, text), pool_size(s->pool, text));
}

static void add_local(Buffer *out, LocalId local, const char *prefix) {
  char digits[sizeof "4294967295"], *start = digits + sizeof digits;
  for (*--start = 0; local; local /= 10)
    *--start = (char)('0' + local % 10);
  buffer_add(out, prefix);
  buffer_add(out, start);
}

static void write_line(Buffer *out, const Sketch *s, const SketchLine *line, const char *name) {
  if (line->local) {
    add_local(out, line->local, "%v");
    buffer_add(out, line->kind == LINE_LABEL ? ":" : " = ");
  }
  add_text(out, s, line->marker);
  buffer_add(out, line->marker ? " " : "");
  add_text(out, s, line->opcode);
  for (unsigned i = 0; line->flags >> i; i++) {
    if (line->flags >> i & 1) {
      buffer_add_char(out, ' ');
      buffer_add(out, sketch_flags[i]);
    }
  }
  buffer_add(out, line->form ? " " : "");
  const SketchOperand *operand = sketch_operand(s, line, 0);
  for (const char *at = sketch_text(s, line->form), *hole; *at; at = hole + (*hole != 0)) {
    for (hole = at; (unsigned char)*hole > OWN_NAME_HOLE;)
      hole++;
    buffer_append(out, at, (size_t)(hole - at));
    if (*hole == OWN_NAME_HOLE)
      buffer_add(out, name);
    else if (*hole && operand->local)
      add_local(out, operand++->local, "%v");
    else if (*hole)
      add_text(out, s, operand++->constant);
  }
}

void sketch_write_line(Buffer *out, const Sketch *s, const SketchLine *line) { write_line(out, s, line, "f"); }

void sketch_write_function(Buffer *out, const Sketch *s, const char *name) {
  buffer_printf(out, "define %s%s @%s(", sketch_text(s, s->head), sketch_text(s, s->result), name);
  VEC_EACH (parameter, &s->parameters) {
    buffer_add(out, parameter == s->parameters.items ? "" : ", ");
    add_text(out, s, parameter->type);
    buffer_add_char(out, ' ');
    add_text(out, s, parameter->attributes);
    add_local(out, parameter->local, "%v");
  }
  if (s->variadic)
    buffer_add(out, s->parameters.count ? ", ..." : "...");
  buffer_add(out, ") ");
  add_text(out, s, s->ending);
  buffer_add(out, "{\n");
  VEC_EACH (line, &s->lines) {
    if (line->kind == LINE_LABEL) {
      add_local(out, line->local, "v");
      buffer_add_char(out, ':');
    } else {
      buffer_add(out, "  ");
      write_line(out, s, line, name);
    }
    buffer_add_char(out, '\n');
  }
  buffer_add(out, "}\n");
}

static uint64_t name_key(const char *name) { return hash_bytes(name, (size_t)(token_end(name) - name)); }

static uint64_t entity_key(const char *line) {
  return name_key(*line == 'd' || *line == 'a' ? token_find(line, "@#") : line);
}

static void add_entity(SketchEntities *entities, const Sketch *s, Text text) {
  const char *line = sketch_text(s, text);
  Buffer *unless_type = *line == '!' || *line == 'a' ? &entities->trailer : &entities->globals,
         *part = *line == '%' ? &entities->types : unless_type;
  if (map_get(&entities->lines, entity_key(line)))
    return;
  map_put(&entities->lines, entity_key(line), text);
  buffer_printf(part, "%s\n", line);
}

// A callee that nothing declares gets its types from the call.
static void declare_callee(SketchEntities *entities, const Sketch *s, const SketchLine *call) {
  const char *form = sketch_text(s, call->form), *name = token_find(form, "@\1");
  if (*name != '@' || map_get(&entities->lines, name_key(name)))
    return;
  const char *type = form, *arguments = token_end(name), *end = token_group_end(arguments);
  while (type < name && !spelled_type_end(type) && *type != '%')
    type = token_find(type, " ") + 1;
  Buffer line = {0};
  const char *variadic = token_find(type, "(@");
  if (variadic < name && variadic[-1] == ' ')
    buffer_printf(&line, "declare %.*s%.*s%.*s", (int)(variadic - type), type, (int)(arguments - name), name,
                  (int)(token_group_end(variadic) - variadic - 1), variadic);
  else
    buffer_printf(&line, "declare %.*s(", (int)(arguments - MIN(type, name)), MIN(type, name));
  buffer_add(&line, starts_with(arguments, "(metadata !") ? "metadata" : "");
  uint32_t index = 0;
  for (const char *at = arguments; at < end && vec_last(&line) != '.'; at++) {
    if (*at == OPERAND_HOLE) {
      buffer_add(&line, index ? ", " : "");
      add_text(&line, s, sketch_operand(s, call, index++)->type);
    }
  }
  buffer_add_char(&line, ')');
  add_entity(entities, s, pool_string(s->pool, line.items));
  vec_free(&line);
}

bool sketch_add_entities(SketchEntities *entities, const Sketch *s) {
  VEC_EACH (text, &s->entities) {
    const char *line = sketch_text(s, *text);
    Text known = map_get(&entities->lines, entity_key(line));
    if (known && known != *text && !(*line == 'd' && strstr(line, "@llvm.")))
      return false;
  }
  VEC_EACH (text, &s->entities)
    add_entity(entities, s, *text);
  VEC_EACH (line, &s->lines)
    if (line->kind == LINE_CALL || (line->kind == LINE_TERMINATOR && line_is(s, line, "invoke")))
      declare_callee(entities, s, line);
  return true;
}

void sketch_write_module(Buffer *out, const SketchEntities *entities, const char *preamble, const char *functions) {
  const char *parts[] = {preamble, buffer_string(&entities->types), buffer_string(&entities->globals), functions,
                         buffer_string(&entities->trailer)};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    buffer_add(out, parts[i]);
}

void sketch_entities_free(SketchEntities *entities) {
  map_free(&entities->lines);
  vec_free(&entities->types);
  vec_free(&entities->globals);
  vec_free(&entities->trailer);
}

void sketch_write(Buffer *out, const Sketch *s) {
  SketchEntities entities = {0};
  Buffer function = {0};
  sketch_add_entities(&entities, s);
  sketch_write_function(&function, s, "widen.input");
  buffer_add(out, SKETCH_MAGIC);
  sketch_write_module(out, &entities, sketch_text(s, s->preamble), function.items);
  sketch_entities_free(&entities);
  vec_free(&function);
}
