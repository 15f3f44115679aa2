# Builds the library alone, with the flags of the project that includes it. See docs/installing.md.
cmake_minimum_required(VERSION 3.18)
project(Memory LANGUAGES CXX)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.cc)
list(FILTER sources EXCLUDE REGEX "(Test|\\.refused|/GlobalNew)\\.cc$|/testing/")

add_library(memory ${sources})
add_library(Memory::Memory ALIAS memory)
target_include_directories(memory PRIVATE src)
target_include_directories(memory SYSTEM INTERFACE src)
target_compile_features(memory PUBLIC cxx_std_20)
# A program's libraries share one collector only if each can see the others' symbols.
set_target_properties(memory PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET default)
# Several of them may then hold a copy, whose globals AddressSanitizer would report as defined twice.
target_compile_options(memory PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -asan-globals=0>"
  "$<$<CXX_COMPILER_ID:GNU>:--param=asan-globals=0>")

include(tools/dist/package/MemoryUsage.cmake)
memory_choose_build(checked)
target_compile_definitions(memory PUBLIC "MEMORY_CHECKED=${checked}")
target_link_libraries(memory PUBLIC ${MEMORY_LINK_FLAGS})
