find_package(meshoptimizer REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
# Loading shared copies of these would slow the start of every command. So Draco is linked statically, and assimp is
# loaded by the import worker alone.
find_library(DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
pkg_check_modules(ASSIMP REQUIRED assimp)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
pkg_check_modules(packages REQUIRED IMPORTED_TARGET expat minizip zlib)

tessera_layer(asset PUBLIC tessera_core tessera_image
              PRIVATE nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer PkgConfig::packages
                      ${DRACO_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(tessera_asset PRIVATE TESSERA_ASSIMP_LIBRARY="libassimp.so.${assimp_major}")
target_include_directories(tessera_asset SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${DRACO_INCLUDE_DIR}
                                                        ${ASSIMP_INCLUDE_DIRS})
