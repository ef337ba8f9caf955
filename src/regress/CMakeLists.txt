tessera_layer(regress PUBLIC tessera_image PRIVATE nlohmann_json::nlohmann_json)
