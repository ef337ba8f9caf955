# CTest reads this for tessera_add_tests. Tests run in `root`, and further arguments go to `tessera test`.
cmake_policy(VERSION 3.17)

function(tessera_discover program root folder results)
  execute_process(COMMAND "${program}" test "${folder}" --list ${ARGN} WORKING_DIRECTORY "${root}"
                  OUTPUT_VARIABLE lines ERROR_QUIET)
  if(lines STREQUAL "")
    # Finding nothing must not pass. This test fails with the reason.
    add_test("${folder}" "${program}" test "${folder}" --results "${results}" ${ARGN})
    set_tests_properties("${folder}" PROPERTIES LABELS tessera WORKING_DIRECTORY "${root}")
  endif()
  # Names may hold semicolons and brackets, so they are never made a list.
  while(lines MATCHES "^([^\n]+)\n(.*)$")
    set(name "${CMAKE_MATCH_1}")
    set(lines "${CMAKE_MATCH_2}")
    # A line is a scene's name, or that and a frame's.
    get_filename_component(path "${name}" ABSOLUTE BASE_DIR "${root}")
    get_filename_component(above "${path}" DIRECTORY)
    if(NOT EXISTS "${path}.json" AND EXISTS "${above}.json")
      set(path "${above}")
    endif()
    string(MD5 id "${path}")
    if(NOT seen_${id})
      set(seen_${id} TRUE)
      file(RELATIVE_PATH name "${root}" "${path}")
      string(REPLACE "../" "" below "${name}")
      add_test("${name}" "${program}" test "${path}.json" --results "${results}/${below}" ${ARGN})
      set_tests_properties("${name}" PROPERTIES LABELS tessera WORKING_DIRECTORY "${root}")
    endif()
  endwhile()
endfunction()
