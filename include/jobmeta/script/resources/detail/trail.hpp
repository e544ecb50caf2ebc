#pragma once

#include <string>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2::detail {

/// One step on a way from resource to resource through their formulas. It lives while that resource is read.
class Trail {
 public:
  /// `previous` is null at the start. Throws ValueError, with the way, if it has passed `resource` before.
  Trail(const Trail* previous, const ResourceOptions& resource) : previous_(previous), resource_(&resource) {
    for (const Trail* step = previous; step != nullptr; step = step->previous_) {
      if (step->resource_ != resource_) continue;
      throw ValueError("these resources depend on each other in a cycle: " + way_from(step),
                       {.resource = resource.name});
    }
  }

 private:
  std::string way_from(const Trail* start) const {
    return this == start ? resource_->name : cat({previous_->way_from(start), " -> ", resource_->name});
  }

  const Trail* previous_;
  const ResourceOptions* resource_;
};

}  // namespace jobmeta::inline v0_2::detail
