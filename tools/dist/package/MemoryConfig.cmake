# find_package(Memory) gives Memory::Memory, which is static, and Memory::Shared.

include("${CMAKE_CURRENT_LIST_DIR}/MemoryUsage.cmake")

function(memory_import target suffix)
  if(TARGET ${target})
    return()
  endif()
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
  memory_choose_build(checked)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${prefix}/include")
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_compile_definitions(${target} INTERFACE "MEMORY_CHECKED=${checked}")
  target_link_libraries(${target} INTERFACE
    "${prefix}/lib/libmemory$<${checked}:-checked>${suffix}" ${MEMORY_LINK_FLAGS})
endfunction()

memory_import(Memory::Memory .a)
memory_import(Memory::Shared -shared.so)
