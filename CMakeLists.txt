cmake_minimum_required(VERSION 3.21)
project(widen VERSION 0.1.0 DESCRIPTION "Integer promotion that is checked in Z3" LANGUAGES C)

option(WIDEN_PROGRAMS "Build the widen program, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(WIDEN_FUZZERS "Build the libFuzzer and AFL++ targets (needs clang)" ${PROJECT_IS_TOP_LEVEL})
option(WIDEN_TESTS "Build the tests" OFF)
option(WIDEN_HOSTED_FUZZING "Take the fuzzing flags and engine from the environment, as ClusterFuzzLite gives them" OFF)
option(WIDEN_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_library(widen_settings INTERFACE)
target_compile_features(widen_settings INTERFACE c_std_17)
target_compile_definitions(widen_settings INTERFACE _GNU_SOURCE WIDEN_VERSION="${PROJECT_VERSION}")
target_compile_options(widen_settings INTERFACE -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
  $<$<BOOL:${WIDEN_WERROR}>:-Werror> -fvisibility=hidden "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
target_include_directories(widen_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(widen_settings SYSTEM INTERFACE ${WIDEN_LLVM_INCLUDE} ${WIDEN_Z3_INCLUDE} ${WIDEN_XXHASH_INCLUDE})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for an LLVM or a Z3 outside the system's folders

function(widen_sources variable)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

function(widen_part name kind)
  add_library(${name} ${kind} ${ARGN})
  target_link_libraries(${name} PUBLIC widen_settings)
endfunction()

# What is under test is compiled several times: with and without plants, and for each fuzzer's coverage.
widen_sources(tested_sources engine/txn/*.c engine/promote/*.c)
list(FILTER tested_sources EXCLUDE REGEX "/plant.c$") # only their names, which the library does not need
widen_sources(core_sources engine/support/*.c engine/ir/*.c engine/llvm/*.c engine/target/*.c smt/*.c)
widen_sources(tool_sources engine/txn/plant.c fuzz/*.c)
list(FILTER tool_sources EXCLUDE REGEX "/fuzz/entry/")
widen_part(widen_core OBJECT ${core_sources})

widen_sources(api_sources api/*.c)
add_library(widen SHARED ${api_sources} ${tested_sources} $<TARGET_OBJECTS:widen_core>)
add_library(widen::widen ALIAS widen)
target_link_libraries(widen PRIVATE $<BUILD_INTERFACE:widen_settings> ${WIDEN_Z3_LIBRARY} ${WIDEN_LLVM_LIBRARY} m)
target_link_options(widen PRIVATE LINKER:--no-undefined)
target_include_directories(widen INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(widen PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(WIDEN_PROGRAMS)
  widen_part(widen_tested OBJECT ${tested_sources})
  target_compile_definitions(widen_tested PRIVATE WIDEN_PLANTS)
  widen_part(widen_tools STATIC ${tool_sources} $<TARGET_OBJECTS:widen_core>)
  target_link_libraries(widen_tools PUBLIC ${WIDEN_Z3_LIBRARY} ${WIDEN_LLVM_LIBRARY} m ${WIDEN_JANSSON_LIBRARY})

  widen_sources(cli_sources cli/*.c)
  add_executable(widen_program ${cli_sources})
  set_target_properties(widen_program PROPERTIES OUTPUT_NAME widen)
  target_link_libraries(widen_program PRIVATE widen_tested widen_tools)
  set(export_coverage_hooks "LINKER:--export-dynamic-symbol=__sanitizer_cov_*,--export-dynamic-symbol=__sancov_*")
  target_link_options(widen_program PRIVATE ${export_coverage_hooks}) # for a plugin that is instrumented
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/share/widen SYMBOLIC)
  if(WIDEN_FUZZERS)
    include(cmake/fuzzers.cmake)
  endif()
endif()

include(cmake/install.cmake)
if(WIDEN_PROGRAMS AND WIDEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
