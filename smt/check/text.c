#include "smt/check/text.h"

#include "engine/ir/print.h"

void print_verdict(Buffer *out, const Outcome *outcome) {
  buffer_add(out, verdict_name(outcome->verdict));
  if (outcome->reason)
    buffer_printf(out, " (%s)", reason_name(outcome->reason));
}

static void print_transaction(Buffer *out, const TxnEvent *event) {
  buffer_add(out, event->kind == EVENT_COMMIT ? "commit" : "rollback");
  if (event->decision >= COVER_RULE_COUNT && event->decision != COVER_NONE)
    buffer_printf(out, " at %s", coverage_point_name(event->decision));
  for (CoveragePoint point = 0; point < COVER_RULE_COUNT; point++)
    if (event->rules & coverage_bit(point))
      buffer_printf(out, "%s%s", event->rules & (coverage_bit(point) - 1) ? ", " : " of ", coverage_point_name(point));
}

static void print_action(Buffer *out, const Function *f, const Action *action) {
  static const char *const names[] = {"set operand", "hide operands", "replace uses", "change type", "change opcode",
                                      "build",       "remove",        "move",         "set flags",   "record origin"};
  buffer_printf(out, "%s %s: ", action->rule == COVER_NONE ? "-" : coverage_point_name(action->rule),
                names[action->kind]);
  bool shows_instruction = action->kind != ACTION_HIDE_OPERANDS && action->kind != ACTION_REPLACE_USES &&
                           action->kind != ACTION_REMOVE && action->kind != ACTION_MOVE &&
                           action->kind != ACTION_CHANGE_TYPE;
  if (shows_instruction)
    ir_display_instruction(out, f, action->subject);
  else
    ir_print_name(out, f, action->subject);
  if (action->kind == ACTION_CHANGE_TYPE) {
    buffer_add(out, " to ");
    ir_print_type(out, ir_pool(f), ir_type(f, action->subject));
  } else if (action->kind == ACTION_REPLACE_USES || action->kind == ACTION_MOVE) {
    buffer_add(out, action->kind == ACTION_MOVE ? " after " : " with ");
    print_value(&(Printer){.function = f, .out = out}, action->other);
  }
}

void print_event(Buffer *out, const Function *f, const TxnEvent *event, const Outcome *outcome) {
  buffer_add(out, event->kind == EVENT_ACTION ? "    " : "  ");
  if (event->kind == EVENT_ACTION)
    print_action(out, f, event->action);
  else if (event->kind == EVENT_POINT)
    buffer_printf(out, "point %u", event->point);
  else
    print_transaction(out, event);
  if (event->kind == EVENT_ROLLBACK)
    buffer_printf(out, " to point %u", event->point);
  if (outcome) {
    buffer_add(out, ": ");
    print_verdict(out, outcome);
    if (outcome->verdict == VERDICT_PROVED)
      buffer_printf(out, " by %s", rung_name(outcome->rung));
  }
  buffer_add_char(out, '\n');
}

void print_check_result(Buffer *out, const CheckResult *check, const char *indent) {
  const Outcome *outcome = &check->outcome;
  if (check->ordinal) {
    buffer_printf(out, "%stransaction %llu: ", indent, (unsigned long long)check->ordinal);
    print_transaction(out, &check->event);
    buffer_add_char(out, '\n');
    for (CoveragePoint point = 0; point < COVER_RULE_COUNT; point++)
      if (check->event.rules & coverage_bit(point))
        buffer_printf(out, "%s  %s: %s\n", indent, coverage_point_name(point), coverage_point_description(point));
  }
  for (const char *line = outcome->detail; line && *line; line += strcspn(line, "\n"), line += *line != 0)
    buffer_printf(out, "%s%.*s\n", indent, (int)strcspn(line, "\n"), line);
  if (verdict_is_failure(outcome->verdict) && check->before && check->after)
    print_function_diff(out, check->before, check->after, indent);
  if (outcome->counterexample)
    counterexample_print(out, outcome->counterexample, indent);
}

void print_rungs(Buffer *out, const Tally *tally) {
  const char *separator = "proved by: ";
  for (Rung rung = 0; rung < RUNG_COUNT; rung++) {
    if (!tally->rungs[rung])
      continue;
    buffer_printf(out, "%s%s %llu", separator, rung_name(rung), (unsigned long long)tally->rungs[rung]);
    separator = ", ";
  }
  if (*separator == ',')
    buffer_add_char(out, '\n');
  if (tally->commits)
    buffer_printf(out, "Z3 confirmed %llu of %llu commit%s\n", (unsigned long long)tally->confirmed,
                  (unsigned long long)tally->commits, tally->commits == 1 ? "" : "s");
  else if (tally->confirmed)
    buffer_printf(out, "Z3 confirmed %llu proof%s\n", (unsigned long long)tally->confirmed,
                  tally->confirmed == 1 ? "" : "s");
}

void print_coverage(Buffer *out, const CoverageCounts *counts) {
  buffer_printf(out, "%-8s %10s %10s\n", "rule", "reached", "committed");
  for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++)
    buffer_printf(out, "%-8s %10llu %10llu  %s\n", coverage_point_name(point),
                  (unsigned long long)counts->reached[point], (unsigned long long)counts->committed[point],
                  coverage_point_description(point));
}
