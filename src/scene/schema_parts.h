#pragma once

#include <filesystem>

#include "scene/reader.h"

namespace tessera {

/// The named parts of a JSON Schema, as they are gathered.
using Definitions = Value::Members;

/// Adds a definition unless it is there, and returns a reference to it.
Value define(Definitions& definitions, std::string_view name, const Value& schema);

Value number_schema(const Rule& rule, bool whole);
Value list_schema(const Value& items, int min_size = 0, int max_size = 0);
Value vector_schema(int size, const Rule& rule, bool whole);
Value names_schema(std::string_view names);
Value either_schema(const Value& first, const Value& second);

Value schema_of(Definitions& definitions, const bool& member, const Rule& rule);
Value schema_of(Definitions& definitions, const int& member, const Rule& rule);
Value schema_of(Definitions& definitions, const uint32_t& member, const Rule& rule);
Value schema_of(Definitions& definitions, const double& member, const Rule& rule);
Value schema_of(Definitions& definitions, const std::string& member, const Rule& rule);
Value schema_of(Definitions& definitions, const std::filesystem::path& member, const Rule& rule);
Value schema_of(Definitions& definitions, const Color& member, const Rule& rule);
Value schema_of(Definitions& definitions, const Rect& member, const Rule& rule);
Value schema_of(Definitions& definitions, const Selector& member, const Rule& rule);
Value schema_of(Definitions& definitions, const Value& member, const Rule& rule);

}  // namespace tessera
