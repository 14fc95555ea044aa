#include "engine/ir/attribute_table.h"

#include "engine/ir/operation.h"
#include "engine/ir/token.h"

#define ABI(name) {name, IS_ABI, NULL, 0}
#define RESTRICTION(name) {name, RESTRICTS, NULL, 0}
#define HINT(name) {name, IS_HINT, NULL, 0}

// clang-format off
const AttributeInfo attribute_table[] = {
    // Attributes of values
    {"align", MAKES_POISON | MODELLED, NULL, 0},
    {"nonnull", MAKES_POISON | MODELLED, NULL, 0},
    {"range", MAKES_POISON | MODELLED, NULL, 0},
    {"nofpclass", MAKES_POISON | MODELLED, NULL, 0},
    {"dereferenceable", OF_STATE | MODELLED, NULL, 0},
    {"noundef", OF_STATE | MODELLED, NULL, 0},
    {"dereferenceable_or_null", OF_STATE | IMPLIES_NOUNDEF, NULL, 0},
    {"writable", OF_STATE, NULL, 0},
    {"allocalign", OF_STATE, NULL, 0},
    {"allocptr", OF_STATE, NULL, 0},
    {"readnone", OF_ACCESSES, NULL, 0},
    {"readonly", OF_ACCESSES, "readnone", 0},
    {"writeonly", OF_ACCESSES, "readnone", 0},
    {"initializes", OF_ACCESSES | BY_STATE | CLOBBERS, NULL, 0},
    {"dead_on_return", OF_ACCESSES | BY_STATE | CLOBBERS, NULL, 0},
    {"dead_on_unwind", OF_ACCESSES, "dead_on_return", 0},
    {"noalias", OF_ACCESSES | PINS | GOVERNS_NEIGHBOURS, NULL, 0},
    {"captures", MAKES_UB | BY_CAPTURE, NULL, 0},
    {"nocapture", MAKES_UB | BY_CAPTURE, NULL, 0},
    {"returned", OF_STATE, NULL, 0},
    {"byval", IS_ABI | IN_MEMORY | COPIES, NULL, 0},
    {"inalloca", IS_ABI | IN_MEMORY | COPIES | CLOBBERS, NULL, 0},
    {"preallocated", IS_ABI | IN_MEMORY | COPIES | CLOBBERS, NULL, 0},
    {"byref", IS_ABI | IN_MEMORY, NULL, 0},
    {"sret", IS_ABI | IN_MEMORY, NULL, 0},
    {"swifterror", IS_ABI | GOVERNS_NEIGHBOURS, NULL, 0},
    ABI("zeroext"), ABI("signext"), ABI("noext"), ABI("inreg"), ABI("nest"), ABI("swiftself"),
    ABI("swiftasync"), ABI("elementtype"), ABI("immarg"), ABI("alignstack"),

    // Attributes of functions and calls
    {"nounwind", OF_EFFECTS, NULL, 0},
    {"mustprogress", OF_EFFECTS, "willreturn", 0},
    {"norecurse", OF_EFFECTS, NULL, 0},
    {"nosync", OF_EFFECTS, NULL, 0},
    {"nocallback", OF_EFFECTS, NULL, 0},
    {"willreturn", MAKES_UB | BY_EFFECTS, NULL, 0},
    {"nofree", MAKES_UB | BY_EFFECTS, NULL, 0},
    {"speculatable", MAKES_UB | BY_EFFECTS, NULL, 0},
    {"noreturn", OF_EFFECTS | PINS, NULL, 0},
    {"memory", OF_ACCESSES, NULL, 0},
    {"vscale_range", OF_ACCESSES, NULL, 0},
    {"allockind", OF_STATE, NULL, 0},
    {"allocsize", OF_STATE, NULL, 0},
    {"nodivergencesource", OF_STATE, NULL, 0},
    {"nocreateundeforpoison", OF_STATE, NULL, 0},
    {"\"alloc-family\"", OF_STATE, NULL, 0},
    {"\"alloc-variant-zeroed\"", OF_STATE, NULL, 0},
    {"convergent", RESTRICTS | PINS | CONTROL_DEPENDENT, NULL, 0},
    {"noduplicate", RESTRICTS | PINS | CONTROL_DEPENDENT, NULL, 0},
    {"returns_twice", RESTRICTS | PINS | CONTROL_DEPENDENT, NULL, 0},
    {"strictfp", RESTRICTS | PINS, NULL, 0},
    {"naked", RESTRICTS | GOVERNS_FUNCTION, NULL, 0},
    {"presplitcoroutine", RESTRICTS | GOVERNS_FUNCTION, NULL, 0},
    {"coro_only_destroy_when_complete", RESTRICTS | GOVERNS_FUNCTION, NULL, 0},
    RESTRICTION("null_pointer_is_valid"), RESTRICTION("builtin"), RESTRICTION("nobuiltin"), RESTRICTION("nomerge"),
    RESTRICTION("jumptable"), RESTRICTION("hybrid_patchable"), RESTRICTION("fn_ret_thunk_extern"),
    RESTRICTION("coro_elide_safe"), RESTRICTION("safestack"), RESTRICTION("shadowcallstack"),
    RESTRICTION("speculative_load_hardening"), RESTRICTION("disable_sanitizer_instrumentation"),
    RESTRICTION("sanitize_*"), RESTRICTION("nosanitize_*"),
    RESTRICTION("\"denormal-fp-math\""), RESTRICTION("\"denormal-fp-math-f32\""), RESTRICTION("\"unsafe-fp-math\""),
    RESTRICTION("\"no-infs-fp-math\""), RESTRICTION("\"no-nans-fp-math\""),
    RESTRICTION("\"no-signed-zeros-fp-math\""), RESTRICTION("\"approx-func-fp-math\""),
    RESTRICTION("\"less-precise-fpmad\""), RESTRICTION("\"no-trapping-math\""), RESTRICTION("\"no-builtins\""),
    RESTRICTION("\"no-builtin-*"), RESTRICTION("\"use-soft-float\""), RESTRICTION("\"loader-replaceable\""),
    RESTRICTION("\"interrupt\""), RESTRICTION("\"gc-leaf-function\""), RESTRICTION("\"aarch64_*"),
    RESTRICTION("\"amdgpu-*"), RESTRICTION("\"wasm-*"), RESTRICTION("\"dontcall-*"),
    RESTRICTION("\"no_caller_saved_registers\""), RESTRICTION("\"no_callee_saved_registers\""),
    HINT("alwaysinline"), HINT("cold"), HINT("hot"), HINT("inlinehint"), HINT("minsize"), HINT("nocf_check"),
    HINT("noimplicitfloat"), HINT("noinline"), HINT("nonlazybind"), HINT("noprofile"), HINT("noredzone"),
    HINT("optdebug"), HINT("optforfuzzing"), HINT("optnone"), HINT("optsize"), HINT("skipprofile"), HINT("ssp"),
    HINT("sspreq"), HINT("sspstrong"), HINT("uwtable"),
    HINT("\"target-cpu\""), HINT("\"target-features\""), HINT("\"target-abi\""), HINT("\"tune-cpu\""),
    HINT("\"frame-pointer\""), HINT("\"no-frame-pointer-elim\""), HINT("\"no-frame-pointer-elim-non-leaf\""),
    HINT("\"min-legal-vector-width\""), HINT("\"prefer-vector-width\""), HINT("\"stack-protector-buffer-size\""),
    HINT("\"stack-probe-size\""), HINT("\"probe-stack\""), HINT("\"no-stack-arg-probe\""), HINT("\"stackrealign\""),
    HINT("\"no-realign-stack\""), HINT("\"warn-stack-size\""), HINT("\"disable-tail-calls\""),
    HINT("\"no-jump-tables\""), HINT("\"no-inline-line-tables\""), HINT("\"profile-sample-accurate\""),
    HINT("\"use-sample-profile\""), HINT("\"sample-profile-suffix-elision-policy\""),
    HINT("\"correctly-rounded-divide-sqrt-fp-math\""), HINT("\"reciprocal-estimates\""),
    HINT("\"branch-target-enforcement\""), HINT("\"sign-return-address\""), HINT("\"sign-return-address-key\""),
    HINT("\"branch-protection-pauth-lr\""), HINT("\"guarded-control-stack\""), HINT("\"ptrauth-*"),
    HINT("\"patchable-function\""), HINT("\"patchable-function-entry\""), HINT("\"patchable-function-prefix\""),
    HINT("\"zero-call-used-regs\""), HINT("\"trap-func-name\""), HINT("\"function-inline-*"),
    HINT("\"call-inline-cost\""), HINT("\"call-threshold-bonus\""), HINT("\"inline-remark\""),
    HINT("\"vector-function-abi-variant\""), HINT("\"modular-format\""), HINT("\"uniform-work-group-size\""),

    // Metadata
    {"!align", MAKES_POISON | MODELLED, NULL, 0},
    {"!nonnull", MAKES_POISON | MODELLED, NULL, 0},
    {"!range", MAKES_POISON | MODELLED, NULL, 0},
    {"!dereferenceable", OF_STATE | MODELLED, NULL, 0},
    {"!noundef", OF_STATE | MODELLED, NULL, 0},
    {"!dereferenceable_or_null", OF_STATE | IMPLIES_NOUNDEF | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!invariant.load", OF_STATE | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!invariant.group", OF_STATE | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!callees", OF_STATE | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!callback", OF_STATE | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!nofree", OF_STATE | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!tbaa", OF_TAGS, NULL, 0},
    {"!tbaa.struct", OF_TAGS, NULL, 0},
    {"!alias.scope", OF_TAGS, NULL, 0},
    {"!noalias", OF_TAGS, NULL, 0},
    {"!llvm.access.group", OF_TAGS, NULL, 0},
    {"!llvm.mem.parallel_loop_access", OF_ACCESSES | GOVERNS_NEIGHBOURS | CONTROL_DEPENDENT, NULL, 0},
    {"!noalias.addrspace", OF_ACCESSES | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!mmra", OF_ACCESSES | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!captures", MAKES_UB | BY_CAPTURE | GOVERNS_NEIGHBOURS, NULL, 0},
    {"!fpmath", ALLOWS_CHOICE, NULL, 0},
    {"!dbg", IS_HINT | IS_DEBUG, NULL, 0},
    {"!DIAssignID", IS_HINT | IS_DEBUG, NULL, 0},
    {"!heapallocsite", IS_HINT | IS_DEBUG, NULL, 0},
    {"!llvm.loop", IS_HINT | IS_DEBUG, NULL, 0},
    RESTRICTION("!absolute_symbol"), RESTRICTION("!llvm.preserve.access.index"), RESTRICTION("!coro.outside.frame"),
    RESTRICTION("!type"), RESTRICTION("!kcfi_type"),
    HINT("!prof"), HINT("!unpredictable"), HINT("!annotation"), HINT("!nontemporal"), HINT("!srcloc"),
    HINT("!nosanitize"), HINT("!make.implicit"), HINT("!irr_loop"), HINT("!misexpect"), HINT("!pcsections"),
    HINT("!section_prefix"), HINT("!associated"), HINT("!vcall_visibility"), HINT("!func_sanitize"),
    HINT("!exclude"), HINT("!memprof"), HINT("!callsite"), HINT("!callee_type"),
    HINT("!alloc_token"), HINT("!implicit.ref"),

    // What !llvm.loop lists
    {"llvm.loop.mustprogress", MAKES_UB | BY_EFFECTS | MODELLED, NULL, FLAG_MUST_PROGRESS},
    {"llvm.loop.parallel_accesses", OF_ACCESSES | CONTROL_DEPENDENT, NULL, 0},
    HINT("llvm.loop.unroll*"), HINT("llvm.loop.vectorize.*"), HINT("llvm.loop.interleave.*"),
    HINT("llvm.loop.distribute.*"), HINT("llvm.loop.licm_versioning.*"), HINT("llvm.licm.disable"),
    HINT("llvm.loop.pipeline.*"), HINT("llvm.loop.unswitch.*"), HINT("llvm.loop.isvectorized*"),
    HINT("llvm.loop.peeled.count"), HINT("llvm.loop.disable_nonforced"), HINT("llvm.loop.estimated_trip_count"),
    HINT("llvm.loop.align"),

    // Flags and keywords of instructions
    {"nuw", MAKES_POISON | MODELLED, NULL, FLAG_NUW},
    {"nsw", MAKES_POISON | MODELLED, NULL, FLAG_NSW},
    {"exact", MAKES_POISON | MODELLED, NULL, FLAG_EXACT},
    {"disjoint", MAKES_POISON | MODELLED, NULL, FLAG_DISJOINT},
    {"nneg", MAKES_POISON | MODELLED, NULL, FLAG_NNEG},
    {"samesign", MAKES_POISON | MODELLED, NULL, FLAG_SAMESIGN},
    {"inbounds", MAKES_POISON | MODELLED, NULL, FLAG_INBOUNDS},
    {"nusw", MAKES_POISON | MODELLED, "inbounds", FLAG_NUSW},
    {"volatile", RESTRICTS | PINS | MODELLED, NULL, FLAG_VOLATILE},
    {"atomic", RESTRICTS | PINS | MODELLED, NULL, FLAG_ATOMIC},
    {"nnan", MAKES_POISON | MODELLED, "fast", FLAG_NNAN},
    {"ninf", MAKES_POISON | MODELLED, "fast", FLAG_NINF},
    {"nsz", ALLOWS_CHOICE, "fast", 0},
    {"arcp", ALLOWS_CHOICE, "fast", 0},
    {"contract", ALLOWS_CHOICE, "fast", 0},
    {"afn", ALLOWS_CHOICE, "fast", 0},
    {"reassoc", ALLOWS_CHOICE, "fast", 0},
    {"fast", MAKES_POISON | ALLOWS_CHOICE, NULL, 0},
    {"tail", OF_EFFECTS, NULL, 0},
    {"musttail", RESTRICTS | PINS, NULL, 0},
    RESTRICTION("notail"),

    // Keywords of a function's header. Whose body a call reaches is compared apart from these.
    {"unnamed_addr", MAKES_UB | BY_CAPTURE, NULL, 0},
    {"local_unnamed_addr", MAKES_UB | BY_CAPTURE, "unnamed_addr", 0},
    {"prologue", RESTRICTS | GOVERNS_FUNCTION, NULL, 0},
    RESTRICTION("extern_weak"), RESTRICTION("addrspace"), RESTRICTION("prefix"), RESTRICTION("gc"),
    RESTRICTION("personality"),
    HINT("private"), HINT("internal"), HINT("available_externally"), HINT("linkonce"), HINT("linkonce_odr"),
    HINT("weak"), HINT("weak_odr"), HINT("dso_local"), HINT("hidden"), HINT("protected"), HINT("dllimport"),
    HINT("dllexport"), HINT("section"), HINT("partition"), HINT("comdat"),
};
// clang-format on

