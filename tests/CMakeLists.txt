# Every test has the label "core", unless it is listed here: then it has "full", and `ci/test --core` leaves it out.
# A core test is quick, and finds on its PATH only the programs of the core packages in ci/packages.bash.
set(full_tests
  lint/tidy                   # slow
  lit/blame/older.test        # clang 14, older LLVMs
  lit/check/agreement.test    # slow
  lit/subjects/machine.test   # older LLVMs, lld, QEMU
  lit/subjects/mir.test       # lld, QEMU
  lit/subjects/older.test     # older LLVMs, lld
  lit/subjects/programs.test  # older LLVMs, lld, QEMU
  system/afl.sh               # AFL++
  system/blame_plugin.sh      # slow
  system/fork_workflow.sh     # slow
  system/fuzzers.sh           # slow
  system/hosted_build.sh      # slow; zip
  system/install.sh           # slow; gcc, git, LLVM 19, AFL++, Debian's packaging tools
  system/llvm_bugs.sh         # older LLVMs
  system/llvm_campaign.sh     # older LLVMs, lld, QEMU
  system/mir_planted.sh       # lld, QEMU
  system/other_reducers.sh    # C-Vise
  system/plugins.sh           # slow
  system/releases.sh          # clang 14, older LLVMs
  system/report.sh            # Chromium
  system/slurm.sh             # Slurm
  system/verdicts_paranoid.sh # slow
  unit/mir_damage_test        # slow
  unit/mir_rows_test          # lld, QEMU
)

# Only Debian's package database can say which programs those are. Elsewhere a core test keeps the whole PATH.
find_program(WIDEN_DPKG_QUERY dpkg-query)
set(core_prefix ${CMAKE_CURRENT_BINARY_DIR}/core)
if(WIDEN_DPKG_QUERY)
  add_test(NAME core-programs COMMAND ${PROJECT_SOURCE_DIR}/ci/core-programs ${core_prefix})
  set_tests_properties(core-programs PROPERTIES FIXTURES_SETUP core_programs LABELS core)
endif()

# In the command, <llvm> stands for the prefix whose bin/ holds LLVM's tools.
function(widen_test name)
  set(properties LABELS core)
  set(llvm ${llvm_prefix})
  if(name IN_LIST full_tests)
    set(properties LABELS full)
  elseif(WIDEN_DPKG_QUERY)
    list(APPEND properties FIXTURES_REQUIRED core_programs ENVIRONMENT PATH=${core_prefix}/bin)
    set(llvm ${core_prefix})
  endif()
  list(TRANSFORM ARGN REPLACE <llvm> ${llvm})
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ${properties})
endfunction()

find_library(WIDEN_CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_compile_definitions(${name} PRIVATE WIDEN_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE widen_tested widen_tools ${WIDEN_CMOCKA_LIBRARY})
  widen_test(unit/${name} ${name})
endforeach()
target_sources(mir_rows_test PRIVATE unit/mir_cases.c)

add_executable(threads tools/threads.c)
target_link_libraries(threads PRIVATE widen widen_settings)
widen_test(library/threads threads)

foreach(tool bury chains damage generate)
  add_executable(${tool} tools/${tool}.c)
  target_link_libraries(${tool} PRIVATE widen_tools)
endforeach()

# lit/regressions is a link to corpus/regressions, so that each file there is a test of its own.
file(GLOB lit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lit/*/*.ll lit/*/*.test lit/*/*.smt2)
foreach(test ${lit_tests})
  widen_test(${test} ${llvm_prefix}/bin/lit -v --param build=${PROJECT_BINARY_DIR} --param llvm=<llvm> ${CMAKE_CURRENT_SOURCE_DIR}/${test})
endforeach()

file(GLOB system_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} system/*.sh)
foreach(test ${system_tests})
  widen_test(${test} env WIDEN_BUILD=${PROJECT_BINARY_DIR} bash ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  set_tests_properties(${test} PROPERTIES COST 10)
endforeach()

foreach(part style tidy)
  widen_test(lint/${part} ${PROJECT_SOURCE_DIR}/ci/lint ${part})
endforeach()
set_tests_properties(lint/tidy system/verdicts.sh system/verdicts_paranoid.sh PROPERTIES COST 100)
