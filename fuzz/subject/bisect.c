// A tool takes a batch of functions at once. When it breaks down, the batch is split until one function shows why.
#include "fuzz/subject/tool.h"

enum { MAX_DETAIL_BYTES = 4000 };

SubjectOutput breakdown_output(const ToolRun *run) {
  if (run->out_of_memory)
    return (SubjectOutput){.outcome = outcome_of(VERDICT_FAILED, REASON_CRASH, "it needs more than --memory allows"),
                           .signature = copy_string("out of memory")};
  const char *errors = buffer_string(&run->errors);
  SubjectOutput output = {.signature = breakdown_signature(run->reason, errors)};
  if (run->reason == REASON_HANG)
    output.outcome = outcome_of(VERDICT_FAILED, REASON_HANG, "it does not finish within the time limit");
  else
    output.outcome =
        outcome_of(VERDICT_FAILED, run->reason, "%s\n%.*s",
                   *output.signature ? output.signature : "it dies without a message", MAX_DETAIL_BYTES, errors);
  return output;
}

// A stack dump or a verifier often names the function, which saves a bisection.
static uint32_t named_culprit(const char *errors, Function *const *functions, uint32_t count) {
  const char *name = strstr(errors, "function ");
  for (; name; name = strstr(name, "function ")) {
    name += strlen("function ");
    name += strspn(name, "'\"@");
    Text text = pool_find(ir_pool(functions[0]), name, strcspn(name, "'\":\n"));
    for (uint32_t i = 0; text && i < count; i++)
      if (functions[i]->name == text)
        return i;
  }
  return count;
}

static const double BISECTION_HASTE = 10;
typedef enum { RANGE_WHOLE_MODULE, RANGE_PRINTED, RANGE_OF_A_HANG } RangeKind;

typedef struct {
  Subject *subject;
  BatchRunner run;
  bool has_failure;
  uint32_t unread;
} Bisection;

static bool transform_range(Bisection *b, Function *const *functions, uint32_t count, RangeKind kind,
                            SubjectOutput *outputs) {
  Subject *subject = b->subject;
  bool stopped = b->has_failure && subject->stops_at_failure;
  for (uint32_t i = 0; i < count; i++)
    outputs[i].untried = stopped;
  if (!count || stopped)
    return true;
  // Bisecting a hang waits less at each step. Only a function on its own is called a hang, after the whole limit.
  double seconds = subject->options.seconds;
  if (kind == RANGE_OF_A_HANG && count > 1)
    subject->options.seconds /= BISECTION_HASTE;
  ToolRun run = b->run(subject, functions, count, kind == RANGE_WHOLE_MODULE, outputs);
  subject->options.seconds = seconds;
  bool ran = run.end != TOOL_REFUSED;
  if (run.end == TOOL_BROKE_DOWN && count == 1) {
    outputs[0] = breakdown_output(&run);
  } else if (run.end == TOOL_CANNOT_READ && count == 1) {
    outputs[0].outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "%s", subject->error.message);
    b->unread++;
  } else if (run.end >= TOOL_BROKE_DOWN) {
    uint32_t culprit = named_culprit(buffer_string(&run.errors), functions, count);
    uint32_t first = culprit < count ? culprit : count / 2, second = first + (culprit < count);
    RangeKind part = run.reason == REASON_HANG ? RANGE_OF_A_HANG : RANGE_PRINTED;
    ran = transform_range(b, functions, first, part, outputs) &&
          transform_range(b, functions + first, second - first, part, outputs + first) &&
          transform_range(b, functions + second, count - second, part, outputs + second);
    bool explained = run.end != TOOL_BROKE_DOWN;
    for (uint32_t i = 0; i < count; i++)
      explained |= outputs[i].outcome.verdict == VERDICT_FAILED;
    // A breakdown that no function shows alone is still one, unless the batch merely took too long.
    if (ran && !explained && run.reason != REASON_HANG) {
      subject_output_free(&outputs[0]);
      outputs[0] = breakdown_output(&run);
    }
  }
  b->has_failure |= outputs[0].outcome.verdict == VERDICT_FAILED;
  tool_run_free(&run);
  return ran;
}

bool transform_by_bisection(Subject *subject, BatchRunner run, Function *const *functions, uint32_t count, bool whole,
                            SubjectOutput *outputs) {
  Bisection b = {.subject = subject, .run = run};
  return transform_range(&b, functions, count, whole ? RANGE_WHOLE_MODULE : RANGE_PRINTED, outputs) && b.unread < count;
}