const size_t attribute_count = COUNT_OF(attribute_table);

bool attribute_is(const char *word, const char *name) {
  size_t same = 0;
  while (name[same] && name[same] != '*' && name[same] == word[same])
    same++;
  return name[same] == '*' || (!name[same] && token_end(word) == word + same);
}

// The rows whose names begin alike, in the table's order. Each entry is one more than a row.
enum { ROW_KEYS = 1024 };
static uint16_t first_rows[ROW_KEYS], next_rows[COUNT_OF(attribute_table)];

// Every name has two characters before any star, but for a quote and a star.
static unsigned row_key(const char *word) {
  return ((unsigned char)*word * 37U + (*word && *word != '"' ? (unsigned char)word[1] : 0)) % ROW_KEYS;
}

__attribute__((constructor)) static void index_rows(void) {
  for (uint16_t row = COUNT_OF(attribute_table); row--;) {
    const char *name = attribute_table[row].name;
    REQUIRE(*name == '"' || (name[1] && name[1] != '*'));
    next_rows[row] = first_rows[row_key(name)];
    first_rows[row_key(name)] = row + 1;
  }
}

const AttributeInfo *attribute_info(const char *word) {
  static const AttributeInfo unclassified = {"", UNCLASSIFIED | PINS | GOVERNS_FUNCTION, NULL, 0};
  for (uint16_t row = first_rows[row_key(word)]; row; row = next_rows[row - 1])
    if (attribute_is(word, attribute_table[row - 1].name))
      return &attribute_table[row - 1];
  return &unclassified;
}

unsigned words_traits(const char *list) {
  unsigned traits = 0;
  for (const char *word; words_next(&list, &word);)
    traits |= attribute_traits(word);
  return traits;
}

const char *words_find(const char *list, const char *name) {
  for (const char *word; words_next(&list, &word);)
    if (attribute_is(word, name))
      return word;
  return NULL;
}

bool words_imply_word(const char *list, const char *word, size_t length) {
  if (words_contain(list, word, length))
    return true;
  const char *stronger = attribute_info(word)->implied_by;
  return stronger && words_find(list, stronger);
}

bool words_imply(const char *strong, const char *weak) {
  const char *word;
  for (size_t length; (length = words_next(&weak, &word));)
    if (!words_imply_word(strong, word, length))
      return false;
  return true;
}
