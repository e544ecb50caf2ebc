#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/detail/spelling.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/request/detail/built_in_resources.hpp"
#include "jobmeta/script/resources/detail/definition.hpp"

// A Request through a dialect's table.
namespace jobmeta::inline v0_2::detail {

/// Gives the values of one row.
struct OptionValues {
  const Dialect& dialect;
  const Request& request;

  Option::Values operator()(Option::Elsewhere /*nothing*/) const { return {}; }
  Option::Values operator()(Option::Unsupported /*nothing*/) const { return {}; }
  Option::Values operator()(Option::Code code) const { return code(request); }
  Option::Values operator()(Option::Total total) const { return {cat({request.*total})}; }
  Option::Values operator()(Option::Switch is_on) const { return Option::Values(request.*is_on ? 1 : 0); }

  Option::Values operator()(Option::Count count) const {
    if (!(request.*count)) return {};
    return {cat({*(request.*count)})};
  }

  Option::Values operator()(Option::Text text) const {
    if (!(request.*text)) return {};
    return {directive_word(&dialect, *(request.*text))};
  }
};

/// Tells whether a request asks for a built-in resource.
struct IsAsked {
  const Request& request;

  bool operator()(std::monostate /*none*/) const { return false; }

  template <class T>
  bool operator()(T Request::*member) const {
    return request.*member != T();
  }
};

inline void require_row(const Dialect& dialect, const Request& request, std::string_view resource) {
  if (request.is_left_to_site(resource)) return;
  const auto is_for_it = [&](const Option& option) { return option.resource == resource; };
  const auto row = std::ranges::find_if(dialect.options, is_for_it);
  if (row == dialect.options.end())
    throw Refusal(resource, "it has no option for this; give the resource a flag");
  if (const auto* unsupported = std::get_if<Option::Unsupported>(&row->value)) {
    throw Refusal(resource, std::string(unsupported->reason));
  }
}

/// Throws Refusal for whatever the request has and the dialect would drop.
inline void refuse_unsupported(const Dialect& dialect, const Request& request) {
  if (request.asks_nodes) require_row(dialect, request, "nodes");
  if (request.asks_mpi_per_node) require_row(dialect, request, "mpi_per_node");
  if (request.mpi > 1) require_row(dialect, request, "mpi");
  if (request.omp > 1) require_row(dialect, request, "omp");
  if (request.cores_per_task != request.omp) require_row(dialect, request, "cores_per_task");
  if (request.asks_gpus_per_node) require_row(dialect, request, "gpus_per_node");
  if (request.asks_gpus_per_task) require_row(dialect, request, "gpus_per_task");
  if (request.memory_per_node) require_row(dialect, request, "memory_per_node");
  if (request.memory_per_core) require_row(dialect, request, "memory_per_core");
  for (const BuiltInResource& resource : built_in_resources) {
    if (std::visit(IsAsked{request}, resource.member)) require_row(dialect, request, resource.name);
  }
  for (const Dependency& dependency : request.dependencies) {
    if (dependency.kind == Dependency::Kind::singleton) {
      if (!dialect.takes_singleton) throw Refusal("dependency", "it has nothing like Slurm's singleton");
    } else if (dialect.is_job_id != nullptr && !dialect.is_job_id(dependency.job)) {
      throw Refusal("dependency", cat({"expected one of its job ids, found ", excerpt(dependency.job)}));
    }
  }
}

/// Two directives for one option would leave the scheduler to drop either.
inline void refuse_second_directive(const Dialect& dialect, const Option& option, const Request& request) {
  for (const Directive& own : request.site_directives) {
    if (option.adds_up || !spells(own, option)) continue;
    throw resource_error(own.resource, cat({"a built-in resource already writes ", dialect.pragma, " ",
                                            trim(option.flag), "; set that one instead"}));
  }
}

/// The dialect's directives for `request`, then the site's own. Throws ValueError, or Refusal.
inline std::vector<Directive> write_options(const Dialect& dialect, const Request& request) {
  refuse_unsupported(dialect, request);
  std::vector<Directive> directives;
  for (const Option& option : dialect.options) {
    const bool is_for_cores = option.resource == "cores_per_task";
    if (is_for_cores ? request.leaves_cores_to_site() : request.is_left_to_site(option.resource)) continue;
    Option::Values values = for_resource(option.resource, [&] {
      return std::visit(OptionValues{dialect, request}, option.value);
    });
    if (!values.empty()) refuse_second_directive(dialect, option, request);
    for (std::string& value : values) {
      directives.push_back({std::string(option.resource), std::string(option.flag), std::move(value)});
    }
  }
  directives.insert(directives.end(), request.site_directives.begin(), request.site_directives.end());
  return directives;
}

}  // namespace jobmeta::inline v0_2::detail
