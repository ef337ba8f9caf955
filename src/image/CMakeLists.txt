pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal spng libturbojpeg libwebp)
tessera_layer(image PUBLIC tessera_core PRIVATE PkgConfig::codecs)
