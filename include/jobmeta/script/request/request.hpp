#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/request/detail/job_id_text.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"

// The request that every built-in machine takes. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

inline std::vector<ResourceOptions> common_resources() {
  std::vector<ResourceOptions> resources;
  const auto add = [&](const char* name, Format format, const char* description) -> ResourceOptions& {
    resources.push_back({.name = name, .format = format, .description = description});
    if (format == Format::integer || format == Format::time) resources.back().min = 1;
    return resources.back();
  };
  add("mpi", Format::integer, "tasks in all");
  add("omp", Format::integer, "cores, and threads, of each task").default_value = 1;
  add("nodes", Format::integer, "nodes in all");
  add("mpi_per_node", Format::integer, "most tasks on one node");
  add("cores_per_node", Format::integer, "cores that a node has");
  add("gpus_per_node", Format::integer, "GPUs on each node").min = 0;
  add("memory_per_node", Format::size, "memory on each node, such as 2.5G");
  add("time", Format::time, "time limit, such as 1h30m");
  add("queue", Format::text, "queue or partition");
  add("account", Format::text, "account or project to charge");
  add("jobname", Format::text, "name of the job");
  add("output", Format::text, "file for standard output");
  add("error", Format::text, "file for standard error");
  add("array", Format::text, "indices, such as 1-100, 1-9:2, 1,3,8 or 1-100%4");
  add("dependency", Format::text, "jobs to wait for, such as afterok:12:13,afterany:14");
  add("exclusive", Format::boolean, "share no node with other jobs");
  add("launcher", Format::text, "program that starts the tasks, or none");
  return resources;
}

/// How the tasks lie on nodes. `nodes` and `per_node` are both known, or both left to the scheduler.
struct Shape {
  std::int64_t mpi = 1;
  std::int64_t omp = 1;
  std::optional<std::int64_t> nodes;
  std::optional<std::int64_t> per_node;
  bool asks_nodes = false;  // As opposed to following from the rest.
  bool asks_per_node = false;

  bool is_even() const { return nodes && *nodes * *per_node == mpi; }

  /// Whether full nodes and a last one with the rest come to `nodes`.
  bool fills_nodes() const { return divide_up(mpi, *per_node) == nodes; }

  struct Chunk {
    std::int64_t nodes;
    std::int64_t tasks;
  };

  /// The tasks spread evenly, fuller nodes first; a chunk for each task if the nodes are unknown.
  std::vector<Chunk> chunks() const {
    if (!nodes) return {{mpi, 1}};
    const std::int64_t fuller = mpi % *nodes;
    if (fuller == 0) return {{*nodes, mpi / *nodes}};
    return {{fuller, mpi / *nodes + 1}, {*nodes - fuller, mpi / *nodes}};
  }
};

/// A count that schedulers can hold; nothing if the resource is absent or unset.
inline std::optional<std::int64_t> count_of(Evaluation& values, std::string_view name,
                                            std::int64_t least = 1) {
  const auto index = values.table().find(name);
  if (!index || !values.value(*index).has_value()) return std::nullopt;
  const Value& value = values.value(*index);
  const std::optional<Quantity> count = value.plain_quantity();
  if (!count || count->amount < least || count->amount > INT32_MAX) {
    throw ValueError(cat({name, ": expected ", least, " to ", INT32_MAX, ", found ", excerpt(value.text())}));
  }
  return count->amount.ceil();
}

/// Any two of mpi, nodes and mpi_per_node give the third; cores_per_node stands in for a missing one.
inline Shape solve_shape(Evaluation& values) {
  const auto mpi = count_of(values, "mpi");
  const auto cores = count_of(values, "cores_per_node");
  Shape shape{1, count_of(values, "omp").value_or(1), count_of(values, "nodes"),
              count_of(values, "mpi_per_node")};
  shape.asks_nodes = shape.nodes.has_value();
  shape.asks_per_node = shape.per_node.has_value();
  const auto check_fits = [&](std::int64_t tasks) {
    if (cores && tasks * shape.omp > *cores) {
      throw ValueError(
          cat({tasks, " task(s) of omp=", shape.omp, " cores do not fit in cores_per_node=", *cores}));
    }
  };
  check_fits(1);
  const std::int64_t capacity = shape.per_node.value_or(cores ? *cores / shape.omp : 1);
  shape.mpi = mpi ? *mpi : shape.nodes ? *shape.nodes * capacity : shape.per_node.value_or(1);
  if (shape.mpi > INT32_MAX / shape.omp) {
    throw ValueError(cat({"the job asks for more than ", INT32_MAX, " cores"}));
  }
  if (!shape.nodes && (shape.per_node || cores || shape.mpi == 1)) {
    shape.nodes = divide_up(shape.mpi, capacity);
  }
  if (!shape.nodes) return shape;
  if (*shape.nodes > shape.mpi) {
    throw ValueError(cat({"nodes=", *shape.nodes, " is more than mpi=", shape.mpi, " tasks can use"}));
  }
  const std::int64_t fullest = divide_up(shape.mpi, *shape.nodes);
  if (shape.per_node && shape.per_node != fullest && !shape.fills_nodes()) {
    throw ValueError(cat({"mpi=", shape.mpi, ", nodes=", *shape.nodes, " and mpi_per_node=", *shape.per_node,
                          " contradict each other; give any two"}));
  }
  if (!shape.per_node || shape.nodes == 1) shape.per_node = fullest;
  check_fits(*shape.per_node);
  return shape;
}

