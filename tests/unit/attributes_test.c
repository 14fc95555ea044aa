// The attribute table against the linked LLVM's own lists.
#include "engine/ir/operation.h"

#include "tests/unit/unit.h"

#include <llvm-c/Core.h>

static const char *name_of(LLVMContextRef context, unsigned kind, char **printed) {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
  LLVMValueRef f = LLVMAddFunction(module, "f", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
  LLVMAddAttributeAtIndex(f, LLVMAttributeReturnIndex, LLVMCreateEnumAttribute(context, kind, 0));
  *printed = LLVMPrintValueToString(f);
  LLVMDisposeModule(module);
  return strstr(*printed, "declare ") + strlen("declare ");
}

static void every_attribute_has_a_row(void **state) {
  (void)state;
  LLVMContextRef context = LLVMContextCreate();
  bool *has_row = NEW(bool, LLVMGetLastEnumAttributeKind() + 1);
  for (size_t i = 0; i < attribute_count; i++)
    has_row[LLVMGetEnumAttributeKindForName(attribute_table[i].name, strlen(attribute_table[i].name))] = true;
  // The last kind is LLVM's end marker. Those that only a prefix covers take no argument, so LLVM can print them.
  for (unsigned kind = 1; kind < LLVMGetLastEnumAttributeKind(); kind++) {
    char *printed = NULL;
    if (!has_row[kind] && (attribute_traits(name_of(context, kind, &printed)) & UNCLASSIFIED))
      fail_msg("no row for %s", printed);
    LLVMDisposeMessage(printed);
  }
  free(has_row);
  LLVMContextDispose(context);
}

// The kinds that LLVM knows are numbered from 0, and a new name gets the next number.
static void every_metadata_kind_has_a_row(void **state) {
  (void)state;
  LLVMContextRef context = LLVMContextCreate();
  unsigned known = LLVMGetMDKindIDInContext(context, "new", strlen("new"));
  bool *has_row = NEW(bool, known + attribute_count + 1);
  for (size_t i = 0; i < attribute_count; i++)
    if (*attribute_table[i].name == '!')
      has_row[LLVMGetMDKindIDInContext(context, attribute_table[i].name + 1,
                                       (unsigned)strlen(attribute_table[i].name + 1))] = true;
  assert_true(known > 0);
  for (unsigned kind = 0; kind < known; kind++)
    if (!has_row[kind])
      fail_msg("no row for the metadata kind numbered %u in FixedMetadataKinds.def", kind);
  free(has_row);
  LLVMContextDispose(context);
}

static void every_row_says_what_it_is(void **state) {
  (void)state;
  for (const AttributeInfo *info = attribute_table; info < attribute_table + attribute_count; info++) {
    unsigned droppable = info->traits & (MAKES_POISON | MAKES_UB | ALLOWS_CHOICE);
    assert_int_equal(
        !!droppable + !!(info->traits & IS_ABI) + !!(info->traits & RESTRICTS) + !!(info->traits & IS_HINT), 1);
    assert_int_equal(!!(info->traits & MAKES_UB),
                     !!(info->traits & (BY_EFFECTS | BY_ACCESSES | BY_CAPTURE | BY_STATE)));
    if (attribute_info(info->name) != info)
      fail_msg("an earlier row hides %s", info->name);
    assert_true(!info->implied_by || !(attribute_traits(info->implied_by) & UNCLASSIFIED));
  }
  assert_true(attribute_traits("nounwindy") & UNCLASSIFIED);
  assert_true(words_imply("readnone", "readonly\twriteonly"));
  assert_false(words_imply("readonly", "readnone"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_attribute_has_a_row),
                                     cmocka_unit_test(every_metadata_kind_has_a_row),
                                     cmocka_unit_test(every_row_says_what_it_is)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
