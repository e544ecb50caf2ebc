#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/dragon/node.hpp"

namespace jobmeta::inline v0_2::dragon {

/// One channel or pool ID that several owners in a job would get.
struct Collision {
  enum class Kind { channel, pool };

  struct Owner {
    std::string_view role;            ///< Such as "be_fe_cuid".
    std::optional<std::size_t> node;  ///< A position among the host IDs; empty for the runtime's own.
  };

  Kind kind;
  std::uint64_t id;
  std::vector<Owner> owners;

  /// For people: "channel 42: be_fe_cuid of node 0, be_fe_cuid of node 3".
  std::string text() const {
    std::string list;
    for (const Owner& owner : owners) {
      detail::append_item(list, ", ", owner.role);
      if (owner.node) detail::append(list, {" of node ", *owner.node});
    }
    return detail::cat({kind == Kind::channel ? "channel " : "pool ", id, ": ", list});
  }
};

}  // namespace jobmeta::inline v0_2::dragon

namespace jobmeta::inline v0_2::detail {

/// Hands out IDs of one kind, and notes those that are taken already.
class IdLedger {
 public:
  IdLedger(dragon::Collision::Kind kind, std::size_t expected) : kind_(kind) {
    slots_.reserve(expected);
    uses_.reserve(expected);
  }

  std::vector<dragon::Collision> collisions;

  /// `node` is npos for the runtime's own.
  void take(std::uint64_t id, const char* role, std::size_t node = npos) {
    const std::size_t hash = id * 0x9e3779b97f4a7c15 >> 32;
    const std::size_t first = slots_.find_or_add(hash, [&](std::size_t use) { return uses_[use].id == id; });
    if (first == uses_.size()) return uses_.push_back({id, role, node, npos});
    Use& use = uses_[first];
    if (use.collision == npos) {
      use.collision = collisions.size();
      collisions.push_back({kind_, id, {owner(use.role, use.node)}});
    }
    collisions[use.collision].owners.push_back(owner(role, node));
  }

 private:
  struct Use {
    std::uint64_t id;
    const char* role;
    std::size_t node;
    std::size_t collision;
  };

  static dragon::Collision::Owner owner(const char* role, std::size_t node) {
    return {role, node == npos ? std::nullopt : std::optional<std::size_t>(node)};
  }

  dragon::Collision::Kind kind_;
  HashSlots slots_;
  std::vector<Use> uses_;
};

}  // namespace jobmeta::inline v0_2::detail

namespace jobmeta::inline v0_2::dragon {

/// The collisions among the IDs of a job whose node i has `job_host_ids[i]`: those from host IDs, those from
/// node indices (with one gateway channel each) and the runtime's own. Channels come first.
/// Takes linear time.
inline std::vector<Collision> audit_host_ids(const std::vector<std::uint64_t>& job_host_ids) {
  detail::IdLedger channels(Collision::Kind::channel, 8 * job_host_ids.size() + 5);
  detail::IdLedger pools(Collision::Kind::pool, 5 * job_host_ids.size() + 1);
  channels.take(GS_INPUT_CUID.value, "GS_INPUT_CUID");
  channels.take(FE_CUID.value, "FE_CUID");
  channels.take(FE_GW_CUID.value, "FE_GW_CUID");
  channels.take(FE_LOCAL_IN_CUID.value, "FE_LOCAL_IN_CUID");
  channels.take(FE_LOCAL_OUT_CUID.value, "FE_LOCAL_OUT_CUID");
  pools.take(FE_OVERLAY_TRANSPORT_AGENT_MUID.value, "FE_OVERLAY_TRANSPORT_AGENT_MUID");
  for (std::size_t i = 0; i < job_host_ids.size(); ++i) {
    const auto take = [&]<class Tag>(const char* role, Id<Tag> id) {
      if constexpr (!std::same_as<Id<Tag>, Puid>) {
        (std::same_as<Id<Tag>, Cuid> ? channels : pools).take(id.value, role, i);
      }
    };
    host_ids(job_host_ids[i]).for_each(take);
    node_ids(i).for_each(take);
  }
  for (Collision& collision : pools.collisions) channels.collisions.push_back(std::move(collision));
  return std::move(channels.collisions);
}

}  // namespace jobmeta::inline v0_2::dragon
