#include "engine/llvm/salvage.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"
#include "engine/llvm/outline.h"
#include "engine/llvm/tidy.h"

typedef struct {
  Outline outline;
  const Error *error;
  LostFunctions *lost;
} Salvage;

// Nothing is read with a part left out, since an attribute that is not understood may be what makes it wrong.
static void give_up(Salvage *s, Entity *entity) {
  if (entity->body && entity->fate == ENTITY_KEPT) {
    entity->fate = ENTITY_DECLARED;
    vec_push(s->lost,
             (LostFunction){format_string("%.*s", (int)(token_end(entity->name) - entity->name - 1), entity->name + 1),
                            format_string("%.*s", (int)strcspn(s->error->message, "\n"), s->error->message)});
    return;
  }
  entity->fate = ENTITY_REMOVED;
  VEC_EACH (user, &s->outline)
    while (user->name && entity_mentions(user, entity->name))
      give_up(s, user);
}

static bool is_cut_short(const Entity *entity) {
  return entity->body && !memchr(entity->body, '}', (size_t)(entity->end - entity->body));
}

static Entity *entity_on_line(const Outline *outline, const char *text, unsigned line) {
  while (*text && --line)
    text = next_line(text);
  VEC_EACH (entity, outline)
    if (entity->name && entity->end > text && entity->start < line_end(text))
      return entity;
  return NULL;
}

bool salvage_text(Buffer *text, const Error *error, LostFunctions *lost) {
  if (!error->line || remove_debug_information(text))
    return error->line != 0;
  Salvage s = {outline_of(text->items), error, lost};
  Entity *culprit = entity_on_line(&s.outline, text->items, error->line);
  bool can_go = culprit && !is_cut_short(culprit);
  if (can_go) {
    Buffer rest = {0};
    give_up(&s, culprit);
    outline_print(&rest, &s.outline);
    vec_free(text);
    *text = rest;
  }
  vec_free(&s.outline);
  return can_go;
}

void lost_functions_free(LostFunctions *lost) {
  VEC_EACH (f, lost) {
    free(f->name);
    free(f->why);
  }
  vec_free(lost);
}
