// libwiden: read LLVM IR, promote it with every transaction checked, and check pairs.
//
// Everything belongs to a context. Any thread may use one, but only one at a time; two contexts may be used at once.
// Bad input gives NULL or false and a message; nothing here exits. Reading forks a child for the length of the call,
// because LLVM's reader can crash. A NULL module or function gives NULL and keeps the message, so one test at the end
// of a chain is enough. A context or a result may be NULL only where it is freed.
#ifndef WIDEN_WIDEN_H
#define WIDEN_WIDEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct WidenContext WidenContext;
typedef struct WidenModule WidenModule;
typedef struct WidenFunction WidenFunction; // belongs to its module
typedef struct WidenResult WidenResult;

typedef enum {
  WIDEN_PROVED,
  WIDEN_BOUNDED,
  WIDEN_UNSUPPORTED,
  WIDEN_UNKNOWN,
  WIDEN_REFUTED,
  WIDEN_FAILED
} WidenVerdict;

const char *widen_version(void);
const char *widen_verdict_name(WidenVerdict verdict);

WidenContext *widen_context_new(void);
void widen_context_free(WidenContext *context); // after its modules
// Why the last call that failed did so. Valid until the next call.
const char *widen_error(const WidenContext *context);
// The options of the command line, by name: "target", "passes", "stress", "budget", "unroll", "paranoid", "equivalent",
// "quick", "confirm" and "cache". A switch takes "0" or "1".
bool widen_set_option(WidenContext *context, const char *name, const char *value);

// Text or bitcode.
WidenModule *widen_read(WidenContext *context, const void *data, size_t size);
WidenModule *widen_read_file(WidenContext *context, const char *path);
void widen_module_free(WidenModule *module);
size_t widen_function_count(const WidenModule *module); // of those that are defined
WidenFunction *widen_function_at(const WidenModule *module, size_t index);
WidenFunction *widen_function_named(const WidenModule *module,
                                    const char *name); // without the @; NULL if there is none
const char *widen_function_name(const WidenFunction *function);
// The module as LLVM IR, with its promoted functions. Free it with free().
char *widen_module_print(const WidenModule *module);

typedef enum { WIDEN_EVENT_ACTION, WIDEN_EVENT_POINT, WIDEN_EVENT_ROLLBACK, WIDEN_EVENT_COMMIT } WidenEventKind;

// Later releases may add fields at the end.
typedef struct {
  WidenEventKind kind;
  WidenVerdict verdict; // of a commit or a rollback
  const char *text;     // one line, as `widen check --trace` prints it; valid during the call
} WidenEvent;

typedef void (*WidenObserver)(void *state, const WidenEvent *event);

// Runs the engine. The function changes only if every transaction is proved. The observer may be NULL.
WidenResult *widen_promote(WidenFunction *function, WidenObserver observer, void *state);
// Whether `target` refines `source`. They must be of one context.
WidenResult *widen_check_pair(const WidenFunction *source, const WidenFunction *target);

// A result stands alone, and may outlive its context. Its strings live as long as it does.
WidenVerdict widen_result_verdict(const WidenResult *result);
const char *
widen_result_reason(const WidenResult *result);           // "value", "poison" and so on; NULL unless refuted or failed
const char *widen_result_text(const WidenResult *result); // the whole explanation, for people
uint64_t widen_result_commits(const WidenResult *result);
uint64_t widen_result_rollbacks(const WidenResult *result);
uint64_t widen_result_z3_confirmed(const WidenResult *result); // of the commits; for a pair, 1 or 0
void widen_result_free(WidenResult *result);

// The counterexample: its inputs, arguments first, and what each side does. Without one, 0 and NULL.
size_t widen_counterexample_size(const WidenResult *result);
const char *widen_counterexample_name(const WidenResult *result, size_t index);
const char *widen_counterexample_value(const WidenResult *result, size_t index);
const char *widen_counterexample_source(const WidenResult *result);
const char *widen_counterexample_target(const WidenResult *result);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
