tessera_layer(core PUBLIC fmt::fmt glm::glm Threads::Threads)
