// widen reduce and widen interesting
#include "cli/options.h"

#include "engine/support/file.h"
#include "engine/support/process.h"
#include "fuzz/reduce/reduction.h"
#include "fuzz/report/json.h"
#include "smt/check/text.h"

static bool parse_reason(const char *name, Reason *reason, Error *error) {
  for (*reason = REASON_NONE + 1; *reason < REASON_COUNT; ++*reason)
    if (strcmp(name, reason_name(*reason)) == 0)
      return true;
  Buffer list = {0};
  for (Reason other = REASON_NONE + 1; other < REASON_COUNT; other++) {
    buffer_add_separator(&list, other - 1, REASON_COUNT - 1, " and ");
    buffer_add(&list, reason_name(other));
  }
  error_format(error, "unknown reason '%s'; the reasons are %s", name, buffer_string(&list));
  vec_free(&list);
  return false;
}

static bool open_input(Reduction *r, const Options *options) {
  ReductionOptions wanted = {.check = check_options(options),
                             .names_passes = options->passes != NULL,
                             .workers = (unsigned)MAX(options->jobs, 1),
                             .function = options->function,
                             .cause = options->cause};
  *r = (Reduction){0};
  return (!options->reason || parse_reason(options->reason, &wanted.reason, &r->error)) &&
         subject_options(options, &wanted.subject, &r->error) && reduction_open(r, &wanted, options->operands.items[0]);
}

ExitStatus command_interesting(Options *options) {
  if (options->operands.count != 1)
    return complain_of("interesting takes one file");
  Reduction r;
  bool ran = open_input(&r, options), is_there = ran && r.reducer.best.function;
  Buffer out = {0};
  if (!ran)
    complain(r.file, &r.error);
  if (options->json)
    json_add_line(&out, json_pack("{sosbso}", "file", json_text(options->operands.items[0]), "interesting", is_there,
                                  "cause", json_text(is_there ? r.reducer.failure.cause.text : NULL)));
  else if (is_there)
    buffer_printf(&out, "%s\n", r.reducer.failure.cause.text);
  emit(&out);
  reduction_close(&r);
  if (!ran)
    return EXIT_USAGE;
  return is_there ? EXIT_PROVED : EXIT_FINDING;
}

typedef struct {
  Reduction *reduction;
  const char *path;
} Destination;

static void write_best(void *state, const Specimen *best) {
  const Destination *destination = state;
  Reduction *r = destination->reduction;
  Buffer text = reduction_text(r, best);
  if (strcmp(destination->path, "-") != 0 && !*r->error.message)
    file_write(destination->path, text.items, text.count, &r->error);
  progress("%u instructions, %llu candidates tried", specimen_size(best), (unsigned long long)r->reducer.tries);
  vec_free(&text);
}

static void report(const Options *options, const Reduction *r, uint32_t original, double seconds) {
  const Reducer *reducer = &r->reducer;
  Buffer out = {0};
  if (options->json) {
    json_t *line =
        json_pack("{sosssssoso}", "file", json_text(options->output), "function", reducer->best.partner ? "src" : "f",
                  "verdict", verdict_name(reducer->failure.verdict), "reason",
                  json_text(reason_name(reducer->failure.reason)), "cause", json_text(reducer->failure.cause.text));
    json_set_seconds(line, "seconds", seconds);
    json_add_line(&out, line);
    json_add_line(&out, json_pack("{s{sisisIsbsf}}", "summary", "instructions_before", original, "instructions",
                                  specimen_size(&reducer->best), "candidates", (json_int_t)reducer->tries, "minimal",
                                  reducer->is_minimal, "seconds", seconds));
  } else {
    buffer_printf(&out, "%s: %u instructions, from %u; %llu candidates in %.2f s%s\n", options->output,
                  specimen_size(&reducer->best), original, (unsigned long long)reducer->tries, seconds,
                  reducer->is_minimal ? "" : "; interrupted");
    print_verdict(&out, &(Outcome){.verdict = reducer->failure.verdict, .reason = reducer->failure.reason});
    buffer_printf(&out, ": %s\n", reducer->failure.cause.text);
  }
  emit(&out);
}

static ExitStatus shrink(const Options *options, Reduction *r, double started) {
  Reducer *reducer = &r->reducer;
  if (!reducer->best.function)
    return complain(r->file,
                    &(Error){.message = "nothing to reduce: it does not fail (is the subject the right one?)"});
  if (!reduction_is_repeatable(r))
    return complain(r->file, &(Error){.message = "it fails only sometimes, so a reduction would mean nothing"});
  uint32_t original = specimen_size(&reducer->best);
  reducer->interrupted = catch_interrupts();
  Destination destination = {r, options->output};
  reducer->improved = write_best;
  reducer->state = &destination;
  write_best(&destination, &reducer->best);
  if (!*r->error.message)
    reduce(reducer);
  reducer->improved = NULL;
  reducer->state = NULL;
  write_best(&destination, &reducer->best);
  progress_clear();
  if (*r->error.message)
    return complain(NULL, &r->error);
  Buffer text = reduction_text(r, &reducer->best);
  bool holds = *reducer->interrupted || reduction_confirm(r, &text);
  if (strcmp(options->output, "-") == 0)
    emit(&text);
  else if (holds)
    report(options, r, original, seconds_now() - started);
  vec_free(&text);
  if (holds)
    return EXIT_PROVED;
  return complain_of("%s: the reduced input does not fail when it is run again: the subject fails only sometimes",
                     options->output);
}

ExitStatus command_reduce(Options *options) {
  if (options->operands.count != 1 || !options->output)
    return complain_of("reduce takes one file and -o OUT");
  if (file_same(options->operands.items[0], options->output))
    return complain_of("the output is the input, which reduce never overwrites");
  Reduction r;
  double started = seconds_now();
  ExitStatus status = open_input(&r, options) ? shrink(options, &r, started) : complain(r.file, &r.error);
  reduction_close(&r);
  return status;
}
