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
#include "jobmeta/script/launchers/detail/launch_lines.hpp"
#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"
#include "jobmeta/script/writers/detail/request_reader.hpp"

namespace jobmeta::inline v0_2::detail {

/// The script for a Request.
inline std::string write_request(const ComputerData& computer, const Request& request, std::string_view extra,
                                 const Command& command) {
  const Dialect& dialect = *computer.dialect;
  const std::vector<Directive> directives = write_options(dialect, request);
  const ScriptBody body = dialect.body != nullptr ? dialect.body(request) : ScriptBody();

  std::string out;
  out.reserve(usual_script_bytes);
  append_lines(out, computer.options.shebang);
  for (const Directive& directive : directives)
    append(out, {computer.options.pragma, " ", directive.flag, directive.value, "\n"});
  out += take_header(extra);  // Directives end at the first command, so these stay above ours.
  append_lines(out, body.setup);
  if (request.is_array && !dialect.array_index.empty()) {
    append(out, {"export JOBMETA_ARRAY_INDEX=$", dialect.array_index, "\n"});
  }
  append(out, {"export OMP_NUM_THREADS=", request.omp, "\n"});
  append_lines(out, extra);
  if (!command.empty()) {
    const Launch launch{&dialect, computer.options.launchers, request.launcher, body.launcher_options};
    out += launch.lines({command, request.mpi, request.omp, request.nodes, body.host_lister});
    append_lines(out, body.after_command);
  }
  append_lines(out, body.ending);
  return out;
}

/// One call on a machine that starts from a dialect: the settings become a Request, which the dialect writes.
class BuiltInWriter {
 public:
  // mpi, nodes and mpi_per_node follow from each other, which defaults could only say as a cycle. So the
  // layout is solved from a first reading, and formulas and limits see its counts in a second.
  BuiltInWriter(const ComputerData& computer, const Call& call)
      : computer_(computer),
        extra_(call.extra ? *call.extra : computer.options.extra),
        values_(computer.resources, call.given) {
    Evaluation asked(computer.resources, call.given);
    const Request first = solve_layout(asked);
    offer_layout(first, asked.value("mpi").has_value());
    layout_ = solve_layout(values_);  // A formula may have a value only now.
    layout_.asks_nodes = first.asks_nodes;
    layout_.asks_mpi_per_node = first.asks_mpi_per_node;
  }

  Evaluation& values() { return values_; }
  Requirements requirements() { return Requirements(values_, assumed_); }
  bool runs_something() const { return does_work(ShellParser::outline(std::string(extra_))); }

  /// Throws for what the dialect would refuse.
  Request request() {
    Request resolved = resolve();
    explaining_refusals([&] { return write_request(computer_, resolved, "", {}); });
    return resolved;
  }

  std::string script(const Command& command) {
    const Request resolved = resolve();
    check_extra(computer_, extra_, command);
    return explaining_refusals([&] { return write_request(computer_, resolved, extra_, command); });
  }

 private:
  Request resolve() {
    requirements().check();
    values_.check_all();
    return explaining_refusals([&] { return read_request(computer_, values_, layout_); });
  }

  // It takes two counts to fix a layout. With fewer, those that were not asked for are only assumed.
  void offer_layout(const Request& layout, bool asks_mpi) {
    const std::array known{asks_mpi, layout.asks_nodes, layout.asks_mpi_per_node,
                           layout.cores_per_node.has_value()};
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
  std::string_view extra_;
  Evaluation values_;
  ResourceSet assumed_;
  Request layout_;
};

}  // namespace jobmeta::inline v0_2::detail
