#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/shell.hpp"
#include "jobmeta/group/detail/export_marker.hpp"
#include "jobmeta/group/detail/gpus.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"

// Settings for other programs. Each throws NoAnswerError if the group is incomplete or lacks a needed value.
namespace jobmeta::inline v0_2 {
namespace detail {

inline void add_variable(std::vector<Variable>& variables, const char* name, const Piece& value) {
  variables.push_back({name, std::string(value.view())});
}

template <class T>
void add_if_known(std::vector<Variable>& variables, const char* name, const std::optional<T>& value) {
  if (value) add_variable(variables, name, *value);
}

/// The value that the launcher gave to a framework's variable, if it must stay.
inline std::optional<std::string> given_value(const Group& group, std::string_view name) {
  for (const Variable& variable : GroupAccess::facts(group).launch.given) {
    if (variable.name == name) return variable.value;
  }
  return std::nullopt;
}

inline void add_marker(std::vector<Variable>& variables, const char* marker, const Group& group) {
  add_variable(variables, marker,
               marker_value(group.rank(), group.size(), GroupAccess::facts(group).launch_id));
}

/// Whether this is a master whose container exposes its port under another number.
inline bool listens_behind_mapping(const Group& group) {
  return group.is_master() && group.listen_port() != group.master_port();
}

/// Throws NoAnswerError unless the group is known to have one process on each of its nodes. A rank that is
/// alone on its own node cannot tell that of the others.
inline void require_one_per_node(const Group& group) {
  const int size = group.size();
  const bool shares_node = group.local_size() > 1;
  if (!group.node_count() && size > 1 && !shares_node) {
    throw NoAnswerError(cat(
        {"torchrun must start once on each node, but the environment does not tell on how many nodes these ",
         size, " tasks are; ", advice_to_ask}));
  }
  const int nodes = group.node_count().value_or(size);
  if (nodes == size && !shares_node) return;
  const std::string problem = nodes > size ? cat({"this is one process in a job of ", nodes, " nodes"})
                                           : cat({"some of these ", size, " tasks share a node"});
  throw NoAnswerError(cat({"torchrun must start once on each node, but ", problem,
                           "; launch one task on each, as mpi_per_node=1 does"}));
}

/// Throws NoAnswerError unless every rank's host is known. The second of two ranks may know both, but the
/// first would not.
inline void require_all_hosts(const Group& group) {
  const GroupFacts& facts = GroupAccess::facts(group);
  if (group.size() == 1 || facts.layout || facts.roster) return;
  throw NoAnswerError(cat({"TF_CONFIG lists every rank, but some are on an unknown host; ", advice_to_ask}));
}

/// A variable that the settings with `marker` have only at times.
struct OptionalSetting {
  std::string_view marker;
  std::string_view name;
};

inline constexpr auto optional_settings = std::to_array<OptionalSetting>({
    {"JOBMETA_SOURCE", "JOBMETA_RANK"},
    {"JOBMETA_SOURCE", "JOBMETA_SIZE"},
    {"JOBMETA_SOURCE", "JOBMETA_LOCAL_RANK"},
    {"JOBMETA_SOURCE", "JOBMETA_LOCAL_SIZE"},
    {"JOBMETA_SOURCE", "JOBMETA_NODE_INDEX"},
    {"JOBMETA_SOURCE", "JOBMETA_NODE_COUNT"},
    {"JOBMETA_SOURCE", "JOBMETA_MASTER_ADDR"},
    {"JOBMETA_SOURCE", "JOBMETA_MASTER_PORT"},
    {torch_marker, "LOCAL_RANK"},
    {torch_marker, "LOCAL_WORLD_SIZE"},
    {jax_marker, "JAX_COORDINATOR_BIND_ADDRESS"},
    {jax_marker, "JAX_LOCAL_DEVICE_IDS"},
});

inline bool has_variable(const std::vector<Variable>& variables, std::string_view name) {
  return std::any_of(variables.begin(), variables.end(),
                     [&](const Variable& each) { return each.name == name; });
}

}  // namespace detail

/// JOBMETA_SOURCE, _RANK, _SIZE, _LOCAL_RANK, _LOCAL_SIZE, _NODE_INDEX, _NODE_COUNT, _MASTER_ADDR and
/// _MASTER_PORT, less those that are unknown.
[[nodiscard]] inline std::vector<Variable> jobmeta_variables(const Group& group) {
  std::vector<Variable> out{{"JOBMETA_SOURCE", group.source()}};
  detail::add_if_known(out, "JOBMETA_RANK", group.complete() ? group.known_rank() : group.rank());
  detail::add_if_known(out, "JOBMETA_SIZE", group.known_size());
  detail::add_if_known(out, "JOBMETA_LOCAL_RANK", group.local_rank());
  detail::add_if_known(out, "JOBMETA_LOCAL_SIZE", group.local_size());
  detail::add_if_known(out, "JOBMETA_NODE_INDEX", group.node_index());
  detail::add_if_known(out, "JOBMETA_NODE_COUNT", group.node_count());
  detail::add_if_known(out, "JOBMETA_MASTER_ADDR", group.master_address());
  detail::add_if_known(out, "JOBMETA_MASTER_PORT", group.master_port());
  return out;
}

/// For torch.distributed's env:// method, with a marker by which discover() knows these from torchrun's.
[[nodiscard]] inline std::vector<Variable> torch_variables(const Group& group) {
  std::vector<Variable> out;
  detail::add_variable(out, "RANK", group.rank());
  detail::add_variable(out, "WORLD_SIZE", group.size());
  detail::add_if_known(out, "LOCAL_RANK", group.local_rank());
  detail::add_if_known(out, "LOCAL_WORLD_SIZE", group.local_size());
  Endpoint master = group.master_endpoint();
  // Rank 0 listens on MASTER_PORT and then connects to itself, so it needs the port inside its container.
  if (detail::listens_behind_mapping(group)) master = {"localhost", *group.listen_port()};
  detail::add_variable(out, "MASTER_ADDR", master.host);
  // Where torchrun's agent holds a port, every worker must connect to that one.
  detail::add_variable(out, "MASTER_PORT",
                       detail::given_value(group, "MASTER_PORT").value_or(detail::cat({master.port})));
  if (!detail::GroupAccess::facts(group).launch.sets_torch_variables) {
    detail::add_marker(out, detail::torch_marker, group);
  }
  return out;
}

/// What torchrun reads in place of --nnodes, --node-rank, --master-addr and --master-port. The group must
/// have one process on each node, which is to start that node's torchrun.
[[nodiscard]] inline std::vector<Variable> torchrun_variables(const Group& group) {
  detail::require_one_per_node(group);
  const Endpoint master = group.master_endpoint();
  if (group.listen_port() != master.port) {
    throw NoAnswerError(
        detail::cat({"torchrun tells every node the port that it listens on, but port ", *group.listen_port(),
                     " is exposed as ", master.port, "; expose a port under its own number"}));
  }
  std::vector<Variable> out;
  detail::add_variable(out, "PET_NNODES", group.size());
  detail::add_variable(out, "PET_NODE_RANK", group.rank());
  detail::add_variable(out, "PET_MASTER_ADDR", master.host);
  detail::add_variable(out, "PET_MASTER_PORT", master.port);
  if (!detail::given_value(group, "PET_NODE_RANK")) detail::add_marker(out, detail::torchrun_marker, group);
  return out;
}

/// The arguments of jax.distributed.initialize(). Ranks that see the same GPUs divide them.
[[nodiscard]] inline std::vector<Variable> jax_variables(const Group& group) {
  std::vector<Variable> out;
  detail::add_variable(out, "JAX_PROCESS_ID", group.rank());
  detail::add_variable(out, "JAX_NUM_PROCESSES", group.size());
  detail::add_variable(out, "JAX_COORDINATOR_ADDRESS", group.master_endpoint().text());
  if (detail::listens_behind_mapping(group)) {
    detail::add_variable(out, "JAX_COORDINATOR_BIND_ADDRESS", Endpoint{"::", *group.listen_port()}.text());
  }
  // Left unset under srun or mpirun, JAX would take the one device that has the local rank's number.
  detail::add_if_known(
      out, "JAX_LOCAL_DEVICE_IDS",
      detail::own_devices(detail::GroupAccess::facts(group).gpus, group.local_rank(), group.local_size()));
  if (!detail::given_value(group, "JAX_PROCESS_ID")) detail::add_marker(out, detail::jax_marker, group);
  return out;
}

/// TF_CONFIG, with every member a worker. A worker listens on the master's port plus its local rank or, if it
/// exposes only certain ports, on the master's port inside its container. A TF_CONFIG that describes this
/// group already is passed on as it is.
[[nodiscard]] inline std::vector<Variable> tensorflow_variables(const Group& group) {
  if (const auto config = detail::given_value(group, "TF_CONFIG")) return {{"TF_CONFIG", *config}};
  const int own_rank = group.rank();
  const Endpoint master = group.master_endpoint();
  detail::require_all_hosts(group);
  const Port base = *group.listen_port();
  std::string workers;
  for (const Member& member : group.members()) {
    const std::string address = member.is_master() ? master.host : member.address();
    const int port = base + (member.exposed_ports.empty() ? member.local_rank.value_or(0) : 0);
    if (port > UINT16_MAX) {
      throw ValueError(detail::cat({"port ", base, " leaves no room for every local rank"}));
    }
    if (!detail::is_host_name(address)) {
      throw ValueError(detail::cat({"expected a host name or address, found ", excerpt(address)}));
    }
    Endpoint worker{address, static_cast<Port>(port)};
    // A worker binds the port in its own entry, which is the one inside its container.
    if (!member.exposed_ports.empty() && member.rank != own_rank) worker.port = member.endpoint(base).port;
    detail::append_item(workers, ",", detail::cat({"\"", worker.text(), "\""}));
  }
  std::vector<Variable> out{
      {"TF_CONFIG", detail::cat({R"({"cluster":{"worker":[)", workers,
                                 R"(]},"task":{"type":"worker","index":)", own_rank, "}}"})}};
  detail::add_marker(out, detail::tensorflow_marker, group);
  return out;
}

/// The variables to unset beside `settings`: those that an earlier export of their kind left in
/// `environment`, and that now have no value.
[[nodiscard]] inline std::vector<std::string> outdated_variables(
    const std::vector<Variable>& settings, const Environment& environment = Environment::current()) {
  std::vector<std::string> names;
  for (const auto& [marker, name] : detail::optional_settings) {
    const bool is_left = environment.has(marker) && environment.has(name);
    if (is_left && detail::has_variable(settings, marker) && !detail::has_variable(settings, name))
      names.emplace_back(name);
  }
  return names;
}

/// `export NAME=value` lines that are safe to `eval`. Throws ValueError for a name that a shell refuses.
[[nodiscard]] inline std::string export_lines(const std::vector<Variable>& variables) {
  std::string out;
  for (const auto& [name, value] : variables) {
    if (name.empty() || detail::is_digit(name[0]) || !detail::is_alphanumeric_or(name, "_")) {
      throw ValueError(detail::cat({"expected a variable's name, found ", excerpt(name)}));
    }
    detail::append(out, {"export ", name, "=", shell_quote(value), "\n"});
  }
  return out;
}

}  // namespace jobmeta::inline v0_2
