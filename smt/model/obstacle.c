#include "smt/model/obstacle.h"

#include "engine/ir/print.h"
#include "engine/ir/token.h"

#include <ctype.h>

// Such as "i32", "v4f32" or "p0", in the name of an intrinsic.
static bool is_type_suffix(const char *start, const char *end) {
  return isdigit((unsigned char)end[-1]) && strspn(start, "nxvifbp0123456789") >= (size_t)(end - start);
}

// An intrinsic without its types, or an opcode, so that like instructions are counted together.
static void add_instruction_name(Buffer *out, const char *text, bool is_call) {
  const char *intrinsic = is_call ? strstr(text, "@llvm.") : NULL;
  if (intrinsic) {
    const char *end = token_end(intrinsic);
    for (const char *dot; (dot = memrchr(intrinsic, '.', (size_t)(end - intrinsic))) && is_type_suffix(dot + 1, end);)
      end = dot;
    buffer_append(out, intrinsic + 1, (size_t)(end - intrinsic - 1));
    return;
  }
  const char *opcode = *text == '%' ? token_end(text) + strlen(" = ") : text;
  buffer_printf(out, "%.*s", (int)strcspn(opcode, " "), is_call ? "call" : opcode);
}

Outcome outcome_obstructed(Verdict verdict, const char *lead, Obstacle obstacle) {
  Buffer instruction = {0}, name = {0}, place = {0};
  if (obstacle.at)
    ir_display_instruction(&instruction, obstacle.f, obstacle.at);
  if (obstacle.word) {
    buffer_append(&name, obstacle.word, (size_t)(token_end(obstacle.word) - obstacle.word));
    buffer_printf(&place, ": %s%s", buffer_string(&name), obstacle.at ? " on" : "");
  } else if (obstacle.at) {
    add_instruction_name(&name, buffer_string(&instruction),
                         ir_operation(obstacle.f, obstacle.at)->effects & EFFECT_CALL);
    buffer_add(&place, ", at");
  }
  if (obstacle.at)
    buffer_printf(&place, " `%s`", buffer_string(&instruction));
  char *kind = format_string("%s%s%s", obstacle.what, name.count ? ": " : "", buffer_string(&name));
  Outcome outcome = outcome_undecided(verdict, kind, "%s%s%s", lead, obstacle.what, buffer_string(&place));
  free(kind);
  vec_free(&instruction);
  vec_free(&name);
  vec_free(&place);
  return outcome;
}
