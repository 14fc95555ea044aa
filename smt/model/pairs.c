#include "smt/model/pairs.h"

#include <ctype.h>

enum { PREFIX_LENGTH = 3 };

static const char *unquoted(const char *name) { return name + (*name == '"'); }
static bool names_half(const char *name) { return pair_names_source(name) || starts_with(unquoted(name), "tgt"); }

bool pair_names_source(const char *name) { return starts_with(unquoted(name), "src"); }

char *pair_partner_name(const char *name) {
  if (!names_half(name))
    return NULL;
  return format_string("%s%s%s", *name == '"' ? "\"" : "", pair_names_source(name) ? "tgt" : "src",
                       unquoted(name) + PREFIX_LENGTH);
}

// A helper may well be called @srcmap, so only a suffix that is no word's rest makes a missing partner a mistake.
bool pair_needs_partner(const char *name) {
  return names_half(name) && !islower((unsigned char)unquoted(name)[PREFIX_LENGTH]);
}

const Function *pairs_in_module(const Module *module, Pairs *pairs) {
  const Function *unpaired = NULL;
  VEC_EACH (f, &module->functions) {
    const char *name = pool_get(module->pool, (*f)->name);
    char *wanted = pair_partner_name(name);
    Function *partner = wanted ? module_find(module, wanted) : NULL;
    if (partner && pair_names_source(name))
      vec_push(pairs, (Pair){*f, partner});
    else if (!partner && pair_needs_partner(name))
      unpaired = *f;
    free(wanted);
  }
  return unpaired;
}
