// The one table of attributes, metadata, flags and keywords. It is an allow-list: a word with no row is UNCLASSIFIED,
// and must be the same on both sides together with all that it could govern.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  // What it is. A row has one of these, or both of the first two.
  MAKES_POISON = 1 << 0,  // a value that breaks it is poison; the target may drop it
  MAKES_UB = 1 << 1,      // breaking it is undefined behaviour; the target may drop it
  ALLOWS_CHOICE = 1 << 2, // more than one result is right; the target may drop it
  IS_ABI = 1 << 3,        // must be the same on both sides
  RESTRICTS = 1 << 4,     // limits the optimizer, or sets the environment; must be the same on both sides
  IS_HINT = 1 << 5,       // may come and go
  UNCLASSIFIED = 1 << 6,

  // What can break one that makes undefined behaviour.
  BY_EFFECTS = 1 << 7,  // only what a caller observes, which refinement preserves
  BY_ACCESSES = 1 << 8, // which accesses are made, and through which pointers
  BY_CAPTURE = 1 << 9,  // where a pointer or its address gets to
  BY_STATE = 1 << 10,   // the state in which it is reached, so even an unused instruction may be undefined

  MODELLED = 1 << 11,           // the encoding and the interpreter give it its meaning
  PINS = 1 << 12,               // its instruction may not come, go or move
  CONTROL_DEPENDENT = 1 << 13,  // nor may the control flow round it change
  GOVERNS_NEIGHBOURS = 1 << 14, // on a call, it also speaks of the accesses round the call
  GOVERNS_FUNCTION = 1 << 15,   // it changes what instructions mean, so only an identical body is proved
  KEPT_BY_STUBS = 1 << 16,      // no run that ends breaks it: a stub does not unwind, recurse or synchronize
  IN_MEMORY = 1 << 17,          // the pointer stands for a value that is passed in memory
  COPIES = 1 << 18,             // of which the callee gets its own
  IS_DEBUG = 1 << 19,           // is or holds debug information
  TAGS_ACCESS = 1 << 20,        // only forbids accesses with certain other tags to meet this one
  CLOBBERS = 1 << 21,           // the attribute itself writes to what the argument points to
  IMPLIES_NOUNDEF = 1 << 22,

  MUST_MATCH = IS_ABI | RESTRICTS | UNCLASSIFIED,
  OF_EFFECTS = MAKES_UB | BY_EFFECTS | KEPT_BY_STUBS,
  OF_ACCESSES = MAKES_UB | BY_ACCESSES,
  OF_STATE = MAKES_UB | BY_STATE,
  OF_TAGS = OF_ACCESSES | GOVERNS_NEIGHBOURS | TAGS_ACCESS,
} AttributeTrait;

typedef struct {
  const char *name; // as LLVM prints it, without its arguments; one that ends in * is a prefix
  unsigned traits;
  const char *implied_by; // another word that says at least as much, or NULL
  unsigned flag;          // the Flag that stands for it, if any
} AttributeInfo;

extern const AttributeInfo attribute_table[];
extern const size_t attribute_count;

const AttributeInfo *attribute_info(const char *word); // never NULL; the word may go on
static inline unsigned attribute_traits(const char *word) { return attribute_info(word)->traits; }
bool attribute_is(const char *word, const char *name);

// Of lists that are separated by tabs.
unsigned words_traits(const char *list);
const char *words_find(const char *list, const char *name); // the word with this name, or NULL
bool words_imply_word(const char *list, const char *word, size_t length);
bool words_imply(const char *strong, const char *weak);
