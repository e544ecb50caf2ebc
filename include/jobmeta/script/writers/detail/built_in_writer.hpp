#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/detail/extra_text.hpp"
#include "jobmeta/script/dialects/detail/option_writer.hpp"
#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/request/detail/scopes.hpp"
#include "jobmeta/script/request/detail/step_plan.hpp"
#include "jobmeta/script/resources/detail/dropped_values.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"
#include "jobmeta/script/writers/detail/request_reader.hpp"
#include "jobmeta/script/writers/detail/request_script.hpp"
#include "jobmeta/script/writers/detail/setup_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// One call on a machine that starts from a dialect: the settings become a Request, which the dialect writes.
class BuiltInWriter {
 public:
  // mpi, nodes and mpi_per_node follow from each other, which defaults could only say as a cycle. So the
  // layout is solved from a first reading, and formulas and limits see its counts in a second.
  BuiltInWriter(const ComputerData& computer, const Call& call)
      : computer_(computer),
        call_(call),
        extra_(call.extra ? *call.extra : computer.options.extra),
        values_(computer.resources, call.given) {
    Evaluation asked(computer.resources, call.given);
    drop_rival_defaults(asked);
    drop_rival_defaults(values_);
    const Request first = solve_layout(asked);
    offer_layout(first, asked.value("mpi").has_value(), tasks_that_fit(asked, first).has_value());
    layout_ = solve_layout(values_);  // A formula may have a value only now.
    layout_.asks_nodes = first.asks_nodes;
    layout_.asks_mpi_per_node = first.asks_mpi_per_node;
    solve_gpus(values_, layout_);
    solve_memory(values_, layout_);
  }

  Evaluation& values() { return values_; }
  Requirements requirements() { return Requirements(values_, assumed_); }
  bool runs_something() {
    Request setup;
    SetupReader(computer_, call_, values_).read(setup);
    return does_work(ShellParser::outline(cat({extra_, "\n", setup.before, setup.after})));
  }

  /// Throws for what the dialect would refuse.
  Request request(const Steps& steps) {
    Request resolved = resolve(steps);
    explaining_refusals([&] { return write_request(computer_, resolved, ""); });
    return resolved;
  }

  std::string script(const Command& command) {
    return script(command.empty() ? Steps() : Steps{{.command = command}});
  }

  std::string script(const Steps& steps) {
    const Request resolved = resolve(steps);
    check_extra(computer_, extra_, !steps.empty() || !resolved.before.empty() || !resolved.after.empty());
    return explaining_refusals([&] { return write_request(computer_, resolved, extra_); });
  }

 private:
  Request resolve(const Steps& steps) {
    requirements().check();
    values_.check_all();
    refuse_dropped_values(values_, [&](std::size_t index) { return is_written(computer_.resources[index]); });
    Request request = explaining_refusals([&] { return read_request(computer_, values_, layout_); });
    SetupReader(computer_, call_, values_).read(request);
    add_steps(request, steps);
    return request;
  }

  /// Whether a resource's own value goes into the script. The launcher gets even a layout that is hidden.
  bool is_written(const ResourceOptions& resource) const {
    if (resource.hidden)
      return is_one_of(resource.name, {"mpi", "omp", "nodes", "mpi_per_node", "cores_per_node"});
    return !resource.flag.empty() || is_in_version_1(resource.name) || computer_.yields(resource.name) ||
           computer_.is_variable(resource.name);
  }

  // It takes two counts to fix a layout. With fewer, those that were not asked for are only assumed.
  void offer_layout(const Request& layout, bool asks_mpi, bool knows_room) {
    const std::array known{asks_mpi, layout.asks_nodes, layout.asks_mpi_per_node, knows_room};
    const bool is_fixed = std::ranges::count(known, true) >= 2;
    const auto offer = [&](std::string_view name, std::optional<std::int64_t> count, bool is_asked) {
      const std::size_t index = computer_.resources.index_of(name);
      values_.set_fallback(index, count);
      if (count && !is_fixed && !is_asked) assumed_.insert(index);
    };
    offer("mpi", layout.mpi, asks_mpi);
    offer("nodes", layout.nodes, layout.asks_nodes);
    offer("mpi_per_node", layout.mpi_per_node, layout.asks_mpi_per_node);
  }

  template <class Work>
  std::invoke_result_t<Work> explaining_refusals(const Work& work) {
    try {
      return work();
    } catch (const Refusal& refusal) {
      const std::string name = *refusal.resource();
      const std::string value =
          computer_.resources.find(name) ? "=" + excerpt(values_.value(name).text()) : "";
      throw ValueError(
          cat({name, value, " cannot be written for ", computer_.dialect->name, ": ", refusal.what()}),
          {.resource = name});
    }
  }

  const ComputerData& computer_;
  const Call& call_;
  std::string_view extra_;
  Evaluation values_;
  ResourceSet assumed_;
  Request layout_;
};

}  // namespace jobmeta::inline v0_2::detail
