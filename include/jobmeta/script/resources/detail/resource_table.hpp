#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2::detail {

/// Resources in the order of their definition, found by name in any letter case in constant time.
class ResourceTable {
 public:
  const std::vector<ResourceOptions>& all() const { return resources_; }
  std::size_t size() const { return resources_.size(); }
  const ResourceOptions& operator[](std::size_t index) const { return resources_[index]; }
  ResourceOptions& operator[](std::size_t index) { return resources_[index]; }

  std::optional<std::size_t> find(std::string_view name) const {
    const std::size_t index = slots_.find(hash(name), Matches{resources_, name});
    return index == npos ? std::nullopt : std::optional<std::size_t>(index);
  }

  /// Throws ValueError, with the nearest name.
  std::size_t index_of(std::string_view name) const {
    if (const auto index = find(name)) return *index;
    throw ValueError(unknown(name));
  }

  std::string unknown(std::string_view name) const {
    // What schedulers call the resources of the built-in machines.
    for (std::string_view pair : split("partition:queue ntasks:mpi tasks:mpi threads:omp cpus_per_task:omp "
                                       "ppn:mpi_per_node ntasks_per_node:mpi_per_node project:account")) {
      if (take_until(pair, ':') == name && find(pair)) {
        return cat({"unknown resource ", excerpt(name), "; did you mean ", excerpt(pair), "?"});
      }
    }
    std::vector<std::string_view> names;
    for (const ResourceOptions& resource : resources_) names.emplace_back(resource.name);
    return unknown_word("resource", name, names);
  }

  /// Adds a resource, or replaces the one of its name. Returns its index.
  std::size_t put(ResourceOptions resource) {
    const std::size_t index = slots_.find_or_add(hash(resource.name), Matches{resources_, resource.name});
    if (index == size()) resources_.emplace_back();
    resources_[index] = std::move(resource);
    return index;
  }

 private:
  struct Matches {
    const std::vector<ResourceOptions>& resources;
    std::string_view name;

    bool operator()(std::size_t index) const { return equal_ignoring_case(resources[index].name, name); }
  };

  // FNV-1a, without the bit in which letter cases differ.
  static std::size_t hash(std::string_view name) {
    std::size_t state = 2166136261U;
    for (const char c : name) state = (state ^ (static_cast<unsigned char>(c) | 0x20U)) * 16777619U;
    return state ^ state >> 16;
  }

  std::vector<ResourceOptions> resources_;
  HashSlots slots_;
};

}  // namespace jobmeta::inline v0_2::detail
