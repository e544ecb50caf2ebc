#pragma once

#include <optional>
#include <string>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// What a process can tell of its GPUs.
struct Gpus {
  std::optional<int> visible{};
  bool are_own = false;                 // Whether the other tasks on the node are known to see others.
  std::optional<std::string> chosen{};  // The user's own JAX_LOCAL_DEVICE_IDS.
};

/// `count` numbers from `first`, with commas.
inline std::string device_ids(int first, int count) {
  std::string ids;
  for (int id = first; id < first + count; ++id) append_item(ids, ",", id);
  return ids;
}

/// The devices that a task should use, numbered among those that it sees; nothing where that cannot be told
/// or there are none.
inline std::optional<std::string> own_devices(const Gpus& gpus, std::optional<int> local_rank,
                                              std::optional<int> local_size) {
  if (gpus.chosen) return gpus.chosen;
  const bool shares_node = local_rank && local_size > 1;
  if (!gpus.visible) return shares_node ? std::optional(device_ids(*local_rank, 1)) : std::nullopt;
  const int visible = *gpus.visible;
  if (visible == 0) return std::nullopt;
  const bool takes_all = gpus.are_own || visible == 1 || local_size == 1 || visible < local_size;
  if (takes_all) return device_ids(0, visible);
  if (!shares_node) return std::nullopt;
  const int each = visible / *local_size;
  return device_ids(*local_rank * each, each);
}

}  // namespace jobmeta::inline v0_2::detail
