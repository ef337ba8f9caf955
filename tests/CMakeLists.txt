find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE tessera_cli GTest::gtest_main)
target_compile_options(unit_tests PRIVATE -O0)
tessera_own_code(unit_tests)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST)

# The command-line tests: one CTest test for each file.
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "cli." name ${name})
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "TESSERA=$<TARGET_FILE:tessera>;TESSERA_SANITIZE=${TESSERA_SANITIZE}"
                                          TIMEOUT 1500)
endforeach()
