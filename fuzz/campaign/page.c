#include "fuzz/campaign/page.h"

#include "engine/support/file.h"
#include "fuzz/report/text.h"

enum { CHART_WIDTH = 300, CHART_HEIGHT = 110, MAX_SHOWN_UNDECIDED = 20, MAX_SHOWN_BYTES = 20000 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
    "content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\"><title>widen campaign</title><style>\n"
    ":root{color-scheme:light dark;--faint:#8882;--good:#2a84;--bad:#d334}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:62rem;margin:1.5rem auto;padding:0 1rem}\n"
    "h2{border-bottom:1px solid #8886;margin-top:2rem}h3{margin-bottom:.3rem;overflow-wrap:anywhere}\n"
    "pre{background:var(--faint);padding:.6rem;overflow-x:auto;font-size:13px}ins,del{display:block;text-decoration:"
    "none}ins{background:var(--good)}del{background:var(--bad)}\n"
    "table{border-collapse:collapse}td,th{padding:.15rem .6rem;text-align:left;border-bottom:1px solid "
    "var(--faint)}td.n{text-align:right;font-variant-numeric:tabular-nums}\n"
    ".committed{background:var(--good)}.reached{background:#ca03}.figures,.charts{display:flex;flex-wrap:wrap;gap:1rem "
    "2rem}.figures b{display:block;font-size:1.5rem}\n"
    ".wide{overflow-x:auto}figure{margin:0}svg{background:var(--faint);max-width:100%}polyline{fill:none;stroke:#38c;"
    "stroke-width:2}figcaption{font-size:13px}\n"
    "</style></head><body>\n<h1>widen campaign</h1>\n";

static void add_element(Buffer *out, const char *tag, const char *text) {
  buffer_printf(out, "<%s>", tag);
  add_escaped(out, text);
  buffer_printf(out, "</%s>", tag);
}

static void add_file(Buffer *out, const char *label, const char *path) {
  Buffer contents = {0};
  if (!file_read(path, &contents, &(Error){0}))
    return;
  buffer_truncate(&contents, MIN(contents.count, MAX_SHOWN_BYTES));
  buffer_add(out, "<details>");
  add_element(out, "summary", label);
  add_element(out, "pre", buffer_string(&contents));
  buffer_add(out, "</details>\n");
  vec_free(&contents);
}

static void add_diff(Buffer *out, const char *diff) {
  buffer_add(out, "<pre>");
  for (const char *line = diff; *line; line += strcspn(line, "\n"), line += *line != 0) {
    char *text = format_string("%.*s\n", (int)strcspn(line, "\n"), line);
    if (*line == '+' || *line == '-')
      add_element(out, *line == '+' ? "ins" : "del", text);
    else
      add_escaped(out, text);
    free(text);
  }
  buffer_add(out, "</pre>\n");
}

static void add_row(Buffer *out, const char *label, const char *text) {
  if (!*text)
    return;
  buffer_add(out, "<tr>");
  add_element(out, "th", label);
  add_element(out, "td", text);
  buffer_add(out, "</tr>\n");
}

static void add_finding(Buffer *out, const Store *store, const char *id, json_t *finding) {
  json_t *counterexample = json_object_get(finding, "counterexample"), *item;
  const char *program;
  size_t i;
  add_element(out, "h3", json_get_text(finding, "cause"));
  if (*json_get_text(finding, "diff"))
    add_diff(out, json_get_text(finding, "diff"));
  if (*json_get_text(finding, "detail"))
    add_element(out, "pre", json_get_text(finding, "detail"));
  buffer_add(out, "<table>");
  add_row(out, json_get_text(finding, "verdict"), json_get_text(finding, "reason"));
  json_array_foreach (json_object_get(counterexample, "inputs"), i, item)
    add_row(out, json_get_text(item, "name"),
            json_is_true(json_object_get(item, "irrelevant")) ? "irrelevant" : json_get_text(item, "value"));
  add_row(out, "source", json_get_text(counterexample, "source"));
  add_row(out, "target", json_get_text(counterexample, "target"));
  add_row(out, "first difference", json_get_text(counterexample, "first_difference"));
  json_object_foreach (json_object_get(finding, "versions"), program, item)
    add_row(out, program, json_is_string(item) ? json_string_value(item) : "");
  char *commands = format_string("cd findings/%s\n%s", id, json_get_text(finding, "reproduce")),
       *reduced = format_string("%s/findings/%s/reduced.ll", store->folder, id);
  buffer_add(out, "</table>\n");
  add_element(out, "pre", commands);
  add_file(out, "reduced.ll", reduced);
  free(commands);
  free(reduced);
}

static void add_grid(Buffer *out, const Counts *totals) {
  buffer_add(out, "<h2>Rules by target</h2>\n<p>How often each rule or decision point was reached: <span "
                  "class=\"committed\">and committed</span>, <span class=\"reached\">never committed</span>.</p>\n"
                  "<div class=\"wide\"><table id=\"coverage\"><tr><th></th>");
  for (unsigned i = 0; i < TARGET_COUNT; i++)
    add_element(out, "th", targets[i].name);
  buffer_add(out, "<th></th></tr>\n");
  for (Mark mark = 0; mark < MARK_COUNT; mark++) {
    buffer_printf(out, "<tr><th>%s</th>", mark_name(mark));
    for (unsigned i = 0; i < TARGET_COUNT; i++) {
      uint64_t reached = totals->marks[i].reached[mark];
      buffer_printf(out, "<td class=\"n %s\">%llu</td>",
                    totals->marks[i].committed[mark] ? "committed"
                    : reached                        ? "reached"
                                                     : "",
                    (unsigned long long)reached);
    }
    add_element(out, "td", mark_description(mark));
    buffer_add(out, "</tr>\n");
  }
  buffer_add(out, "</table></div>\n");
}

// A sample is the seconds, the inputs run, the cells of the grid reached, and the size of the corpus.
static double sample_value(const json_t *history, size_t at, size_t column) {
  double value = json_number_value(json_array_get(json_array_get(history, at), column));
  if (column != 1)
    return value;
  double earlier = at ? json_number_value(json_array_get(json_array_get(history, at - 1), 1)) : 0;
  return (value - earlier) / MAX(sample_value(history, at, 0) - (at ? sample_value(history, at - 1, 0) : 0), 0.25);
}

static void add_chart(Buffer *out, json_t *runs, size_t column, const char *caption) {
  double most = 1, longest = 1;
  const char *id;
  json_t *run;
  json_object_foreach (runs, id, run) {
    for (size_t i = 0; i < json_array_size(json_object_get(run, "history")); i++) {
      most = MAX(most, sample_value(json_object_get(run, "history"), i, column));
      longest = MAX(longest, sample_value(json_object_get(run, "history"), i, 0));
    }
  }
  buffer_printf(out, "<figure><svg role=\"img\" aria-label=\"%s\" width=\"%d\" height=\"%d\" viewBox=\"-2 -4 %d %d\">",
                caption, CHART_WIDTH, CHART_HEIGHT, CHART_WIDTH + 4, CHART_HEIGHT + 8);
  json_object_foreach (runs, id, run) {
    const json_t *history = json_object_get(run, "history");
    buffer_add(out, "<polyline points=\"");
    for (size_t i = 0; i < json_array_size(history); i++)
      buffer_printf(out, "%.1f,%.1f ", sample_value(history, i, 0) / longest * (double)CHART_WIDTH,
                    (1 - sample_value(history, i, column) / most) * (double)CHART_HEIGHT);
    buffer_add(out, "\"/>");
  }
  buffer_printf(out, "</svg><figcaption>%s: 0 to %.0f, over %.0f s</figcaption></figure>\n", caption, most, longest);
}

static void add_overview(Buffer *out, json_t *runs, const Counts *totals, double seconds, size_t findings) {
  Map seen = {0};
  const char *id;
  json_t *run;
  json_object_foreach (runs, id, run) {
    const char *subject = json_get_text(run, "subject");
    if (map_add(&seen, hash_bytes(subject, strlen(subject))))
      add_element(out, "p", subject);
  }
  map_free(&seen);
  const struct {
    uint64_t value;
    const char *label;
  } figures[] = {{findings, "findings"},           {totals->executions, "inputs"},
                 {totals->changed, "changed"},     {totals->tally.commits + totals->tally.rollbacks, "transactions"},
                 {totals->undecided, "undecided"}, {(uint64_t)seconds, "seconds"},
                 {json_object_size(runs), "runs"}};
  buffer_add(out, "\n<div class=\"figures\">");
  for (size_t i = 0; i < COUNT_OF(figures); i++)
    buffer_printf(out, "<div><b>%llu</b>%s</div>", (unsigned long long)figures[i].value, figures[i].label);
  buffer_add(out, "</div>\n");
}

static void add_undecided(Buffer *out, const Store *store, uint64_t count) {
  StringList kept = store_list(store, "undecided");
  buffer_printf(out,
                "<h2>Undecided</h2>\n<p>%llu inputs were neither proved nor refuted; %u are kept in undecided/.</p>\n",
                (unsigned long long)count, kept.count);
  for (uint32_t i = 0; i < MIN(kept.count, MAX_SHOWN_UNDECIDED); i++)
    if (ends_with(kept.items[i], ".ll"))
      add_file(out, path_basename(kept.items[i]), kept.items[i]);
  string_list_free(&kept);
}

bool print_page(Buffer *out, const Store *store, Error *error) {
  json_t *findings = store_findings(store, error), *runs = json_object_get(store->state, "runs"), *finding;
  if (!findings)
    return false;
  double seconds;
  const char *id;
  Counts totals = store_totals(store, &seconds);
  bool has_transactions = totals.tally.commits + totals.tally.rollbacks;
  buffer_add(out, head);
  add_overview(out, runs, &totals, seconds, json_object_size(findings));
  buffer_printf(out, "<h2>Findings</h2>\n%s", json_object_size(findings) ? "" : "<p>None.</p>\n");
  json_object_foreach (findings, id, finding)
    add_finding(out, store, id, finding);
  buffer_add(out, "<h2>Over time</h2>\n<p>One line for each run.</p>\n<div class=\"charts\">");
  add_chart(out, runs, 1, "Inputs a second");
  if (has_transactions)
    add_chart(out, runs, 2, "Cells of the grid reached");
  add_chart(out, runs, 3, "Inputs in the corpus");
  buffer_add(out, "</div>\n");
  if (has_transactions)
    add_grid(out, &totals);
  add_undecided(out, store, totals.undecided);
  buffer_add(out, "</body></html>\n");
  json_decref(findings);
  return true;
}
