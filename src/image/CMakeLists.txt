pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal spng libturbojpeg libwebp)
tessera_layer(image PUBLIC tessera_core PRIVATE PkgConfig::codecs nlohmann_json::nlohmann_json)

find_file(TESSERA_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
          DOC "The font of the contact sheet's labels" REQUIRED)
tessera_embed(tessera_image embedded_font ${TESSERA_FONT})
