#include "smt/pairs.h"

static Function *partner_of(const Module *module, const char *name, const char *own, const char *other) {
  size_t quoted = *name == '"';
  if (!starts_with(name + quoted, own))
    return NULL;
  char *wanted = format_string("%.*s%s%s", (int)quoted, name, other, name + quoted + strlen(own));
  Function *partner = module_find(module, wanted);
  free(wanted);
  return partner;
}

// A helper may well be called @srcmap, so only the usual suffixes make a missing partner a mistake.
static bool is_named_as_half(const char *name) {
  return (starts_with(name, "src") || starts_with(name, "tgt")) && strchr("_.0123456789", name[3]);
}

const Function *pairs_in_module(const Module *module, Pairs *pairs) {
  const Function *unpaired = NULL;
  VEC_EACH (f, &module->functions) {
    const char *name = pool_get(module->pool, (*f)->name);
    Function *target = partner_of(module, name, "src", "tgt");
    if (target)
      vec_push(pairs, (Pair){*f, target});
    else if (is_named_as_half(name) && !partner_of(module, name, "tgt", "src"))
      unpaired = *f;
  }
  return unpaired;
}
