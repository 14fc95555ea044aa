#include "fuzz/sketch/catalogue.h"

#include "engine/ir/attribute_table.h"

// clang-format off
// Each way of going on at either %1 or %2.
#define FORK "`br i1 ?, label %1, label %2|br i1 ?, label %1, label %2|switch i32 ?, label %1 [ i32 0, label %2 ]|" \
             "indirectbr ptr ?, [label %1, label %2]|callbr void asm \"\", \"!i\"() to label %1 [label %2]`\n"

const SketchRecipe recipes[] = {
    // Integers
    {400, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `add|sub` T ?, ?"},
    {620, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `and|or|xor` T ?, ?"},
    {440, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `shl|shl|shl|lshr|lshr|ashr|ashr` T ?, ?"},
    {130, "i", ANY_LANES, WITH_NOTHING, 0, "%r = mul T ?, ?"},
    {170, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `udiv|sdiv|urem|srem` T ?, ?"},
    {340, "ifp", ANY_LANES, WITH_NOTHING, 0, "%r = select B ?, T ?, T ?"},
    {70, "b", ANY_LANES, WITH_NOTHING, 0, "%r = select T ?, T ?, T ?"},
    {10, "ifpa", MANY_LANES, WITH_NOTHING, 0, "%r = select i1 ?, T ?, T ?"},
    {120, "i", ANY_LANES, WITH_NARROWER, 0, "%r = `zext|sext` U ? to T"},
    {50, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `zext|sext` B ? to T"},
    {90, "i", ANY_LANES, WITH_WIDER, 0, "%r = trunc U ? to T"},
    {25, "ibfpa", ANY_LANES, WITH_NOTHING, 0, "%r = freeze T ?"},
    {130, "i", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`smin|smax|umin|umax`.$T(T ?, T ?)"},
    {150, "i", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`abs|ctlz|cttz`.$T(T ?, i1 `true|false`)"},
    {50, "i", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`ctpop|ctpop|bitreverse`.$T(T ?)"},
    {45, "i", ANY_LANES, WITH_BYTE_PAIRS, 0, "%r = call T @llvm.bswap.$T(T ?)"},
    {35, "i", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`fshl|fshr`.$T(T ?, T ?, T ?)"},
    {70, "i", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`uadd|sadd|usub|ssub`.sat.$T(T ?, T ?)"},
    {10, "i", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`ushl|sshl`.sat.$T(T ?, T ?)"},
    {20, "i", ANY_LANES, WITH_INTEGER, 19, "%r = call T @llvm.`ucmp|scmp`.$T.$U(U ?, U ?)"},
    {20, "i", ANY_LANES, WITH_NOTHING, 0, "%1 = call { T, B } @llvm.`u|s``add|sub|mul`.with.overflow.$T(T ?, T ?)\n"
                                          "%r = extractvalue { T, B } %1, 0"},
    {3, "ib", ONE_LANE, WITH_NOTHING, 0, "%r = call T @llvm.expect.$T(T ?, T #)"},
    // The idioms that LLVM's matchers have names for
    {160, "ib", ANY_LANES, WITH_NOTHING, 0, "%r = xor T ?, -1"},
    {70, "i", ANY_LANES, WITH_NOTHING, 0, "%r = sub T 0, ?"},
    {50, "i", ANY_LANES, WITH_NOTHING, 0, "%r = add T ?, `-1|1`"},
    {30, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `shl T 1|shl T 1|shl T -1|lshr T -1`, ?"},
    {30, "i", ANY_LANES, WITH_NOTHING, 0, "%r = `ashr|lshr` T ?, W"},
    {20, "i", ANY_LANES, WITH_NARROWER, 0, "%1 = trunc T ? to U\n%r = `zext|sext` U %1 to T"},
    {12, "i", ANY_LANES, WITH_HALF, 0, "%1 = zext U ? to T\n%2 = zext U ? to T\n%3 = shl T %2, H\n%r = or T %1, %3"},
    {30, "i", ANY_LANES, WITH_NOTHING, 0, "%1 = icmp P T ?, ?\n%r = select B %1, T ^, T ^"},
    {170, "i", ANY_LANES, WITH_NOTHING, 0, // a special case is set apart
     "%1 = icmp `eq T ?, 0|eq T ?, 0|ne T ?, 0|slt T ?, 0|sgt T ?, -1|eq T ?, #|P T ?, #|P T ?, ?`\n"
     "%r = select B %1, `T #, T &|T &, T #|T 0, T &|T ^, T &|T &, T ^|T &, T &`"},
    {20, "i", ANY_LANES, WITH_NOTHING, 0, // both results of one operation are used
     "%1 = call { T, B } @llvm.`u|s``add|sub|mul`.with.overflow.$T(T ?, T ?)\n%2 = extractvalue { T, B } %1, 0\n"
     "%3 = extractvalue { T, B } %1, 1\n%r = select B %3, `T #, T %2|T #, T %2|T ?, T %2|T %2, T #`"},
    {20, "i", ANY_LANES, WITH_NOTHING, 0, "%1 = shl T ?, #\n%2 = `lshr|lshr|ashr` T `^|^|?`, #\n%r = `or|or|add|xor` T %1, %2"},
    {150, "b", ANY_LANES, WITH_INTEGER, 0, "%1 = and U ?, `K|K|#`\n%r = icmp `eq|eq|ne` U %1, 0"},
    {50, "b", ANY_LANES, WITH_INTEGER, 0, "%1 = add U ?, #\n%r = icmp `ult|ult|ugt` U %1, #"},
    {380, "b", ANY_LANES, WITH_INTEGER, 0, "%r = icmp `eq|eq|ne` U ?, 0"},
    {260, "b", ANY_LANES, WITH_INTEGER, 0, "%r = icmp `slt U ?, 0|sgt U ?, -1`"},
    {220, "b", ANY_LANES, WITH_NOTHING, 0, "%r = select T ?, `T ?, T 0|T 1, T ?`"},
    // Conditions
    {500, "b", ANY_LANES, WITH_INTEGER, 0, "%r = icmp P U ?, ?"},
    {600, "b", ANY_LANES, WITH_INTEGER, 0, "%r = icmp `ult|ugt|slt|sgt` U ?, ?"},
    {400, "b", ANY_LANES, WITH_INTEGER, 0, "%r = icmp `eq|ne` U ?, ?"},
    {330, "b", ANY_LANES, WITH_NOTHING, 0, "%r = `and|or|and|or|xor` T ?, ?"},
    {10, "b", ANY_LANES, WITH_NOTHING, 0, "%r = `add|sub|mul|shl|udiv|icmp P` T ?, ?"},
    {40, "b", ANY_LANES, WITH_INTEGER, 0, "%r = trunc U ? to T"},
    {60, "b", ANY_LANES, WITH_INTEGER, 0, "%1 = call { U, T } @llvm.`u|s``add|sub|mul`.with.overflow.$U(U ?, U ?)\n"
                                          "%r = extractvalue { U, T } %1, 1"},
    {15, "b", ANY_LANES, WITH_INTEGER, 0,
     "%1 = call { U, T } @llvm.`u|s``add|sub|mul`.with.overflow.$U(U ?, U ?)\n%2 = extractvalue { U, T } %1, 0\n"
     "%3 = extractvalue { U, T } %1, 1\n%4 = icmp P U %2, `0|#|^`\n%r = `and|or|xor` T %3, %4"},
    // Floating point, which is where the arithmetic recipes end
    {900, "f", ANY_LANES, WITH_NOTHING, 0, "%r = `fadd|fsub|fmul|fdiv|fadd|fsub|fmul|fdiv|frem` T ?, ?"},
    {250, "f", ANY_LANES, WITH_NOTHING, 0, "%r = fneg T ?"},
    {120, "f", ANY_LANES, WITH_NOTHING, 0, "%1 = fcmp Q T ?, ?\n%r = select B %1, T ^, T ^"},
    {200, "f", ANY_LANES, WITH_NOTHING, 0,
     "%1 = fcmp Q T ?, `zeroinitializer|#`\n%r = select B %1, `T #, T &|T &, T #|T #, T ^|T ^, T &|T &, T ^`"},
    {150, "f", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.fabs.$T(T ?)"},
    {120, "f", ANY_LANES, WITH_NOTHING, 0,
     "%r = call T @llvm.`sqrt|canonicalize|floor|ceil|trunc|round|roundeven|rint|nearbyint`.$T(T ?)"},
    {200, "f", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`copysign|minimum|maximum|minnum|maxnum`.$T(T ?, T ?)"},
    {20, "f", ANY_LANES, WITH_NOTHING, 20, "%r = call T @llvm.`minimumnum|maximumnum`.$T(T ?, T ?)"},
    {50, "f", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`fma|fmuladd`.$T(T ?, T ?, T ?)"},
    {15, "f", ANY_LANES, WITH_NOTHING, 0, "%r = call T @llvm.`exp|exp2|log|log2|sin|cos`.$T(T ?)"},
    {80, "f", ANY_LANES, WITH_NARROWER, 0, "%r = fpext U ? to T"},
    {80, "f", ANY_LANES, WITH_WIDER, 0, "%r = fptrunc U ? to T"},
    {150, "f", ANY_LANES, WITH_INTEGER, 0, "%r = `uitofp|sitofp` U ? to T"},
    {14, "i", ANY_LANES, WITH_FLOAT, 0, "%r = `fptoui|fptosi` U ? to T"},
    {2, "i", ANY_LANES, WITH_FLOAT, 0, "%r = call T @llvm.`fptoui|fptosi`.sat.$T.$U(U ?)"},
    {40, "b", ANY_LANES, WITH_POINTER, 0, "%r = icmp P U ?, ?"},
    {70, "b", ANY_LANES, WITH_FLOAT, 0, "%r = fcmp Q U ?, ?"},
    {30, "b", ANY_LANES, WITH_FLOAT, 0, "%r = fcmp Q U ?, zeroinitializer"},
    {10, "b", ANY_LANES, WITH_FLOAT, 15, "%r = call T @llvm.is.fpclass.$U(U ?, i32 `3|96|516|504|60|960|144|519|264`)"},
    {40, "ibf", ANY_LANES, WITH_SAME_SIZE, 0, "%r = bitcast U ? to T"},
    {10, "if", ANY_LANES, WITH_SAME_SIZE, 0, "%1 = bitcast T ? to U\n%r = bitcast U %1 to T"},
    // Vectors and aggregates
    {70, "ibfp", ONE_LANE, WITH_VECTOR, 0, "%r = extractelement U ?, `i64 J|i64 J|i32 J|I ?`"},
    {400, "ibfp", MANY_LANES, WITH_NOTHING, 0, "%r = insertelement T ?, E ?, `i64 J|i64 J|i32 J|I ?`"},
    {900, "ibfp", FIXED_LANES, WITH_VECTOR, 0, "%r = shufflevector U ?, U `?|poison`, M"},
    {50, "ibfp", MANY_LANES, WITH_NOTHING, 0, "%1 = insertelement T poison, E ?, i64 0\n"
                                              "%r = shufflevector T %1, T poison, Z zeroinitializer"},
    {20, "ib", ONE_LANE, WITH_VECTOR, 0,
     "%r = call T @llvm.vector.reduce.`add|mul|and|or|xor|smin|smax|umin|umax`.$U(U ?)"},
    {1, "i", ONE_LANE, WITH_NOTHING, 0, "%1 = call i32 @llvm.vscale.i32()\n%r = call T @get.$T.i32(i32 %1)"},
    {4, "ifp", ONE_LANE, WITH_INTEGER, 0, "%1 = insertvalue { T, U } `?|poison`, T ?, 0\n"
                                       "%2 = insertvalue { T, U } %1, U ?, 1\n%r = extractvalue { T, U } ?, 0"},
    {2, "ifp", ONE_LANE, WITH_NOTHING, 0, "%1 = insertvalue [2 x T] ?, T ?, `0|1`\n%r = extractvalue [2 x T] %1, `0|1`"},
    // Pointers and memory
    {900, "p", ANY_LANES, WITH_NOTHING, 0, "%r = getelementptr `i8|i8|i8|i8|i16|i32|i32|i64|[3 x i8]`, T ?, I ?"},
    {60, "p", ONE_LANE, WITH_NOTHING, 0, "%r = getelementptr [4 x `i8|i32`], T ?, I ?, I ?"},
    {60, "p", ANY_LANES, WITH_ANY, 0, "%r = getelementptr U, T ?, I ?"},
    {20, "p", ONE_LANE, WITH_INTEGER, 0, "%r = getelementptr `[4 x U]|<4 x U>`, T ?, I `0|?`, I ?"},
    {900, "p", MANY_LANES, WITH_INTEGER, 0, "%r = getelementptr `i8|i32|i64`, ptr ?, U ?"},
    {400, "p", MANY_LANES, WITH_INTEGER, 0, "%r = getelementptr `[4 x i32]|[4 x i24]|<4 x i32>|<4 x i24>`, ptr ?, I `0|0|?`, U ?"},
    {250, "p", ONE_LANE, WITH_INTEGER, 0, "%r = getelementptr `i8|i16|i32`, T ?, U ?"},
    {60, "p", ONE_LANE, WITH_NOTHING, 0, "%r = getelementptr { i32, i8, i64 }, T ?, I ?, i32 `0|1|2`"},
    {50, "p", ANY_LANES, WITH_INTEGER, 0, "%r = inttoptr U ? to T"},
    {20, "i", ANY_LANES, WITH_POINTER, 0, "%r = ptrtoint U ? to T"},
    {10, "i", ANY_LANES, WITH_POINTER, 0, "%1 = ptrtoint U ? to T\n%2 = ptrtoint U ? to T\n%r = sub T %1, %2"},
    {25, "p", ONE_LANE, WITH_NOTHING, 0, "%r = call T @llvm.ptrmask.$T.$I(T ?, I ?)"},
    {8, "p", ONE_LANE, WITH_NOTHING, 0, "%r = call T @llvm.`launder|strip`.invariant.group.$T(T ?)"},
    {8, "p", ONE_LANE, WITH_NOTHING, 0, "%1 = addrspacecast ptr ? to ptr addrspace(3)\n%r = addrspacecast ptr addrspace(3) %1 to ptr"},
    {30, "p", ONE_LANE, WITH_NOTHING, 0, "%r = getelementptr `i8|i32`, ptr @widen.global, I ?"},
    {80, "p", ONE_LANE, WITH_ANY, 0, "%r = alloca `U|U|[16 x i8]`, align `1|4|16`"},
    {10, "p", ONE_LANE, WITH_NOTHING, 22, "%r = alloca [16 x i8], align 8\ncall void @llvm.lifetime.start.p0(ptr %r)"},
    {10, "p", ONE_LANE, WITH_NOTHING, 0, "%r = call ptr @`malloc(|calloc(i64 2, `i64 `4|16`)"},
    {220, "ibfpa", ANY_LANES, WITH_NOTHING, 0, "%r = load `||||||||||volatile `T, ptr ?, align `1|1|2|4|8`"},
    {20, "i", ANY_LANES, WITH_INTEGER, 0, // a load is repeated past a write
     "%1 = load T, ptr ?, align 1\nstore U #, ptr &, align 1\n%2 = load T, ptr ^, align 1\n%r = `sub|xor` T %1, %2"},
    {3, "i", ONE_LANE, WITH_SAME_SIZE, 0, "%r = load atomic T, ptr ? `unordered|monotonic|acquire|seq_cst`, align 16"},
    {3, "i", ONE_LANE, WITH_SAME_SIZE, 0, "%r = atomicrmw `xchg|add|sub|and|nand|or|xor|max|min|umax|umin` ptr ?, T ? "
                                          "`monotonic|acquire|release|acq_rel|seq_cst`, align 16"},
    {1, "i", ONE_LANE, WITH_SAME_SIZE, 0, "%1 = cmpxchg `|weak `ptr ?, T ?, T ? `monotonic|seq_cst` monotonic, align 16\n"
                                          "%r = extractvalue { T, i1 } %1, 0"},
    {12, "if", MANY_LANES, WITH_NOTHING, 22, "%r = call T @llvm.masked.load.$T.p0(ptr align 1 ?, B ?, T ?)"},
    {40, "if", MANY_LANES, WITH_POINTER, 22, "%r = call T @llvm.masked.gather.$T.$U(U align 1 ?, B ?, T ?)"},
    {3, "b", ONE_LANE, WITH_NOTHING, 0, "%1 = call i32 @`memcmp|bcmp|strncmp`(ptr ?, ptr ?, i64 `1|2|4`)\n"
                                        "%r = icmp P i32 %1, 0"},
    {4, "p", ONE_LANE, WITH_NOTHING, 0, "%r = call ptr @`memchr|memrchr`(ptr ?, i32 ?, i64 `1|2|4`)"},
    {2, "b", ONE_LANE, WITH_NOTHING, 0, "%1 = call i32 @`abs|ffs`(i32 ?)\n%r = icmp P i32 %1, ?"},
    {1, "b", ONE_LANE, WITH_NOTHING, 0, "%1 = call i64 @strnlen(ptr ?, i64 `1|4`)\n%r = icmp P i64 %1, ?"},
    {10, "ibfpa", ANY_LANES, WITH_ANY, 0, "%r = `||||tail |notail `call T @get.$T.$U(U ?)"},
    {2, "b", ONE_LANE, WITH_INTEGER, 0, "%r = call T @llvm.is.constant.$U(U ?)"},
    {2, "i", ONE_LANE, WITH_NOTHING, 0, "%r = call T @llvm.objectsize.$T.p0(ptr ?, i1 `true|false`, i1 `true|false`, i1 `true|false`)"},
    {3, "ip", ONE_LANE, WITH_NOTHING, 0, "%r = call T asm \"\", `\"=r,r\"(T ?)|\"=r,*m\"(ptr elementtype(i32) ?)`"},
    {1, "ip", ONE_LANE, WITH_NOTHING, 0, "%r = va_arg ptr ?, T"},
    {1, "i", ONE_LANE, WITH_NOTHING, 0, "%1 = call <4 x i32> @llvm.x86.sse2.`psll|psrl|psra`.d(<4 x i32> ?, <4 x i32> ?)\n"
                                        "%r = call T @get.$T.v4i32(<4 x i32> %1)"},
    // Control flow that gives a value
    {160, "ibfpa", ANY_LANES, WITH_NOTHING, 0, "br i1 ?, label %1, label %2\n%1:\nbr label %9\n%2:\nbr label %9\n%9:\n"
                                              "%r = phi T [ ?, %1 ], [ ?, %2 ]"},
    {20, "ibfp", ANY_LANES, WITH_NOTHING, 0, FORK "%1:\nbr label %9\n%2:\nbr label %9\n%9:\n%r = phi T [ ?, %1 ], [ =, %2 ]"},
    {20, "ibfp", ANY_LANES, WITH_NOTHING, 0, "br i1 ?, label %1, label %9\n%1:\nbr label %9\n%9:\n"
                                             "%r = phi T [ ?, %1 ], [ ?, %0 ]"},
    {30, "ib", ONE_LANE, WITH_INTEGER, 0, // a comparison that another of the same values dominates
     "%3 = icmp P U ?, ?\nbr i1 %3, label `%1, label %2|%2, label %1`\n%1:\nbr label %9\n%2:\n%4 = icmp `eq|P` U ^, ^\n"
     "%5 = select i1 %4, T ?, T ?\nbr label %9\n%9:\n%r = phi T [ ?, %1 ], [ %5, %2 ]"},
    {6, "ibp", ONE_LANE, WITH_ANY, 0, "br i1 ?, label %1, label %9\n%1:\n%2 = `tail |`call T @get.$T.$U(U ?)\nbr label %9\n"
                                      "%9:\n%r = phi T [ `%2|%2|?`, %1 ], [ ?, %0 ]"},
    {10, "i", ONE_LANE, WITH_INTEGER, 0, "switch U ?, label %2 [ U 0, label %1 U 1, label %9 ]\n%1:\nbr label %9\n"
                                         "%2:\nbr label %9\n%9:\n%r = phi T [ `1|?`, %0 ], [ `0|?`, %1 ], [ ?, %2 ]"},
    {8, "ibp", ANY_LANES, WITH_NOTHING, 0,
     "switch `i8|i32` ?, label %9 [ S `0|-1`, label %1 S 1, label %2 S `2|5`, label `%1|%2` ]\n"
     "%1:\nbr label %9\n%2:\nbr label %9\n%9:\n%r = phi T [ ?, %0 ], [ ?, %1 ], [ ?, %2 ]"},
    {30, "ip", ONE_LANE, WITH_INTEGER, 0,
     "br label %1\n%1:\n%2 = phi U [ `0|?`, %0 ], [ %3, %1 ]\n%r = phi T [ ?, %0 ], [ ?, %1 ]\n"
     "%3 = add U %2, `1|1|-1|#`\n%4 = icmp P U `%2|%3`, ?\nbr i1 %4, label %1, label %9\n%9:"},
    {4, "ip", ONE_LANE, WITH_NOTHING, 0,
     "%1 = callbr T asm \"\", \"=r,!i\"() to label %9 [label %2]\n%2:\nR\n%9:\n%r = phi T [ %1, %0 ]"},
    {4, "ip", ONE_LANE, WITH_NOTHING, 0,
     "%1 = invoke T @get.$T() to label %9 unwind label %2\n%2:\n%3 = landingpad { ptr, i32 } cleanup\n"
     "resume { ptr, i32 } %3\n%9:\n%r = phi T [ %1, %0 ]"},
    // Statements
    {400, "v", ANY_LANES, WITH_ANY, 0, "store `||||||||||volatile `U ?, ptr ?, align `1|1|2|4|8`"},
    {60, "v", ANY_LANES, WITH_ANY, 0, "%1 = getelementptr U, ptr ?, I 1\nstore U ?, ptr ^, align 1\nstore U =, ptr %1, align 1"},
    {40, "v", ANY_LANES, WITH_INTEGER, 0,
     "br label %1\n%1:\n%2 = phi U [ `0|0|#|?`, %0 ], [ %3, %1 ]\n%5 = `add|mul|and|shl|udiv|urem|srem` U %2, ?\n"
     "`call void @use.$U(U %5)|store U ?, ptr ?, align 1|%6 = getelementptr i32, ptr ?, U %5\nstore U ?, ptr %6, align 1`\n"
     "%3 = add U %2, `1|1|-1|#`\n%4 = icmp P U `%2|%3`, ?\nbr i1 %4, label %1, label %9\n%9:"},
    {8, "v", ANY_LANES, WITH_NOTHING, 0, "store atomic i32 ?, ptr ? `unordered|monotonic|release|seq_cst`, align 4"},
    {4, "v", ANY_LANES, WITH_NOTHING, 0, "fence `acquire|release|acq_rel|seq_cst`"},
    {60, "v", ANY_LANES, WITH_ANY, 0, "call void @use.$U(U ?)"},
    {100, "v", ANY_LANES, WITH_NOTHING, 0, "call void @llvm.assume(i1 ?)"},
    {10, "v", ANY_LANES, WITH_NOTHING, 0,
     "call void @llvm.assume(i1 true) [ `\"nonnull\"(ptr ?)|\"noundef\"(ptr ?)|\"align\"(ptr ?, i64 8)` ]"},
    {25, "v", ANY_LANES, WITH_NOTHING, 0, "call void @llvm.memset.p0.i64(ptr ?, i8 ?, i64 `1|4|8|?`, i1 false)"},
    {35, "v", ANY_LANES, WITH_NOTHING, 0,
     "call void @llvm.`memcpy|memmove`.p0.p0.i64(ptr ?, ptr ?, i64 `1|4|8|?`, i1 false)"},
    {6, "v", ANY_LANES, WITH_NOTHING, 22,
     "call void @llvm.masked.`store.v2i8.p0(<2 x i8> ?, ptr|scatter.v2i8.v2p0(<2 x i8> ?, <2 x ptr>` align 1 ?, <2 x i1> ?)"},
    {6, "v", ANY_LANES, WITH_NOTHING, 22, "%1 = alloca i64, align 8\ncall void @llvm.lifetime.start.p0(ptr %1)\n"
                                          "store i8 ?, ptr ?, align 1\ncall void @llvm.lifetime.end.p0(ptr %1)"},
    {2, "v", ANY_LANES, WITH_NOTHING, 0, "call void @llvm.experimental.noalias.scope.decl(metadata !{!{!\"one\", !{!\"domain\"}}})"},
    {3, "v", ANY_LANES, WITH_NOTHING, 0, "call void (i1, ...) @llvm.experimental.guard(i1 ?) [ \"deopt\"() ]"},
    {6, "v", ANY_LANES, WITH_NOTHING, 0, "store i8 ?, ptr `@widen.global|getelementptr (i8, ptr @widen.global, i64 1)`, align 1"},
    {3, "v", ANY_LANES, WITH_NOTHING, 18, "%1 = call ptr @llvm.stacksave.p0()\n%2 = alloca i8, i32 ?, align 1\n"
                                          "store i8 ?, ptr ?, align 1\ncall void @llvm.stackrestore.p0(ptr %1)"},
    {4, "v", ANY_LANES, WITH_NOTHING, 0, "call void @free(ptr ?)"},
    {2, "v", ANY_LANES, WITH_NOTHING, 0, "%1 = call ptr @_Znwm(i64 8) builtin\nstore i8 ?, ptr ?, align 1\n"
                                         "call void @_ZdlPv(ptr %1) builtin"},
    {100, "v", ANY_LANES, WITH_NOTHING, 0, "br i1 ?, label `%9, label %1|%1, label %9`\n%1:\n`R|R|R|unreachable`\n%9:"},
    {40, "v", ANY_LANES, WITH_NOTHING, 0, FORK "%1:\nR\n%2:\nbr label %9\n%9:"},
    {40, "v", ANY_LANES, WITH_INTEGER, 0, // two members of one object
     "%3 = getelementptr i8, ptr ?, `I|I|U` #\n" FORK "%1:\n%4 = getelementptr i8, ptr ^, `I|I|U` #\n"
     "`store U ?, ptr %4, align 1|call void @use.p0(ptr %4)`\nbr label %9\n%2:\n"
     "`store U ?, ptr %3, align 1|call void @use.p0(ptr %3)`\nbr label %9\n%9:"},
    {8, "v", ANY_LANES, WITH_ANY, 0,
     "invoke void @use.$U(U ?) to label %9 unwind label %1\n%1:\n%2 = catchswitch within none [label %3] unwind to caller\n"
     "%3:\n%4 = catchpad within %2 [ U ^ ]\ncatchret from %4 to label %9\n%9:"},
    {15, "v", ANY_LANES, WITH_NOTHING, 0, "br label %9\n%9:"},
    {2, "v", ANY_LANES, WITH_NOTHING, 0, "%2 = select i1 ?, ptr blockaddress(@f, %1), ptr blockaddress(@f, %9)\n"
                                         "indirectbr ptr %2, [label %1, label %9]\n%1:\nR\n%9:"},
};

const size_t recipe_count = COUNT_OF(recipes);

bool recipe_is_arithmetic(const SketchRecipe *recipe) {
  static const SketchRecipe *first_other = recipes;
  while (*first_other->sorts != SORT_FLOAT)
    first_other++;
  return recipe < first_other;
}

#define ARITHMETIC "add sub mul shl lshr ashr and or xor udiv sdiv urem srem"

const WordGroup word_groups[] = {
    {ARITHMETIC, ARITHMETIC},
    {"add sub or xor", "add sub or xor"},
    {"and or xor", "and or xor"},
    {"shl lshr ashr", "shl lshr ashr"},
    {"udiv sdiv urem srem", "udiv sdiv urem srem"},
    {"fadd fsub fmul fdiv frem", "fadd fsub fmul fdiv frem"},
    {"zext sext", "zext sext"},
    {"uitofp sitofp", "uitofp sitofp"},
    {"fptoui fptosi", "fptoui fptosi"},
    {"icmp", "eq ne ugt uge ult ule sgt sge slt sle"},
    {"fcmp", "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"},
    {"getelementptr", "i8, i16, i32, i64,"},
    {"call", "@llvm.smin @llvm.smax @llvm.umin @llvm.umax @llvm.uadd.sat @llvm.sadd.sat @llvm.usub.sat @llvm.ssub.sat "
             "@llvm.ushl.sat @llvm.sshl.sat"},
    {"call", "@llvm.abs @llvm.ctlz @llvm.cttz"},
    {"call", "@llvm.ctpop @llvm.bitreverse"},
    {"call", "@llvm.fshl @llvm.fshr"},
    {"call", "@llvm.ucmp @llvm.scmp"},
    {"call", "@llvm.uadd.with @llvm.sadd.with @llvm.usub.with @llvm.ssub.with @llvm.umul.with @llvm.smul.with"},
    {"call", "@llvm.copysign @llvm.minimum @llvm.maximum @llvm.minnum @llvm.maxnum"},
    {"call", "@llvm.fabs @llvm.sqrt @llvm.floor @llvm.ceil @llvm.trunc @llvm.round @llvm.rint @llvm.canonicalize"},
    {"call", "@llvm.vector.reduce.add @llvm.vector.reduce.mul @llvm.vector.reduce.and @llvm.vector.reduce.or "
             "@llvm.vector.reduce.xor @llvm.vector.reduce.smin @llvm.vector.reduce.smax @llvm.vector.reduce.umin "
             "@llvm.vector.reduce.umax"},
    {"load store alloca", "1 2 4 8 16"}, // the alignment, since operands are holes
    {"load", "unordered, monotonic, acquire, seq_cst,"},
    {"store", "unordered, monotonic, release, seq_cst,"},
    {"atomicrmw", "monotonic, acquire, release, acq_rel, seq_cst,"},
    {"atomicrmw", "add sub and nand or xor max min umax umin"},
    {"fence", "acquire release acq_rel seq_cst"},
};

const size_t word_group_count = COUNT_OF(word_groups);

const char *const unusual_types[] = {"ptr addrspace(1)", "bfloat", "fp128", "{ i8, i32 }", "[2 x i16]", "i129", NULL};
const char calling_conventions[] = "fastcc |coldcc |preserve_mostcc |tailcc |swiftcc ";

#define POINTER(sites, text) {sites, "p", text, NULL}
#define FUNCTION(text) {ON_FUNCTION, NULL, text, NULL}
#define METADATA(sites, text, node) {sites, NULL, text, node}
#define NOT_ALONE(text) {0, NULL, text, NULL}

// The words that need an argument, a type or a place of their own. The others are written as the table has them.
static const Decoration decorations[] = {
    POINTER(ON_VALUE, "align `2|4|8|16`"),
    POINTER(ON_VALUE, "nonnull"),
    POINTER(ON_VALUE, "dereferenceable(`1|4|8|64`)"),
    POINTER(ON_VALUE, "dereferenceable_or_null(`4|64`)"),
    POINTER(ON_VALUE, "noalias"),
    POINTER(ON_PARAMETER, "captures(`none|address|provenance|ret: address, provenance`)"),
    POINTER(ON_PARAMETER, "initializes((0, `1|4`))"),
    POINTER(ON_PARAMETER, "byval(`i32|[8 x i8]`)"),
    POINTER(ON_PARAMETER, "byref(i32)"),
    POINTER(ON_PARAMETER, "sret(i32)"),
    POINTER(ON_PARAMETER, "inalloca(i32)"),
    POINTER(ON_PARAMETER, "preallocated(i32)"),
    {ON_VALUE, "i", "range(E L, H)", NULL},
    {ON_VALUE, "f", "nofpclass(`nan|inf|zero|nan inf|nzero|ninf nnorm nsub nzero|sub`)", NULL},
    {ON_VALUE, NULL, "noundef", NULL},
    {ON_VALUE, NULL, "inreg", NULL},
    {ON_VALUE, "ib", "zeroext", NULL},
    {ON_VALUE, "ib", "signext", NULL},
    {ON_VALUE, "ib", "noext", NULL},
    {ON_PARAMETER, "i", "allocalign", NULL},
    {ON_PARAMETER, NULL, "returned", NULL},
    {ON_FUNCTION | ON_CALL, NULL, "memory(`none|read|write|argmem: read|argmem: readwrite|inaccessiblemem: write`)", NULL},
    {ON_CALL, NULL, "builtin", NULL},
    FUNCTION("alignstack(16)"), FUNCTION("vscale_range(`1,1|1,16|2,4`)"), FUNCTION("allockind(\"alloc\")"),
    FUNCTION("allocsize(0)"), FUNCTION("optnone noinline"), FUNCTION("speculatable"), FUNCTION("sanitize_address"),
    FUNCTION("nosanitize_bounds"), FUNCTION("\"denormal-fp-math\"=\"`ieee|preserve-sign|positive-zero|dynamic`\""),
    FUNCTION("\"denormal-fp-math-f32\"=\"preserve-sign\""), FUNCTION("\"frame-pointer\"=\"all\""),
    FUNCTION("\"no-builtin-memset\""), FUNCTION("\"prefer-vector-width\"=\"128\""),
    FUNCTION("\"min-legal-vector-width\"=\"128\""), FUNCTION("\"alloc-family\"=\"malloc\""),
    {ON_LOAD, "p", "!align !{i64 `2|8`}", NULL},
    {ON_LOAD, "p", "!nonnull !{}", NULL},
    {ON_LOAD, "p", "!dereferenceable !{i64 `4|64`}", NULL},
    {ON_LOAD, "p", "!dereferenceable_or_null !{i64 8}", NULL},
    {ON_LOAD, "i", "!range !{E L, E H}", NULL},
    {ON_STORE, "p", "!captures !{!\"address\"}", NULL},
    {ON_ARITHMETIC, "f", "!fpmath !{float 2.5}", NULL},
    METADATA(ON_LOAD, "!noundef !{}", NULL),
    METADATA(ON_LOAD, "!invariant.load !{}", NULL),
    METADATA(ON_ACCESS, "!invariant.group !{}", NULL),
    METADATA(ON_ACCESS, "!nontemporal !{i32 1}", NULL),
    METADATA(ON_ACCESS, "!nosanitize !{}", NULL),
    METADATA(ON_ACCESS, "!annotation !{!\"note\"}", NULL),
    METADATA(ON_ACCESS, "!mmra !{!\"a\", !\"b\"}", NULL),
    METADATA(ON_ACCESS, "!noalias.addrspace !{i32 5, i32 6}", NULL),
    METADATA(ON_ACCESS, "!tbaa !{@1, @1, i64 0}", "!{!\"`int|short`\", !{!\"root\"}, i64 0}"),
    METADATA(ON_CALL, "!tbaa.struct !{i64 0, i64 4, !{@1, @1, i64 0}}", "!{!\"int\", !{!\"root\"}, i64 0}"),
    METADATA(ON_ACCESS, "!alias.scope !{@1}", "!{!\"`one|two`\", !{!\"domain\"}}"),
    METADATA(ON_ACCESS, "!noalias !{@1}", "!{!\"`one|two`\", !{!\"domain\"}}"),
    METADATA(ON_ACCESS, "!llvm.access.group @1", "distinct !{}"),
    METADATA(ON_ACCESS, "!llvm.mem.parallel_loop_access !{@1}", "distinct !{@1}"),
    METADATA(ON_BRANCH, "!prof !{!\"branch_weights\", `i32 1, i32 2000|i32 2000, i32 1`}", NULL),
    METADATA(ON_BRANCH, "!unpredictable !{}", NULL),
    METADATA(ON_LATCH, "!llvm.loop @1", "distinct !{@1}"),
    METADATA(ON_LATCH, "llvm.loop.mustprogress", "distinct !{@1, !{!\"llvm.loop.mustprogress\"}}"),
    METADATA(ON_LATCH, "llvm.loop.parallel_accesses", "distinct !{@1, !{!\"llvm.loop.parallel_accesses\"}}"),
    METADATA(ON_LATCH, "llvm.loop.unroll.count", "distinct !{@1, !{!\"llvm.loop.unroll.count\", i32 2}}"),
    METADATA(ON_LATCH, "llvm.loop.vectorize.width", "distinct !{@1, !{!\"llvm.loop.vectorize.width\", i32 2}}"),
    NOT_ALONE("swifterror"), NOT_ALONE("elementtype"), NOT_ALONE("immarg"), NOT_ALONE("naked"), NOT_ALONE("jumptable"),
    NOT_ALONE("presplitcoroutine"), NOT_ALONE("\"use-soft-float\""), NOT_ALONE("\"interrupt\""),
    NOT_ALONE("\"alloc-variant-zeroed\""),
};
// clang-format on

static size_t row_of(const char *word) { return (size_t)(attribute_info(word) - attribute_table); }

Decoration decoration_of(size_t attribute) {
  const AttributeInfo *info = &attribute_table[attribute];
  for (size_t i = 0; i < COUNT_OF(decorations); i++)
    if (attribute_is(decorations[i].text, info->name))
      return decorations[i];
  // The table lists the attributes of values, then those of functions, then metadata.
  if (attribute < row_of("nounwind"))
    return (Decoration)POINTER(ON_PARAMETER, info->name);
  bool is_for_a_back_end = *info->name == '"' && (info->traits & IS_HINT);
  if (attribute >= row_of("!align") || strchr(info->name, '*') || is_for_a_back_end)
    return (Decoration)NOT_ALONE(info->name);
  return (Decoration){info->traits & MAKES_UB ? ON_FUNCTION | ON_CALL : ON_FUNCTION, NULL, info->name, NULL};
}
