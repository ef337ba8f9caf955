include(${CMAKE_CURRENT_LIST_DIR}/tesseraTargets.cmake)

# tessera_add_tests(DIR [OPTIONS option...])
#
# Makes each scene below DIR a CTest test, with the label "tessera". OPTIONS go to `tessera test`. The scenes are found
# each time that CTest starts, so a new one needs no new configuration.
function(tessera_add_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tessera_add_tests: unknown arguments ${given_UNPARSED_ARGUMENTS}; put OPTIONS before them")
  endif()
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "tessera_add_tests: there is no folder ${folder}")
  endif()
  get_target_property(program tessera::tessera LOCATION)
  set(options "")
  foreach(option IN LISTS given_OPTIONS)
    string(APPEND options " [==[${option}]==]")
  endforeach()
  string(MD5 id "${folder}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/tessera-${id}.cmake")
  file(WRITE "${script}"
       "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tesseraDiscover.cmake]==])\n"
       "tessera_discover([==[${program}]==] [==[${PROJECT_SOURCE_DIR}]==] [==[${folder}]==]\n"
       "                 [==[${PROJECT_BINARY_DIR}/test-results]==]${options})\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
