tessera_layer(scene PUBLIC tessera_image PRIVATE nlohmann_json::nlohmann_json)
