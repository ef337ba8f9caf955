set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${Python3_EXECUTABLE} -m glad --api gl:core=4.5 --extensions GL_ARB_pipeline_statistics_query --out-path
          ${glad} --reproducible --quiet c
  VERBATIM)
add_library(glad STATIC ${glad}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad}/include)

pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
tessera_layer(gl PUBLIC tessera_scene glad PRIVATE PkgConfig::EGL)
target_compile_definitions(tessera_gl PRIVATE EGL_NO_X11)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
tessera_embed(tessera_gl embedded_shader ${shaders})
