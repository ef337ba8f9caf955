cmake_minimum_required(VERSION 3.22)
project(tessera VERSION 0.1.0 DESCRIPTION "Headless OpenGL renderer and image regression tester" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(TESSERA_TESTS "Build the tests" ON)
option(TESSERA_WERROR "Treat compiler warnings as errors" OFF)
set(TESSERA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
if(TESSERA_SANITIZE)
  add_compile_options(-fsanitize=${TESSERA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TESSERA_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

include(cmake/Layer.cmake)

# Each layer may use only those before it.
foreach(layer core image scene asset gl render batch regress cli)
  add_subdirectory(src/${layer})
endforeach()

# What `tessera init` writes.
add_library(tessera_examples STATIC)
tessera_embed(tessera_examples example_file ${PROJECT_SOURCE_DIR}/examples/scene.json
              ${PROJECT_SOURCE_DIR}/examples/github.yml ${PROJECT_SOURCE_DIR}/examples/gitlab.yml)
target_link_libraries(tessera_cli PRIVATE tessera_examples)

include(cmake/Install.cmake)

if(TESSERA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
