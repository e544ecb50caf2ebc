#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/group/discovery/source.hpp"

namespace jobmeta::inline v0_2::detail {

/// A Source as a constant, which costs a program less to compile. The members mean the same.
struct BuiltInSource {
  using Names = std::array<std::string_view, 5>;

  std::string_view name;
  Precedence precedence = Precedence::scheduler;
  std::optional<LaunchFacts> (*read_launch)(const EnvironmentReader&) = nullptr;
  std::optional<AllocationFacts> (*read_allocation)(const EnvironmentReader&, ProcessRole) = nullptr;
  Names fingerprint{};
  std::string_view proxy_name{};
  Names job_variables{};
  std::string_view task_pid_variable{};
  std::string_view daemon_name{};
};

inline std::vector<std::string> names_in(const BuiltInSource::Names& names) {
  return {names.begin(), std::find(names.begin(), names.end(), std::string_view())};
}

inline void add_source(const BuiltInSource& built_in, std::vector<Source>& sources) {
  Source& source = sources.emplace_back();
  source.name = built_in.name;
  source.precedence = built_in.precedence;
  source.read_launch = built_in.read_launch;
  source.read_allocation = built_in.read_allocation;
  source.fingerprint = names_in(built_in.fingerprint);
  source.proxy_name = built_in.proxy_name;
  source.job_variables = names_in(built_in.job_variables);
  source.task_pid_variable = built_in.task_pid_variable;
  source.daemon_name = built_in.daemon_name;
}

}  // namespace jobmeta::inline v0_2::detail
