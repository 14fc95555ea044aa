#include "fuzz/report/text.h"

#include "engine/ir/print.h"

void print_verdict(Buffer *out, const Outcome *outcome) {
  buffer_add(out, verdict_name(outcome->verdict));
  if (outcome->reason)
    buffer_printf(out, " (%s)", reason_name(outcome->reason));
}

static void print_transaction(Buffer *out, const TxnEvent *event) {
  buffer_add(out, event->kind == EVENT_COMMIT ? "commit" : "rollback");
  if (event->decision >= MARK_RULE_COUNT && event->decision != MARK_NONE)
    buffer_printf(out, " at %s", mark_name(event->decision));
  for (Mark mark = 0; mark < MARK_RULE_COUNT; mark++)
    if (event->rules & mark_bit(mark))
      buffer_printf(out, "%s%s", event->rules & (mark_bit(mark) - 1) ? ", " : " of ", mark_name(mark));
}

static void print_action(Buffer *out, const Function *f, const Action *action) {
  static const char *const names[] = {"set operand", "hide operands", "replace uses", "change type", "change opcode",
                                      "build",       "remove",        "move",         "set flags",   "record origin"};
  buffer_printf(out, "%s %s: ", action->rule == MARK_NONE ? "-" : mark_name(action->rule), names[action->kind]);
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

void print_finding(Buffer *out, const Finding *finding, const char *indent) {
  const Outcome *outcome = &finding->outcome;
  if (finding->ordinal) {
    buffer_printf(out, "%stransaction %llu: ", indent, (unsigned long long)finding->ordinal);
    print_transaction(out, &finding->event);
    buffer_add_char(out, '\n');
    for (Mark mark = 0; mark < MARK_RULE_COUNT; mark++)
      if (finding->event.rules & mark_bit(mark))
        buffer_printf(out, "%s  %s: %s\n", indent, mark_name(mark), mark_description(mark));
  }
  for (const char *line = outcome->detail; line && *line; line += strcspn(line, "\n"), line += *line != 0)
    buffer_printf(out, "%s%.*s\n", indent, (int)strcspn(line, "\n"), line);
  if (verdict_is_failure(outcome->verdict) && finding->before && finding->after)
    print_function_diff(out, finding->before, finding->after, indent);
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
}

void print_marks(Buffer *out, const MarkCounts *counts) {
  buffer_printf(out, "%-8s %10s %10s\n", "rule", "reached", "committed");
  for (Mark mark = 0; mark < MARK_COUNT; mark++)
    buffer_printf(out, "%-8s %10llu %10llu  %s\n", mark_name(mark), (unsigned long long)counts->reached[mark],
                  (unsigned long long)counts->committed[mark], mark_description(mark));
}

static size_t sequence_length(const unsigned char *at) {
  if (*at < 0x80)
    return *at >= ' ' || *at == '\n' || *at == '\t';
  size_t length = *at >= 0xC2 && *at <= 0xDF ? 2 : *at >= 0xE0 && *at <= 0xEF ? 3 : *at >= 0xF0 && *at <= 0xF4 ? 4 : 0;
  uint32_t code = *at & 0xFFU >> (length + 1);
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (at[i] & 0x3FU);
  }
  bool is_overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return is_overlong || (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF
             ? 0
             : length;
}

char *clean_text(const char *text) {
  Buffer clean = {0};
  for (const char *at = text; *at;) {
    size_t length = sequence_length((const unsigned char *)at);
    if (length)
      buffer_append(&clean, at, length);
    else
      buffer_add(&clean, "\xEF\xBF\xBD");
    at += MAX(length, 1);
  }
  return buffer_release(&clean);
}

void add_escaped(Buffer *out, const char *text) {
  char *clean = clean_text(text);
  for (const char *at = clean; *at; at++) {
    if (strchr("<>&\"'", *at))
      buffer_printf(out, "&#%d;", *at);
    else
      buffer_add_char(out, *at);
  }
  free(clean);
}

void add_fenced(Buffer *out, const char *language, const char *text) {
  Buffer fence = {0};
  buffer_add(&fence, "```");
  while (strstr(text, fence.items))
    buffer_add_char(&fence, '`');
  buffer_printf(out, "%s%s\n%s%s%s\n\n", fence.items, language, text, ends_with(text, "\n") ? "" : "\n", fence.items);
  vec_free(&fence);
}
