# A project that uses the library: from source if MEMORY_URL is set, else from the archive.
cmake_minimum_required(VERSION 3.18)
project(Consumer LANGUAGES CXX)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MEMORY_URL)
  include(FetchContent)
  FetchContent_Declare(Memory GIT_REPOSITORY "${MEMORY_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Memory)
else()
  find_package(Memory REQUIRED)
endif()

set(MEMORY_TARGET Memory::Memory CACHE STRING "")
link_libraries(${MEMORY_TARGET})

add_executable(game Game.cc)
add_executable(types Types.cc)

add_library(module OBJECT Module.cc)
add_library(host OBJECT Host.cc)
set_target_properties(module PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(engine SHARED $<TARGET_OBJECTS:module>)
add_library(first MODULE $<TARGET_OBJECTS:module>)
add_library(second MODULE $<TARGET_OBJECTS:module>)
add_executable(host_alone $<TARGET_OBJECTS:host> $<TARGET_OBJECTS:module>)
add_executable(host_with_engine $<TARGET_OBJECTS:host>)
target_link_libraries(host_with_engine engine)
