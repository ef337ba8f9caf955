tessera_layer(render PUBLIC tessera_asset tessera_gl)
