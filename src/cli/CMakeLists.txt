find_package(CLI11 REQUIRED)
tessera_layer(cli PUBLIC tessera_regress tessera_batch PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(tessera_cli PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")

add_executable(tessera ../main.cpp ../huge_pages.cpp)
target_compile_definitions(tessera PRIVATE $<$<BOOL:${TESSERA_SANITIZE}>:TESSERA_SANITIZED>)
target_link_libraries(tessera PRIVATE tessera_cli)
set_target_properties(tessera PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
tessera_own_code(tessera)
