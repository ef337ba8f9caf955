#include "core/error.h"

#include <new>

namespace tessera {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Status::environment, "out of memory; use a smaller size or model, or allow the process more memory"};
  } catch (const std::exception& error) {
    return {Status::environment, error.what()};
  }
}

}  // namespace tessera
