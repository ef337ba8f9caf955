#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include "asset/import_job.h"

namespace tessera::assimp {

/// The functions of assimp's C interface that are used. Linking the library would add 5 ms to the start of every
/// command, so only the import worker loads it.
struct Library {
  decltype(&aiImportFileExWithProperties) import_file;
  decltype(&aiGetErrorString) error_string;
  decltype(&aiCreatePropertyStore) create_properties;
  decltype(&aiSetImportPropertyInteger) set_property;
  decltype(&aiGetMaterialFloatArray) material_floats;
  decltype(&aiGetMaterialString) material_string;
  decltype(&aiGetMaterialTexture) material_texture;
};

const Library& library();

/// Reads the job's file, letting assimp open only what the job allows. The scene lasts until the process ends.
const aiScene& load_scene(ImportJob& job);

}  // namespace tessera::assimp
