#include "engine/cache/flights.h"

namespace trawl::engine {

Flights::Lead::~Lead() { land(nullptr); }

std::optional<Flights::Landing> Flights::Lead::take_or_follow() {
  const std::scoped_lock lock(flights_.mutex_);
  const auto [flight, is_new] = flights_.flights_.try_emplace(key_);
  if (!is_new) return flight->second;
  flight->second = promise_.emplace().get_future();
  return std::nullopt;
}

void Flights::Lead::land(ResultCache::Result result) {
  if (!promise_) return;
  {
    const std::scoped_lock lock(flights_.mutex_);
    flights_.flights_.erase(key_);
  }
  promise_->set_value(std::move(result));
  promise_.reset();
}

}  // namespace trawl::engine