/// Solves the shape and lets formulas and limits see what follows from it.
inline Shape settle_shape(Evaluation& values) {
  const Shape asked = solve_shape(values);
  const ResourceTable& table = values.table();
  const bool asks_mpi = values.value("mpi").has_value();
  const int asked_for = (asks_mpi ? 1 : 0) + (asked.asks_nodes ? 1 : 0) + (asked.asks_per_node ? 1 : 0);
  const bool is_assumed = asked_for + (values.value("cores_per_node").has_value() ? 1 : 0) < 2;
  values.set_fallback(table.index_of("mpi"), asked.mpi, is_assumed && !asks_mpi);
  if (asked.nodes) {
    values.set_fallback(table.index_of("nodes"), *asked.nodes, is_assumed && !asked.asks_nodes);
    values.set_fallback(table.index_of("mpi_per_node"), *asked.per_node, is_assumed && !asked.asks_per_node);
  }
  Shape shape = solve_shape(values);  // A formula may have a value only now.
  shape.asks_nodes = asked.asks_nodes;
  shape.asks_per_node = asked.asks_per_node;
  return shape;
}

/// The indices of a job array: `FIRST[-LAST[:STEP]],...[%LIMIT]`.
struct JobArray {
  struct Range {
    std::int64_t first;
    std::int64_t last;  // An index itself.
    std::int64_t step;

    std::string text() const {
      return first == last ? cat({first}) : cat({first, "-", last, step == 1 ? "" : cat({":", step})});
    }
  };

  std::vector<Range> ranges;
  std::optional<int> limit;  // Of elements that run at once.

  static JobArray parse(std::string_view text) {
    std::string_view rest = trim(text);
    const auto fail = [&] {
      throw ValueError(
          cat({"array: expected ascending indices such as 1-100, 1-9:2, 1,3,8 or 1-100%4, found ",
               excerpt(text)}));
    };
    const auto take_number = [&](std::int64_t least) {
      const int number = parse_integer<int>(take_while(rest, decimal_digits)).value_or(-1);
      if (number < least) fail();
      return number;
    };
    JobArray array;
    do {
      const int first = take_number(array.ranges.empty() ? 0 : array.ranges.back().last + 1);
      const bool is_range = skip(rest, "-");
      const int last = is_range ? take_number(first) : first;
      const int step = is_range && skip(rest, ":") ? take_number(1) : 1;
      array.ranges.push_back({first, last - (last - first) % step, step});
    } while (skip(rest, ","));
    if (skip(rest, "%")) array.limit = take_number(1);
    if (!rest.empty()) fail();
    return array;
  }

  std::string indices() const {
    std::string list;
    for (const Range& range : ranges) append_item(list, ",", range.text());
    return list;
  }

  std::string limit_suffix() const { return limit ? cat({"%", *limit}) : ""; }
};

/// One job to wait for. The text is `KIND:ID[:ID...],...`; ids without a kind must succeed.
struct Dependency {
  enum Kind : std::size_t { succeeded, ended, failed, started };

  /// A scheduler's word for each kind, in that order.
  using Words = std::array<std::string_view, 4>;
  static constexpr Words portable_words{"afterok", "afterany", "afternotok", "after"};

  Kind kind;
  std::string job;

  static std::vector<Dependency> parse(std::string_view text) {
    std::vector<Dependency> all;
    const auto fail = [&] {
      throw ValueError(
          cat({"dependency: expected job ids after afterok:, afterany:, afternotok: or after:, found ",
               excerpt(text)}));
    };
    Kind kind = succeeded;
    for (std::string_view rest : split(text, ", ")) {
      if (!contains(rest, ':') && kind != succeeded) fail();  // It could be meant as either kind.
      if (contains(rest, ':')) {
        const std::string_view word = take_until(rest, ':');
        std::size_t index = 0;
        while (index < portable_words.size() && portable_words.at(index) != word) ++index;
        if (index == portable_words.size() || rest.empty() || rest.ends_with(':')) fail();
        kind = static_cast<Kind>(index);
      }
      while (!rest.empty()) {
        all.push_back({kind, std::string(take_until(rest, ':'))});
        if (!is_job_id(all.back().job) || all.back().job.starts_with("after")) fail();
      }
    }
    if (all.empty()) fail();
    return all;
  }
};

}  // namespace jobmeta::inline v0_2::detail
