// A plugin registers its passes with a PassBuilder, and the C API never shows the one that it makes. But that one's
// constructor hands itself to the target machine, in the first virtual call that LLVMRunPasses makes on the machine.
// So for that one call the machine gets a table of our own functions, which pass the builder on.
#include "engine/llvm/plugin.h"

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>

typedef struct {
  uint32_t api_version;
  const char *name, *version;
  void (*register_passes)(void *builder);
  void *before_code_generation; // from version 2 on
} PluginInfo;

typedef void (*Method)(void *machine, void *builder);

enum { PLUGIN_API_VERSION = LLVM_VERSION_MAJOR >= 22 ? 2 : 1 };

static VEC(PluginInfo) plugins;
static const Method *own_table;

bool plugin_load(const char *path, Error *error) {
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (!library)
    return fail(error, "cannot load the plugin: %s", dlerror());
  PluginInfo (*describe)(void);
  void *symbol = dlsym(library, "llvmGetPassPluginInfo");
  if (!symbol)
    return fail(error, "%s is no pass plugin: it has no llvmGetPassPluginInfo", path);
  memcpy((void *)&describe, (const void *)&symbol, sizeof symbol);
  PluginInfo info = describe();
  if (info.api_version != PLUGIN_API_VERSION)
    return fail(error, "%s was not built for LLVM %d", path, LLVM_VERSION_MAJOR);
  if (info.register_passes)
    vec_push(&plugins, info);
  return true;
}

bool plugins_are_loaded(void) { return plugins.count; }

static void pass_on(void *machine, void *builder, unsigned slot) {
  *(const Method **)machine = own_table;
  own_table[slot](machine, builder);
  VEC_EACH (plugin, &plugins)
    plugin->register_passes(builder);
}

#define EIGHT_SLOTS(X, row) X(row, 0) X(row, 1) X(row, 2) X(row, 3) X(row, 4) X(row, 5) X(row, 6) X(row, 7)
#define SLOTS(X)                                                                                                       \
  EIGHT_SLOTS(X, 0) EIGHT_SLOTS(X, 1) EIGHT_SLOTS(X, 2) EIGHT_SLOTS(X, 3) EIGHT_SLOTS(X, 4) EIGHT_SLOTS(X, 5)
#define DEFINE_SLOT(row, column)                                                                                       \
  static void slot_##row##column(void *machine, void *builder) { pass_on(machine, builder, 8 * (row) + (column)); }
#define NAME_SLOT(row, column) slot_##row##column,
SLOTS(DEFINE_SLOT)

void plugins_attach(LLVMTargetMachineRef machine) {
  static const Method table[] = {SLOTS(NAME_SLOT)};
  own_table = *(const Method **)machine;
  *(const Method **)machine = table;
}
