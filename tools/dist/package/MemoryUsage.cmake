# What a program needs of the library, whether that is built from source or comes in the archive.

# An executable exports the library's symbols, so that a plug-in uses its collector.
set(MEMORY_LINK_FLAGS -pthread ${CMAKE_DL_LIBS} "-Wl,--export-dynamic-symbol=_ZN*6Memory*"
  "-Wl,--export-dynamic-symbol=memory_*_thread_state")

# Sets `result` to a generator expression that is 1 for the checked build and 0 for the other. The
# variable MEMORY_CHECKED decides if it is set. Otherwise the flags do, as they would for Build.h.
function(memory_choose_build result)
  if(DEFINED MEMORY_CHECKED)
    set(${result} "$<BOOL:${MEMORY_CHECKED}>" PARENT_SCOPE)
    return()
  endif()
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_directory_property(options COMPILE_OPTIONS)
  list(TRANSFORM definitions PREPEND -D)
  # "" stands for a build with no type.
  foreach(config IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "${config}" upper)
    set(flags " ${definitions} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper}} ${options} ")
    if(flags MATCHES "[ ;]-DMEMORY_CHECKED=([01])")
      set(checked ${CMAKE_MATCH_1})
    elseif(flags MATCHES "[ ;]-DNDEBUG[ ;=]" AND NOT flags MATCHES "-DNDEBUG.*-UNDEBUG")
      set(checked 0)
    else()
      set(checked 1)
    endif()
    if(config STREQUAL "")
      set(choice ${checked})
    else()
      set(choice "$<IF:$<CONFIG:${config}>,${checked},${choice}>")
    endif()
  endforeach()
  set(${result} "${choice}" PARENT_SCOPE)
endfunction()
