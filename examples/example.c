// Promotes a function while watching its transactions, then refutes a wrong rewrite.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <widen/widen.h>

static const char ir[] = "define i64 @f(ptr %p) {\n"
                         "  %x = load i32, ptr %p\n"
                         "  %y = add nsw i32 %x, 1\n"
                         "  %z = sext i32 %y to i64\n"
                         "  ret i64 %z\n"
                         "}\n"
                         "define i16 @src(i8 %x) {\n"
                         "  %y = add i8 %x, 1\n"
                         "  %z = sext i8 %y to i16\n"
                         "  ret i16 %z\n"
                         "}\n"
                         "define i16 @tgt(i8 %x) {\n"
                         "  %y = sext i8 %x to i16\n"
                         "  %z = add i16 %y, 1\n"
                         "  ret i16 %z\n"
                         "}\n";

static void show_commits(void *state, const WidenEvent *event) {
  if (event->kind == WIDEN_EVENT_COMMIT)
    fprintf(state, "%s\n", event->text);
}

int main(void) {
  WidenContext *context = widen_context_new();
  if (!widen_read(context, "define", strlen("define")))
    printf("bad input: %s\n", widen_error(context));
  WidenModule *module = widen_read(context, ir, strlen(ir));
  if (!module) {
    fprintf(stderr, "%s\n", widen_error(context));
    return 1;
  }

  if (!widen_check_pair(widen_function_named(module, "src"), widen_function_named(module, "typo")))
    printf("no pair: %s\n", widen_error(context));

  WidenResult *promotion = widen_promote(widen_function_named(module, "f"), show_commits, stdout);
  char *text = widen_module_print(module);
  printf("@f: %s\n%s", widen_verdict_name(widen_result_verdict(promotion)), text);

  WidenResult *pair = widen_check_pair(widen_function_named(module, "src"), widen_function_named(module, "tgt"));
  printf("@src: %s (%s)\n", widen_verdict_name(widen_result_verdict(pair)), widen_result_reason(pair));
  for (size_t i = 0; i < widen_counterexample_size(pair); i++)
    printf("%s = %s\n", widen_counterexample_name(pair, i), widen_counterexample_value(pair, i));

  free(text);
  widen_result_free(pair);
  widen_result_free(promotion);
  widen_module_free(module);
  widen_context_free(context);
  return 0;
}
