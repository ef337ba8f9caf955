# The compiler settings of all our own code.
function(tessera_own_code target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno
                                           $<$<BOOL:${TESSERA_WERROR}>:-Werror>)
endfunction()

# Makes the library tessera_NAME of the sources below the current folder. Further arguments go to
# target_link_libraries.
function(tessera_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(tessera_${name} STATIC ${sources})
  target_include_directories(tessera_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tessera_${name} ${ARGN})
  tessera_own_code(tessera_${name})
endfunction()

# Compiles files into a target. `std::string_view tessera::FUNCTION(std::string_view file_name)`, which the caller
# declares, returns the bytes of one of them, or nothing for another name.
function(tessera_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${ARGN}" -P
            ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
