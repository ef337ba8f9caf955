tessera_layer(regress PUBLIC tessera_batch PRIVATE nlohmann_json::nlohmann_json)

file(GLOB page CONFIGURE_DEPENDS page/*)
tessera_embed(tessera_regress report_file ${page})
