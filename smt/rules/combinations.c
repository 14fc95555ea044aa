#include "smt/rules/combinations.h"

#include "engine/support/map.h"
#include "engine/support/random.h"

enum { MAX_COMBINATIONS = 20000000, SAMPLE_ATTEMPTS = 200000, MAX_LETTERS_LISTED = 2 };

bool generic_allows(const Generic *generic, Widths widths) {
  VEC_EACH (constraint, &generic->constraints) {
    WidthValue holds = width_evaluate(&generic->nodes, constraint->value, generic->names, widths);
    if (holds.undefined || !holds.low)
      return false;
  }
  VEC_EACH (token, &generic->tokens)
    if (token->kind == TOKEN_TYPE && token->letters && width_node(&generic->nodes, token->value)->left &&
        width_evaluate(&generic->nodes, token->value, generic->names, widths).size > (long double)MAX_BITS)
      return false;
  return true;
}

static void add_combinations(const Generic *generic, const IdList *choices, Widths widths, size_t next,
                             WidthsList *list) {
  if (!generic->names[next]) {
    if (generic_allows(generic, widths))
      vec_push(list, widths);
    return;
  }
  VEC_EACH (choice, choices) {
    widths.of[next] = (uint8_t)*choice;
    add_combinations(generic, choices, widths, next + 1, list);
  }
}

static void add_sample(const Generic *generic, const IdList *choices, WidthsList *list) {
  Random random = {0};
  Map seen = {0};
  VEC_EACH (widths, list)
    map_add(&seen, hash_bytes(widths, sizeof *widths));
  for (uint32_t attempt = 0, wanted = list->count + GENERIC_SAMPLE; attempt < SAMPLE_ATTEMPTS && list->count < wanted;
       attempt++) {
    Widths widths = {0};
    for (size_t i = 0; generic->names[i]; i++)
      widths.of[i] = (uint8_t)choices->items[random_below(&random, choices->count)];
    if (generic_allows(generic, widths) && map_add(&seen, hash_bytes(&widths, sizeof widths)))
      vec_push(list, widths);
  }
  map_free(&seen);
}

static IdList widths_up_to(uint32_t most) {
  IdList widths = {0};
  for (uint32_t width = 1; width <= most; width++)
    vec_push(&widths, width);
  id_list_add_once(&widths, MAX_BITS);
  return widths;
}

bool generic_list_widths(const Generic *generic, const IdList *choices, bool all, WidthsList *list, Error *error) {
  IdList usual = widths_up_to(MAX_LISTED_BITS), every = widths_up_to(MAX_BITS),
         of_targets = {(uint32_t[]){1, 8, 16, 32, 64, 128}, 6, 6};
  bool is_few = strlen(generic->names) <= MAX_LETTERS_LISTED, samples = !choices->count && !all && !is_few;
  const IdList *fallback = samples ? &of_targets : &usual, *used = choices->count ? choices : fallback;
  uint64_t combinations = 1;
  for (size_t i = 0; generic->names[i]; i++)
    combinations *= used->count;
  if (combinations <= MAX_COMBINATIONS)
    add_combinations(generic, used, (Widths){{0}}, 0, list);
  if (samples)
    add_sample(generic, &usual, list);
  if (!list->count && !choices->count && is_few)
    add_combinations(generic, &every, (Widths){{0}}, 0, list);
  vec_free(&usual);
  vec_free(&every);
  if (combinations > MAX_COMBINATIONS)
    return fail(error, "more than %d combinations of widths", MAX_COMBINATIONS);
  return list->count || fail(error, "no widths satisfy the constraint, of those that are tried");
}

void widths_add_once(WidthsList *list, Widths widths) {
  VEC_EACH (other, list)
    if (memcmp(other, &widths, sizeof widths) == 0)
      return;
  vec_push(list, widths);
}

void widths_thin_out(WidthsList *list, uint32_t count) {
  if (list->count <= count)
    return;
  for (uint64_t i = 0; i < count; i++)
    list->items[i] = list->items[i * (list->count - 1) / (count - 1)];
  list->count = count;
}
