// Asking a subject for its lists.
#include "fuzz/subject/inventory.h"

#include "engine/llvm/registry.h"
#include "engine/support/process.h"

enum { LEVELS = 4, INFERS_LAYOUT_SINCE = 18, LISTING_SECONDS = 60, LISTING_BYTES = 16 << 20 };

// Returns all that the program prints for an empty module.
static char *ask(const Subject *subject, const char *triple, const char *question, bool *succeeded) {
  char *target = format_string("-mtriple=%s", triple);
  Command command = {.arguments = (const char *[]){subject->options.program, target, question, "-o", "-",
                                                   subject->options.kind->generates_code ? NULL : "-S", NULL},
                     .input = &(Buffer){0},
                     .seconds = LISTING_SECONDS,
                     .output_limit = LISTING_BYTES};
  *succeeded = command_run(&command) == PROCESS_SUCCEEDED;
  char *text = format_string("%s%s", buffer_string(&command.output), buffer_string(&command.errors));
  command_free(&command);
  free(target);
  return text;
}

char *linked_data_layout(Subject *subject, const char *triple) {
  (void)subject;
  return llvm_data_layout(triple);
}

// llc shows the module when it is stopped early. An old opt takes any layout, and has none to offer.
char *program_data_layout(Subject *subject, const char *triple) {
  static const char key[] = "target datalayout = \"";
  bool is_llc = subject->options.kind->generates_code, succeeded;
  char *text = ask(subject, triple, is_llc ? "-stop-after=pre-isel-intrinsic-lowering" : "-verify-each", &succeeded),
       *layout = NULL;
  const char *found = succeeded ? strstr(text, key) : NULL;
  if (found)
    layout = format_string("%.*s", (int)strcspn(found + strlen(key), "\""), found + strlen(key));
  else if (succeeded && subject->version < INFERS_LAYOUT_SINCE)
    layout = llvm_data_layout(triple);
  free(text);
  return layout;
}

Knobs subject_option_knobs(Subject *subject) {
  const SubjectKind *kind = subject->options.kind;
  bool succeeded;
  char *listing = kind->is_program ? ask(subject, target_default()->triple, "--help-list-hidden", &succeeded)
                                   : llvm_option_listing();
  Knobs knobs = knobs_of_options(listing, kind->runs_pass ? subject->options.pass : "");
  // The stage says which selector is under test.
  for (uint32_t i = subject->options.mir ? knobs.count : 0; i--;) {
    if (!starts_with(knobs.items[i].settings.items[0], "-global-isel="))
      continue;
    string_list_free(&knobs.items[i].settings);
    vec_remove(&knobs, i);
  }
  // The list gives no range for the level.
  Knob level = {.names_pass = true};
  for (unsigned i = 0; i < LEVELS; i++)
    vec_push(&level.settings, format_string(kind->generates_code ? "-O=%u" : "-codegen-opt-level=%u", i));
  vec_push(&knobs, level);
  free(listing);
  return knobs;
}

Knobs subject_feature_knobs(Subject *subject, const char *triple, StringList *cpus) {
  bool succeeded;
  char *listing = subject->options.kind->is_program ? ask(subject, triple, "-mattr=help", &succeeded)
                                                    : llvm_feature_listing(triple);
  Knobs knobs = knobs_of_features(listing, cpus);
  // A code generator may rightly give up without a feature that the ABI needs.
  VEC_EACH (knob, &knobs)
    if (subject->options.kind->generates_code)
      free(vec_pop(&knob->settings));
  free(listing);
  return knobs;
}
