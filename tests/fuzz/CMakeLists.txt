# The fuzzers are a project of their own, as they need clang and only the layers that parse. scripts/fuzz builds it.
cmake_minimum_required(VERSION 3.22)
project(tessera_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# The layers take this for the repository's root.
get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)
set(src ${PROJECT_SOURCE_DIR}/src)

set(sanitizers address,undefined)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all
                    -fno-sanitize=vptr,function)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

find_package(PkgConfig REQUIRED)
foreach(package Threads fmt glm nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Layer.cmake)
foreach(layer core image scene asset)
  add_subdirectory(${src}/${layer} ${layer})
  target_precompile_headers(tessera_${layer} PRIVATE <algorithm> <filesystem> <functional> <map> <glm/glm.hpp>)
endforeach()

add_executable(fuzz fuzz.cpp text_targets.cpp model_targets.cpp ${src}/gl/shader_source.cpp
                    ${src}/batch/output_pattern.cpp ${src}/regress/golden.cpp ${src}/regress/results.cpp
                    ${src}/regress/paths.cpp)
file(GLOB shaders ${PROJECT_SOURCE_DIR}/shaders/*)
tessera_embed(fuzz embedded_shader ${shaders})
target_link_libraries(fuzz PRIVATE tessera_scene tessera_asset)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,${sanitizers})
