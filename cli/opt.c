// widen opt
#include "cli/check.h"

#include "engine/support/file.h"
#include "fuzz/subject/promoted.h"

typedef struct {
  Checking checking;
  PromotedModule promoted;
} Promoting;

static CheckResult promote(void *state, uint32_t job, Entry *entry) {
  CheckResult check = checking_judge(state, job, entry);
  if (check.outcome.verdict != VERDICT_PROVED) {
    entry->counts.changed = false;
    json_object_set_new(entry->extra, "changed", json_false());
    buffer_add(&entry->notes, "  left as it was\n");
  } else if (entry->counts.changed) {
    entry->counts.lost_records = promoted_pack(&entry->payload, check.after);
  }
  return check;
}

static void take_body(void *state, uint32_t job, const char *payload, size_t size) {
  Promoting *p = state;
  if (size)
    promoted_take(&p->promoted, job, payload);
}

static void write_output(Promoting *p, const Module *module) {
  const Options *options = p->checking.batch.options;
  Buffer output = {0};
  Error error = {0};
  bool is_bitcode = ends_with(options->output, ".bc") && !options->text;
  if (!promoted_write(&output, &p->promoted, module, p->checking.file, is_bitcode, &error))
    batch_complain(&p->checking.batch, options->output, &error);
  else if (!file_write(options->output, output.items, output.count, &error))
    batch_complain(&p->checking.batch, NULL, &error);
  vec_free(&output);
}

ExitStatus command_opt(Options *options) {
  if (options->operands.count != 1 || !options->output || is_folder(options->operands.items[0]))
    return complain_of("opt takes one file and -o OUT");
  Promoting p = {0};
  Checking *c = &p.checking;
  Pool pool = {0};
  bool opened = checking_open(c, options);
  c->batch.work = promote;
  c->batch.take = take_body;
  c->batch.to_standard_error = strcmp(options->output, "-") == 0;
  Module *module = opened ? checking_run(c, &pool, options->operands.items[0]) : NULL;
  if (module && !c->batch.had_error)
    write_output(&p, module);
  // A module of data alone is copied, which is all the work there is.
  c->batch.may_be_empty = true;
  promoted_free(&p.promoted);
  module_free(module);
  pool_free(&pool);
  return checking_close(c);
}
