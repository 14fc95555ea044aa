#include "fuzz/campaign/page.h"

#include "engine/support/file.h"
#include "fuzz/campaign/record.h"
#include "fuzz/report/escape.h"

enum { CHART_WIDTH = 300, CHART_HEIGHT = 110, MAX_SHOWN_UNDECIDED = 20, MAX_SHOWN_BYTES = 20000 };

// The page's policy lets only the script with this SHA-256 run, so no text from a campaign can become one.
#define FILTER_HASH "sha256-GwmBL/QY3GX2oKXqCLkID+sp6OPnqXiCvsfpW4TA9Vs="
static const char filter_script[] =
    "const filter=document.getElementById('filter');"
    "function narrow(){const words=filter.value.toLowerCase().split(' ');let shown=0;"
    "for(const row of document.querySelectorAll('#findings tbody tr')){"
    "const text=Array.from(row.cells,cell=>cell.textContent).join(' ').toLowerCase();"
    "row.hidden=!words.every(word=>text.includes(word));shown+=!row.hidden;"
    "document.getElementById(row.querySelector('a').hash.slice(1)).hidden=row.hidden}"
    "document.getElementById('shown').textContent=shown+' shown'}"
    "filter.oninput=narrow;filter.value=new URLSearchParams(location.search).get('filter')||'';"
    "filter.parentNode.hidden=false;narrow()";

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
    "content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'; script-src '" FILTER_HASH "'\"><title>widen campaign</title><style>\n"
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
    "#findings td{overflow-wrap:anywhere}#findings "
    "td+td{white-space:nowrap}#findings{width:100%}input{font:inherit;width:20rem;max-width:100%}\n"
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

// A folder may have any name, and a link should outlive other findings, so the anchor is the name's hash.
static unsigned long long anchor_of(const char *id) { return hash_bytes(id, strlen(id)); }

static void add_findings_table(Buffer *out, json_t *findings) {
  const char *id;
  json_t *finding;
  buffer_add(
      out, "<p hidden><input id=\"filter\" type=\"search\" placeholder=\"Filter by words\" aria-label=\"Filter the "
           "findings\"> <span id=\"shown\"></span></p>\n<table id=\"findings\"><thead><tr><th>Cause</th><th>Result</th>"
           "<th>Target</th><th>Instructions</th><th>Found after</th></tr></thead><tbody>\n");
  json_object_foreach (findings, id, finding) {
    const char *triple = json_get_text(finding, "triple");
    char *target = format_string("%.*s", (int)strcspn(triple, "-"), triple);
    buffer_printf(out, "<tr><td><a href=\"#f%llx\">", anchor_of(id));
    add_escaped(out, json_get_text(finding, "cause"));
    buffer_add(out, "</a></td>");
    add_element(out, "td", json_get_text(finding, "reason"));
    add_element(out, "td", target);
    buffer_printf(out, "<td class=\"n\">%llu</td><td class=\"n\">%.0f s</td></tr>\n",
                  (unsigned long long)json_get_count(finding, "instructions"),
                  json_number_value(json_object_get(finding, "found_after_seconds")));
    free(target);
  }
  buffer_add(out, "</tbody></table>\n");
}

static void add_finding(Buffer *out, const Store *store, const char *id, json_t *finding) {
  static const char *const shown_files[] = {"reduced.ll", "reduced.s", "run.sh", "pair.ll"};
  json_t *counterexample = json_object_get(finding, "counterexample"), *item;
  const char *program;
  size_t i;
  buffer_printf(out, "<section id=\"f%llx\">", anchor_of(id));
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
  Buffer origin = {0};
  if (json_object_get(finding, "origin"))
    print_origin(&origin, json_object_get(finding, "origin"));
  add_row(out, "found in", buffer_string(&origin));
  vec_free(&origin);
  add_row(out, "guilty pass", json_get_text(finding, "guilty_pass"));
  add_row(out, "source", json_get_text(counterexample, "source"));
  add_row(out, "target", json_get_text(counterexample, "target"));
  add_row(out, "first difference", json_get_text(counterexample, "first_difference"));
  json_object_foreach (json_object_get(finding, "versions"), program, item)
    add_row(out, program, json_is_string(item) ? json_string_value(item) : "");
  char *commands = format_string("cd findings/%s\n%s", id, json_get_text(finding, "reproduce"));
  buffer_add(out, "</table>\n");
  add_element(out, "pre", commands);
  for (i = 0; i < COUNT_OF(shown_files); i++) {
    char *path = format_string("%s/findings/%s/%s", store->folder, id, shown_files[i]);
    add_file(out, shown_files[i], path);
    free(path);
  }
  buffer_add(out, "</section>\n");
  free(commands);
}

static void add_grid(Buffer *out, const Counts *totals) {
  buffer_add(out, "<h2>Rules by target</h2>\n<p>How often each rule or decision point was reached: <span "
                  "class=\"committed\">and committed</span>, <span class=\"reached\">never committed</span>.</p>\n"
                  "<div class=\"wide\"><table id=\"coverage\"><tr><th></th>");
  for (unsigned i = 0; i < target_count; i++)
    add_element(out, "th", targets[i].name);
  buffer_add(out, "<th></th></tr>\n");
  for (CoveragePoint point = 0; point < COVERAGE_POINT_COUNT; point++) {
    buffer_printf(out, "<tr><th>%s</th>", coverage_point_name(point));
    for (unsigned i = 0; i < target_count; i++) {
      uint64_t reached = totals->coverage[i].reached[point];
      const char *class = reached ? "reached" : "";
      if (totals->coverage[i].committed[point])
        class = "committed";
      buffer_printf(out, "<td class=\"n %s\">%llu</td>", class, (unsigned long long)reached);
    }
    add_element(out, "td", coverage_point_description(point));
    buffer_add(out, "</tr>\n");
  }
  buffer_add(out, "</table></div>\n");
}

static const double MIN_INTERVAL_SECONDS = 0.25; // a rate over a shorter time is noise

// A sample is the seconds, the inputs run, the cells of the grid reached, and the size of the corpus.
static double sample_value(const json_t *history, size_t at, size_t column) {
  double value = json_number_value(json_array_get(json_array_get(history, at), column));
  if (column != 1)
    return value;
  double earlier = at ? json_number_value(json_array_get(json_array_get(history, at - 1), 1)) : 0;
  return (value - earlier) /
         MAX(sample_value(history, at, 0) - (at ? sample_value(history, at - 1, 0) : 0), MIN_INTERVAL_SECONDS);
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
  if (json_object_size(findings))
    add_findings_table(out, findings);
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
  if (json_object_size(findings))
    buffer_printf(out, "<script>%s</script>\n", filter_script);
  buffer_add(out, "</body></html>\n");
  json_decref(findings);
  return true;
}
