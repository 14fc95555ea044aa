// The C API has no callback between passes, and LLVM's own dumps cost the whole module after every pass. But the pass
// managers can write a line between passes. Standard error becomes a pipe that raises SIGIO, which Linux delivers to
// the writer before its write returns. The handler is therefore an ordinary callback: it interrupts nothing but that
// write.
#include "engine/llvm/observer.h"

#include "engine/llvm/fingerprint.h"
#include "engine/llvm/pass_log.h"
#include "engine/llvm/patch.h"
#include "engine/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static struct {
  LLVMModuleRef module;
  int log, out;
  Buffer unread;
  PassEvent event;
  bool is_pending;     // the event's pass has yet to be dumped
  bool owns_up;        // LLVM has said that it changed something
  Map headers, bodies; // from a global or a function to its fingerprint, as it was last dumped
} observer;

static void note_header(LLVMValueRef global) {
  map_put(&observer.headers, key_pointer(global), header_fingerprint(global));
}

static void send_dump(const char *text) {
  char *banner = format_string(DUMP_BANNER "%s ***\n", observer.event.pass ? observer.event.pass : "reading");
  descriptor_write(observer.out, banner, strlen(banner));
  descriptor_write(observer.out, text, strlen(text));
  free(banner);
}

static void dump_module(void) {
  char *text = LLVMPrintModuleToString(observer.module);
  send_dump(text);
  LLVMDisposeMessage(text);
  map_clear(&observer.headers);
  map_clear(&observer.bodies);
  for (LLVMValueRef v = LLVMGetFirstGlobal(observer.module); v; v = LLVMGetNextGlobal(v))
    note_header(v);
  for (LLVMValueRef v = LLVMGetFirstFunction(observer.module); v; v = LLVMGetNextFunction(v))
    note_header(v);
}

static bool operands_are_dumped(LLVMValueRef user, Map *seen) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (!operand || !LLVMIsAConstant(operand) || LLVMIsAConstantInt(operand) || !map_add(seen, key_pointer(operand)))
      continue;
    bool has_header = LLVMIsAFunction(operand) || LLVMIsAGlobalVariable(operand);
    if (has_header ? map_get(&observer.headers, key_pointer(operand)) != header_fingerprint(operand)
                   : !operands_are_dumped(operand, seen))
      return false;
  }
  return true;
}

// Whether the dumps so far have the globals that the function names, as they are now.
static bool surroundings_are_dumped(LLVMValueRef function) {
  Map seen = {0};
  bool are_dumped = true;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef v = LLVMGetFirstInstruction(block); v && are_dumped; v = LLVMGetNextInstruction(v))
      are_dumped = operands_are_dumped(v, &seen);
  map_free(&seen);
  return are_dumped;
}

// What is known by a number or by its function is misnamed outside its own module.
static bool stands_alone(const char *patch) {
  return !strstr(patch, "<badref>") && !strstr(patch, "blockaddress(") && !strstr(patch, "\n%0 = type ");
}

// Returns false if only a dump of the whole module will do.
static bool dump_function(const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(observer.module, name);
  if (!function || LLVMIsDeclaration(function) || !map_get(&observer.headers, key_pointer(function)))
    return false;
  uint32_t fingerprint = body_fingerprint(function);
  if (!observer.owns_up && map_get(&observer.bodies, key_pointer(function)) == fingerprint)
    return true;
  map_put(&observer.bodies, key_pointer(function), fingerprint);
  note_header(function);
  char *patch = patch_print(function);
  bool suffices = surroundings_are_dumped(function) && stands_alone(patch);
  if (suffices)
    send_dump(patch);
  LLVMDisposeMessage(patch);
  return suffices;
}

static bool dump_unit(void) {
  bool is_dumped = observer.event.unit != UNIT_MODULE;
  for (const char *at = observer.event.functions; is_dumped && at;) {
    const char *end = observer.event.unit == UNIT_SCC ? strstr(at, ", ") : NULL;
    char *name = end ? format_string("%.*s", (int)(end - at), at) : copy_string(at);
    is_dumped = dump_function(name);
    at = end ? end + strlen(", ") : NULL;
    free(name);
  }
  return is_dumped;
}

void observer_flush(void) {
  if (observer.is_pending && !dump_unit())
    dump_module();
  observer.is_pending = observer.owns_up = false;
}

// The new pass manager logs only that a pass begins, which is when the one before has ended.
static void take_line(const char *line, size_t length) {
  if (starts_with(line, "Running pass: "))
    observer_flush();
  observer.owns_up |= starts_with(line, "Invalidating analysis: ");
  if (!is_pass_manager_chatter(line))
    descriptor_write(observer.out, line, length);
  if (!pass_event_read(&observer.event, line))
    return;
  observer.is_pending = !observer.event.is_legacy || observer.event.has_modified;
  observer.owns_up = observer.event.has_modified;
  if (observer.event.has_modified)
    observer_flush();
}

// NOLINTBEGIN(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): see the top of the file
static void take_log(int signal_number) {
  (void)signal_number;
  int interrupted_errno = errno;
  char block[1 << 12];
  for (ssize_t got; (got = read(observer.log, block, sizeof block)) > 0;)
    buffer_append(&observer.unread, block, (size_t)got);
  const char *line = buffer_string(&observer.unread);
  for (const char *end; (end = strchr(line, '\n')); line = end + 1)
    take_line(line, (size_t)(end + 1 - line));
  char *rest = copy_string(line);
  buffer_truncate(&observer.unread, 0);
  buffer_add(&observer.unread, rest);
  free(rest);
  errno = interrupted_errno;
}
// NOLINTEND(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c)

// So that a patch can name them.
static void name_variables(LLVMModuleRef module) {
  for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
    if (!*LLVMGetValueName2(v, &(size_t){0}))
      LLVMSetValueName2(v, "unnamed", strlen("unnamed"));
}

void observer_start(LLVMModuleRef module) {
  int ends[2];
  observer.module = module;
  observer.out = dup(STDERR_FILENO);
  REQUIRE(observer.out >= 0 && pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  observer.log = ends[0];
  REQUIRE(sigaction(SIGIO, &(struct sigaction){.sa_handler = take_log}, NULL) == 0);
  REQUIRE(fcntl(observer.log, F_SETOWN, getpid()) == 0 && fcntl(observer.log, F_SETFL, O_ASYNC | O_NONBLOCK) == 0);
  name_variables(module);
  dump_module();
}
