#pragma once

#include "exec/pipeline.h"

namespace trawl::exec {

/// The query's own pipeline, whose outputs are the columns of the result.
struct Result {
  Pipeline pipeline;
  TypeRef row_type = nullptr;
  plan::PrimaryKey primary_key;
  Place place;
  StepId select_step = 0;
  StepId output_step = 0;
};

}  // namespace trawl::exec
