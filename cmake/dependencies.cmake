# LLVM is found through llvm-config, because its CMake package needs a C++ compiler.
find_program(WIDEN_LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config REQUIRED)
foreach(what version prefix includedir libdir)
  execute_process(COMMAND ${WIDEN_LLVM_CONFIG} --${what} OUTPUT_VARIABLE llvm_${what}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" WIDEN_LLVM_MAJOR "${llvm_version}")
if(WIDEN_LLVM_MAJOR LESS 19)
  message(FATAL_ERROR "widen needs LLVM 19 or later, and found ${llvm_version}. Set WIDEN_LLVM_CONFIG.")
endif()
set(WIDEN_LLVM_INCLUDE ${llvm_includedir})
find_library(WIDEN_LLVM_LIBRARY NAMES LLVM-${WIDEN_LLVM_MAJOR} LLVM HINTS ${llvm_libdir} NO_CACHE REQUIRED)
# The link in LLVM's own folder belongs to its development package, which an installed widen must not need.
file(REAL_PATH ${WIDEN_LLVM_LIBRARY} WIDEN_LLVM_LIBRARY)

find_path(WIDEN_Z3_INCLUDE z3.h PATH_SUFFIXES z3 REQUIRED)
find_library(WIDEN_Z3_LIBRARY z3 REQUIRED)
# A Z3 may bring a newer C++ library than the system's. So Z3 is linked before LLVM, and libFuzzer gets that library too.
get_filename_component(z3_folder ${WIDEN_Z3_LIBRARY} DIRECTORY)
if(EXISTS ${z3_folder}/libstdc++.so)
  link_directories(${z3_folder})
endif()
find_path(WIDEN_XXHASH_INCLUDE xxhash.h REQUIRED)
if(WIDEN_PROGRAMS)
  find_library(WIDEN_JANSSON_LIBRARY jansson REQUIRED)
endif()
