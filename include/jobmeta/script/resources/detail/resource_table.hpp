#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/error.hpp"
#include "jobmeta/core/message.hpp"
#include "jobmeta/script/resources/detail/format.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2::detail {

/// Starts the name of a resource that is a variable for the tasks.
inline constexpr std::string_view variable_prefix = "env.";

/// Resources in the order of their definition, found by name in any letter case, except for variables.
class ResourceTable {
 public:
  ResourceTable() = default;
  explicit ResourceTable(Use use) : use_(use) {}

  Use use() const { return use_; }
  const std::vector<ResourceOptions>& all() const { return resources_; }
  std::size_t size() const { return resources_.size(); }
  const ResourceOptions& operator[](std::size_t index) const { return resources_[index]; }
  ResourceOptions& operator[](std::size_t index) { return resources_[index]; }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The same for a built-in resource, which is not there if the machine has its own of that name.
  std::optional<std::size_t> find_built_in(std::string_view name) const {
    const std::optional<std::size_t> index = find(name);
    return index && resources_[*index].own ? std::nullopt : index;
  }

  /// Throws ValueError, with the nearest name.
  std::size_t index_of(std::string_view name) const {
    if (const auto index = find(name)) return *index;
    throw ValueError(unknown(name));
  }

  /// The message for a name that is not in the table.
  std::string unknown(std::string_view name) const {
    const auto* synonym = std::ranges::find(synonyms, name, &Synonym::theirs);
    if (synonym != synonyms.end() && find(synonym->ours)) {
      return cat({"unknown resource ", excerpt(name), "; did you mean ", excerpt(synonym->ours), "?"});
    }
    std::vector<std::string_view> names;
    for (const ResourceOptions& resource : resources_) names.emplace_back(resource.name);
    return unknown_word("resource", name, names);
  }

  /// Adds a resource, or replaces the one of its name. One of the machine's own does not take a built-in's
  /// place in the order. Returns its index.
  std::size_t put(ResourceOptions resource) {
    if (const auto built_in = resource.own ? find_built_in(resource.name) : std::nullopt) erase(*built_in);
    const std::size_t index = indices_.try_emplace(resource.name, size()).first->second;
    if (index == size()) resources_.emplace_back();
    resources_[index] = std::move(resource);
    return index;
  }

 private:
  void erase(std::size_t index) {
    indices_.erase(resources_[index].name);
    resources_.erase(resources_.begin() + static_cast<std::ptrdiff_t>(index));
    for (std::size_t i = index; i < size(); ++i) indices_[resources_[i].name] = i;
  }

  // An order of names in which letter case counts only between two variables.
  struct NameOrder {
    using is_transparent = void;

    bool operator()(std::string_view a, std::string_view b) const {
      if (a.size() != b.size()) return a.size() < b.size();
      const bool is_variable = a.starts_with(variable_prefix);
      if (is_variable != b.starts_with(variable_prefix)) return is_variable;
      if (is_variable) return a < b;
      const auto [in_a, in_b] =
          std::ranges::mismatch(a, b, [](char x, char y) { return x == y || to_lower(x) == to_lower(y); });
      return in_a != a.end() && to_lower(*in_a) < to_lower(*in_b);
    }
  };

  // What schedulers call the resources of the built-in machines.
  struct Synonym {
    std::string_view theirs;
    std::string_view ours;
  };
  static constexpr std::array<Synonym, 8> synonyms{{
      {"partition", "queue"},
      {"ntasks", "mpi"},
      {"tasks", "mpi"},
      {"threads", "omp"},
      {"cpus_per_task", "cores_per_task"},
      {"ppn", "mpi_per_node"},
      {"ntasks_per_node", "mpi_per_node"},
      {"project", "account"},
  }};

  std::vector<ResourceOptions> resources_;
  std::map<std::string, std::size_t, NameOrder> indices_;
  Use use_ = Use::directives;
};

}  // namespace jobmeta::inline v0_2::detail
