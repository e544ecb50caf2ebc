#pragma once

#include "jobmeta/core/language.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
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
  [[nodiscard]] std::string text() const {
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

/// An ID, and one owner that would get it.
struct IdClaim {
  std::uint64_t id;
  dragon::Collision::Owner owner;
};

/// Appends the IDs that are claimed more than once to `collisions`, in the order of their second claims.
inline void add_collisions(dragon::Collision::Kind kind, const std::vector<IdClaim>& claims,
                           std::vector<dragon::Collision>& collisions) {
  std::unordered_map<std::uint64_t, const IdClaim*> first_claims(claims.size());
  std::unordered_map<std::uint64_t, std::size_t> positions;  // In `collisions`.
  for (const IdClaim& claim : claims) {
    const auto [first, is_first] = first_claims.try_emplace(claim.id, &claim);
    if (is_first) continue;
    const auto [position, is_second] = positions.try_emplace(claim.id, collisions.size());
    if (is_second) collisions.push_back({kind, claim.id, {first->second->owner}});
    collisions[position->second].owners.push_back(claim.owner);
  }
}

}  // namespace jobmeta::inline v0_2::detail

namespace jobmeta::inline v0_2::dragon {

/// The collisions among the IDs of a job whose node i has `job_host_ids[i]`: those from host IDs, those from
/// node indices (with one gateway channel each) and the runtime's own. Channels come first.
/// Takes linear time.
[[nodiscard]] inline std::vector<Collision> audit_host_ids(const std::vector<std::uint64_t>& job_host_ids) {
  std::vector<detail::IdClaim> channels;
  std::vector<detail::IdClaim> pools;
  std::optional<std::size_t> node;
  const auto claim = [&]<class IdType>(std::string_view role, IdType id) {
    if constexpr (std::same_as<IdType, Cuid>) channels.push_back({id.value, {role, node}});
    if constexpr (std::same_as<IdType, Muid>) pools.push_back({id.value, {role, node}});
  };
  claim("GS_INPUT_CUID", GS_INPUT_CUID);
  claim("FE_CUID", FE_CUID);
  claim("FE_GW_CUID", FE_GW_CUID);
  claim("FE_LOCAL_IN_CUID", FE_LOCAL_IN_CUID);
  claim("FE_LOCAL_OUT_CUID", FE_LOCAL_OUT_CUID);
  claim("FE_OVERLAY_TRANSPORT_AGENT_MUID", FE_OVERLAY_TRANSPORT_AGENT_MUID);
  for (std::size_t i = 0; i < job_host_ids.size(); ++i) {
    node = i;
    host_ids(job_host_ids[i]).for_each(claim);
    node_ids(i).for_each(claim);
  }
  std::vector<Collision> collisions;
  detail::add_collisions(Collision::Kind::channel, channels, collisions);
  detail::add_collisions(Collision::Kind::pool, pools, collisions);
  return collisions;
}

}  // namespace jobmeta::inline v0_2::dragon
