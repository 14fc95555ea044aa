// The list of subjects, apart from the rest so that a fuzz target for the engine need not link them all.
#include "fuzz/subject/subject.h"

#define X(kind) &kind,
const SubjectKind *const subject_kinds[] = {CHOSEN_SUBJECTS(X)};
#undef X
const size_t subject_kind_count = COUNT_OF(subject_kinds);

const SubjectKind *subject_kind_of_option(const char *option) {
  for (size_t i = 0; i < subject_kind_count; i++)
    if (strcmp(subject_kinds[i]->option, option) == 0)
      return subject_kinds[i];
  return NULL;
}
