tessera_layer(batch PUBLIC tessera_render)
