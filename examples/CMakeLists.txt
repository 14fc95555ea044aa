cmake_minimum_required(VERSION 3.21)
project(widen_example LANGUAGES C)

# Against an installed copy, or with -DWIDEN_GIT=URL against one that is fetched and built.
if(WIDEN_GIT)
  include(FetchContent)
  FetchContent_Declare(widen GIT_REPOSITORY ${WIDEN_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(widen)
else()
  find_package(widen 0.1 REQUIRED)
endif()

add_executable(example example.c)
target_link_libraries(example PRIVATE widen::widen)
