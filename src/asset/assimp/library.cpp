#include "asset/assimp/library.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>

#include "asset/text_scanner.h"
#include "core/error.h"
#include "core/files.h"

namespace tessera::assimp {
namespace {

FILE* stream_of(aiFile* file) { return reinterpret_cast<FILE*>(file->UserData); }

/// assimp misreads numbers that have blanks before them, which Collada allows. The blanks are moved before the tag.
void tidy_collada(std::string& text) {
  for (size_t start = 0; (start = text.find('<', start)) != std::string::npos;) {
    const size_t tag_end = text.find('>', start);
    const size_t content = tag_end == std::string::npos ? tag_end : text.find_first_not_of(" \t\r\n", tag_end + 1);
    if (content == std::string::npos) return;
    if (text[content] != '<') std::rotate(&text[start], &text[tag_end + 1], &text[content]);
    start = content;
  }
}

/// The model's own file, in a form that assimp reads.
std::string_view prepared_model(const ImportJob& job) {
  static const MappedFile file(job.path());
  static const std::string changed = [&] {
    const bool collada = extension_of(job.path()) == ".dae";
    std::string text = is_utf16(file.bytes()) ? utf8_of_utf16(file.bytes()) : std::string(collada ? file.bytes() : "");
    if (collada) tidy_collada(text);
    return text;
  }();
  return changed.empty() ? file.bytes() : changed;
}

FILE* open_stream(ImportJob& job, const char* name) {
  if (fs::absolute(job.path()) == name) {
    const std::string_view bytes = prepared_model(job);
    return fmemopen(const_cast<char*>(bytes.data()), bytes.size(), "rb");
  }
  const Located found = job.locate(name, job.path().parent_path());
  // assimp also tries files that need not exist, so only a refusal is reported.
  if (found.refused) job.leave_out("file", name, found.problem);
  return std::fopen(found.path.c_str(), "rbe");
}

aiFile* open_file(aiFileIO* system, const char* name, const char* mode) {
  FILE* stream = mode[0] == 'r' ? open_stream(*reinterpret_cast<ImportJob*>(system->UserData), name) : nullptr;
  if (stream == nullptr) return nullptr;
  return new aiFile{
      .ReadProc = [](aiFile* file, char* to, size_t size,
                     size_t count) { return std::fread(to, size, count, stream_of(file)); },
      .WriteProc = [](aiFile*, const char*, size_t, size_t) -> size_t { return 0; },
      .TellProc = [](aiFile* file) -> size_t { return std::ftell(stream_of(file)); },
      .FileSizeProc = [](aiFile* file) -> size_t {
        const long place = std::ftell(stream_of(file));
        std::fseek(stream_of(file), 0, SEEK_END);
        const long size = std::ftell(stream_of(file));
        std::fseek(stream_of(file), place, SEEK_SET);
        return size;
      },
      .SeekProc =
          [](aiFile* file, size_t offset, aiOrigin origin) {
            static_assert(aiOrigin_SET == SEEK_SET && aiOrigin_CUR == SEEK_CUR && aiOrigin_END == SEEK_END);
            return std::fseek(stream_of(file), static_cast<long>(offset), origin) == 0 ? aiReturn_SUCCESS
                                                                                       : aiReturn_FAILURE;
          },
      .FlushProc = [](aiFile*) {},
      .UserData = reinterpret_cast<aiUserData>(stream)};
}

void close_file(aiFileIO* /*system*/, aiFile* file) {
  std::fclose(stream_of(file));
  delete file;
}

}  // namespace

const Library& library() {
  static const Library functions = [] {
    void* handle = dlopen(TESSERA_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    Library found{};
    const auto bind = [&]<class Function>(Function& function, const char* name) {
      function = handle == nullptr ? nullptr : reinterpret_cast<Function>(dlsym(handle, name));
      if (function == nullptr) {
        fail_environment("this format needs assimp, which cannot be loaded: {}; install libassimp5", dlerror());
      }
    };
    bind(found.import_file, "aiImportFileExWithProperties");
    bind(found.error_string, "aiGetErrorString");
    bind(found.create_properties, "aiCreatePropertyStore");
    bind(found.set_property, "aiSetImportPropertyInteger");
    bind(found.material_floats, "aiGetMaterialFloatArray");
    bind(found.material_string, "aiGetMaterialString");
    bind(found.material_texture, "aiGetMaterialTexture");
    return found;
  }();
  return functions;
}

const aiScene& load_scene(ImportJob& job) {
  // assimp takes what there is of a truncated DXF file for the whole.
  const std::string_view bytes = prepared_model(job);
  if (extension_of(job.path()) == ".dxf" &&
      bytes.find("EOF", bytes.size() - std::min<size_t>(bytes.size(), 1024)) == std::string_view::npos) {
    fail_input("{}: the file is cut short, as it does not end with \"EOF\"; copy or export it again", job.name());
  }
  static aiPropertyStore* const properties = library().create_properties();
  // Without this, a file that has no geometry gets an invented mesh.
  library().set_property(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
  library().set_property(properties, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION,
                         job.options().up != UpAxis::from_file ? 1 : 0);
  aiFileIO files{open_file, close_file, reinterpret_cast<aiUserData>(&job)};
  // assimp's other post-processing is slow, partly more than linearly so, and its validation refuses point clouds.
  const aiScene* scene =
      library().import_file(fs::absolute(job.path()).c_str(), aiProcess_GenUVCoords, &files, properties);
  if (scene == nullptr) {
    const std::string_view cause = library().error_string();
    if (cause.find("bad_alloc") != std::string_view::npos) throw std::bad_alloc();
    fail_input("{}: it cannot be read: {}; export it again, or convert it to glTF{}", job.name(), excerpt(cause),
               job.missing().empty() ? "" : "\n" + job.missing()[0]);
  }
  return *scene;
}

}  // namespace tessera::assimp
