#pragma once

#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"

// A batch script hands what it exports to its tasks. So each framework's settings come with a marker, by
// which discovery knows them from a launcher's.
namespace jobmeta::inline v0_2::detail {

inline constexpr const char* torch_marker = "JOBMETA_EXPORTED";
inline constexpr const char* torchrun_marker = "JOBMETA_EXPORTED_TORCHRUN";
inline constexpr const char* jax_marker = "JOBMETA_EXPORTED_JAX";
inline constexpr const char* tensorflow_marker = "JOBMETA_EXPORTED_TENSORFLOW";

/// A marker repeats the exported numbers, so it lapses when someone else changes them. It also names the
/// launch, if that has an id, since a job that a rank submits may have the same numbers.
inline std::string marker_value(int rank, int size, std::string_view launch_id) {
  return cat({rank, "/", size, launch_id.empty() ? "" : "@", launch_id});
}

/// Whether `marker` was exported with these numbers, in any launch.
inline bool marks(std::string_view marker, const Piece& rank, const Piece& size) {
  return take_until(marker, '@') == cat({rank, "/", size});
}

}  // namespace jobmeta::inline v0_2::detail
