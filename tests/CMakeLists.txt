find_library(WIDEN_CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_compile_definitions(${name} PRIVATE WIDEN_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE widen_tested widen_tools ${WIDEN_CMOCKA_LIBRARY})
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

foreach(tool bury generate)
  add_executable(${tool} tools/${tool}.c)
  target_link_libraries(${tool} PRIVATE widen_tools)
endforeach()

file(GLOB_RECURSE lit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lit/*.ll lit/*.test lit/*.smt2)
foreach(test ${lit_tests})
  add_test(NAME ${test} COMMAND ${llvm_prefix}/bin/lit -v --param build=${PROJECT_BINARY_DIR}
    --param llvm=${llvm_prefix} ${CMAKE_CURRENT_SOURCE_DIR}/${test})
endforeach()

file(GLOB system_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} system/*.sh)
foreach(test ${system_tests})
  add_test(NAME ${test} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT WIDEN_BUILD=${PROJECT_BINARY_DIR} COST 10)
endforeach()

add_test(NAME lint COMMAND ${PROJECT_SOURCE_DIR}/ci/lint)
set_tests_properties(lint PROPERTIES COST 100)
