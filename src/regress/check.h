#pragma once

#include "batch/pipeline.h"
#include "regress/results_folder.h"

namespace tessera {

/// Fills in the result of a test whose scene and frame are set, and puts its images in the folder. With `update`, a
/// golden that is missing, is damaged or fails is written anew. It may be called from any thread.
void check_frame(TestResult& test, const Drawn& drawn, const ResultsFolder& folder, bool update);

void set_error(TestResult& test, const Error& error);

}  // namespace tessera
