# The fuzz targets. Only what is under test reports coverage: the checker's cache would make its own unstable.
include(CheckCSourceCompiles)
set(helpers ${PROJECT_BINARY_DIR}/libexec/widen)
set(WIDEN_FUZZ_TARGETS)
set(WIDEN_FUZZ_LINKS)

# Each flavour has one program for each of these lists, so that a harness that needs no LLVM does not load it.
# The program is named after the first harness, and the others are links to it: it picks its harness from its name.
set(harnesses_without_llvm engine transaction semantics) # also in fuzz/entry/without_llvm.c
set(harnesses_with_llvm roundtrip boundary optimizer values paranoid)

file(MAKE_DIRECTORY ${helpers})
widen_part(widen_entry OBJECT fuzz/entry/target.c)
widen_part(widen_without_llvm OBJECT fuzz/entry/without_llvm.c)
widen_part(widen_with_llvm OBJECT fuzz/entry/with_llvm.c)

function(widen_fuzz_targets flavour)
  cmake_parse_arguments(PARSE_ARGV 1 with "" "" "COVERAGE;COMPILE;LINK")
  widen_part(widen_tested_${flavour} OBJECT ${tested_sources} fuzz/entry/features.c)
  target_compile_definitions(widen_tested_${flavour} PRIVATE WIDEN_PLANTS)
  target_compile_options(widen_tested_${flavour} PRIVATE ${with_COVERAGE} ${with_COMPILE})
  foreach(group without_llvm with_llvm)
    list(TRANSFORM harnesses_${group} PREPEND widen-${flavour}- OUTPUT_VARIABLE names)
    list(POP_FRONT names program)
    add_executable(${program} $<TARGET_OBJECTS:widen_${group}>)
    target_link_options(${program} PRIVATE ${with_COMPILE} LINKER:--as-needed)
    target_link_libraries(${program} PRIVATE widen_tested_${flavour} ${with_LINK})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${helpers})
    list(APPEND WIDEN_FUZZ_TARGETS ${program})
    foreach(name ${names})
      file(CREATE_LINK ${program} ${helpers}/${name} SYMBOLIC)
      list(APPEND WIDEN_FUZZ_LINKS ${helpers}/${name})
    endforeach()
  endforeach()
  set(WIDEN_FUZZ_TARGETS ${WIDEN_FUZZ_TARGETS} PARENT_SCOPE)
  set(WIDEN_FUZZ_LINKS ${WIDEN_FUZZ_LINKS} PARENT_SCOPE)
endfunction()

set_source_files_properties(fuzz/entry/features.c PROPERTIES COMPILE_OPTIONS -O0)
# Tracing comparisons only serves byte mutations, which the custom mutator replaces.
set(libfuzzer_coverage -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth)

if(DEFINED ENV{LIB_FUZZING_ENGINE} AND WIDEN_HOSTED_FUZZING)
  # A hosted service supplies the flags and the engine, and links with its C++ driver.
  enable_language(CXX)
  separate_arguments(engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
  foreach(part widen_core widen_tools)
    target_compile_options(${part} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
  widen_fuzz_targets(fuzz LINK widen_entry widen_tools ${engine})
  set_target_properties(${WIDEN_FUZZ_TARGETS} PROPERTIES LINKER_LANGUAGE CXX BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib"
    INSTALL_RPATH_USE_LINK_PATH OFF)
  return()
endif()

set(CMAKE_REQUIRED_FLAGS -fsanitize=fuzzer,address,undefined)
check_c_source_compiles("int LLVMFuzzerTestOneInput(const char *d, unsigned long n) { return !d && n; }" WIDEN_HAS_LIBFUZZER)
unset(CMAKE_REQUIRED_FLAGS)
if(NOT WIDEN_HAS_LIBFUZZER)
  message(STATUS "This compiler has no libFuzzer: widen fuzz will have only its builtin fuzzer")
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -gline-tables-only)
# Campaigns, reduction and reports run in the widen program, never in a fuzz target.
set(sanitized_sources ${tool_sources} ${core_sources})
list(FILTER sanitized_sources EXCLUDE REGEX "/fuzz/(campaign|reduce|report)/[^/]*$")
widen_part(widen_tools_sanitized STATIC ${sanitized_sources} fuzz/campaign/shared_stats.c)
widen_part(widen_entry_sanitized OBJECT fuzz/entry/target.c)
target_compile_options(widen_entry_sanitized PRIVATE ${sanitizers})
target_compile_definitions(widen_tools_sanitized PRIVATE WIDEN_SANITIZED)
target_compile_options(widen_tools_sanitized PRIVATE ${sanitizers})
target_link_libraries(widen_tools_sanitized PUBLIC ${WIDEN_Z3_LIBRARY} ${WIDEN_LLVM_LIBRARY} m ${WIDEN_JANSSON_LIBRARY})
widen_fuzz_targets(fuzz COVERAGE ${libfuzzer_coverage} COMPILE ${sanitizers} LINK widen_entry_sanitized widen_tools_sanitized -fsanitize=fuzzer)
widen_fuzz_targets(fast COVERAGE ${libfuzzer_coverage} LINK widen_entry widen_tools -fsanitize=fuzzer)

# Nothing of its own is instrumented: its coverage is that of a plugin, or of LLVM.
add_executable(widen-fast-pass fuzz/entry/pass_target.c)
target_link_libraries(widen-fast-pass PRIVATE widen_tested widen_tools -fsanitize=fuzzer)
target_link_options(widen-fast-pass PRIVATE ${export_coverage_hooks})
set_target_properties(widen-fast-pass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${helpers})
list(APPEND WIDEN_FUZZ_TARGETS widen-fast-pass)

find_library(WIDEN_AFL_DRIVER libAFLDriver.a PATH_SUFFIXES afl)
find_file(WIDEN_AFL_RUNTIME afl-compiler-rt.o PATHS /usr/lib /usr/local/lib PATH_SUFFIXES afl)
if(NOT WIDEN_AFL_DRIVER OR NOT WIDEN_AFL_RUNTIME)
  message(STATUS "AFL++ was not found: widen fuzz --fuzzer afl will not be available")
  return()
endif()
# AFL++'s run-time takes clang's own edge guards, so no second compiler is needed.
widen_fuzz_targets(afl COVERAGE -fsanitize-coverage=trace-pc-guard LINK widen_entry widen_tools ${WIDEN_AFL_DRIVER} ${WIDEN_AFL_RUNTIME})
add_library(widen-afl-mutator MODULE fuzz/entry/afl_mutator.c)
target_link_libraries(widen-afl-mutator PRIVATE widen_tools)
target_link_options(widen-afl-mutator PRIVATE LINKER:--as-needed)
set_target_properties(widen-afl-mutator PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${helpers})
list(APPEND WIDEN_FUZZ_TARGETS widen-afl-mutator)
