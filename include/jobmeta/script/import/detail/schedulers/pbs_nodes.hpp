#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/import/detail/reading.hpp"
#include "jobmeta/script/import/detail/syntax.hpp"

// The two ways in which PBS is asked for nodes: `-l select=` and `-l nodes=`.
namespace jobmeta::inline v0_2::detail::pbs::reader {

struct Chunk {
  std::int64_t count = 1;
  std::optional<std::int64_t> cpus{};
  std::optional<std::int64_t> tasks{};
  std::optional<std::int64_t> threads{};
  std::optional<std::int64_t> gpus{};
  std::optional<std::int64_t> mebibytes{};
  std::string gpu_type{};
  std::string rest{};  // Its other parts.
};

inline constexpr std::string_view size_advice = "a whole number with kb, mb, gb or tb, such as 4500mb";

/// A size may also count words, of eight bytes.
inline std::optional<std::int64_t> parse_pbs_size(std::string_view text) {
  constexpr std::int64_t word_bytes = 8;
  if (!lowered(text).ends_with('w')) return parse_mebibytes(text, "b");
  const std::optional<std::int64_t> words = parse_mebibytes(text.substr(0, text.size() - 1), "b");
  return words ? std::optional(*words * word_bytes) : std::nullopt;
}

inline Chunk read_chunk(Reading& reading, ScriptOption& option, std::string_view text) {
  Chunk chunk;
  for (const std::string_view part : split(text, ":")) {
    std::string_view value = part;
    const std::string name = lowered(take_until(value, '='));
    if (part.data() == text.data() && is_digits(part)) {
      chunk.count = reading.count_in(option, part).value_or(1);
    } else if (name == "ncpus" || name == "ppn") {
      chunk.cpus = reading.count_in(option, value, 0);
    } else if (name == "mpiprocs") {
      chunk.tasks = reading.count_in(option, value, 0);
    } else if (name == "ompthreads") {
      chunk.threads = reading.count_in(option, value);
    } else if (name == "ngpus" || name == "gpus") {
      chunk.gpus = reading.count_in(option, value, 0);
    } else if (name == "mem") {
      chunk.mebibytes = parse_pbs_size(value);
      if (!chunk.mebibytes) reading.refuse(option, size_advice);
      if (reading.syntax.scheduler == "torque" && option.flag == "-l nodes")
        reading.refuse(option, "the memory after a comma, not a colon");
    } else if (is_one_of(name, {"ncpu", "cpus", "mpiproc", "ompthread"})) {
      reading.refuse(option, "ncpus, mpiprocs or ompthreads");
    } else if (name == "gpu_type") {
      chunk.gpu_type = value;
    } else {
      append_item(chunk.rest, ":", part);
    }
  }
  return chunk;
}

/// Whether the second chunk is the first with fewer tasks, as for tasks that do not divide evenly.
inline bool is_remainder(const Chunk& first, const Chunk& second) {
  if (!first.tasks || !second.tasks || second.tasks >= first.tasks) return false;
  const auto fits = [&](std::optional<std::int64_t> Chunk::*amount) {
    const std::optional<std::int64_t> a = first.*amount;
    const std::optional<std::int64_t> b = second.*amount;
    return a == b || (a && b && Rational(*a) * *second.tasks == Rational(*b) * *first.tasks);
  };
  return (second.count == 1 || *second.tasks + 1 == first.tasks) && fits(&Chunk::cpus) &&
         fits(&Chunk::gpus) && fits(&Chunk::mebibytes) && first.threads == second.threads &&
         first.rest == second.rest && first.gpu_type == second.gpu_type;
}

inline void read_amounts(Reading& reading, ScriptOption& option, const Chunk& first, const Chunk& last) {
  const bool has_nodes = reading.counts.nodes.has_value();
  if (first.gpus > 0) {
    if (has_nodes && first.gpus == last.gpus) {
      reading.set("gpus_per_node", *first.gpus, option);
    } else {
      reading.set("gpus_per_task", divide_up(*first.gpus, first.tasks.value_or(1)), option);
    }
    if (!first.gpu_type.empty()) reading.set("gpu_type", first.gpu_type, option);
  }
  if (first.mebibytes > 0) {
    const bool is_of_node = has_nodes && first.mebibytes == last.mebibytes;
    reading.set_mebibytes(is_of_node ? "memory_per_node" : "memory_per_core",
                          is_of_node ? *first.mebibytes : divide_up(*first.mebibytes, first.cpus.value_or(1)),
                          option);
  }
  if (!first.rest.empty()) reading.set("constraint", first.rest, option);
}

/// `is_select` tells PBS Pro's chunks, which have one task by default, from nodes, which have one for each
/// core. Chunks count as nodes unless they may be placed freely.
inline void read_chunks(Reading& reading, ScriptOption& option, bool is_select, std::string_view placing) {
  std::vector<Chunk> chunks;
  for (const std::string_view text : split(option.value, "+"))
    chunks.push_back(read_chunk(reading, option, text));
  if (chunks.empty()) return reading.refuse(option, "the number of nodes");
  const Chunk& first = chunks.front();
  const Chunk& last = chunks.back();
  const bool names_host = !is_select && !is_digit(option.value.front());
  const bool is_packed = placing == "pack" && (first.count > 1 || chunks.size() > 1);
  if (chunks.size() > 2 || (chunks.size() == 2 && !is_remainder(first, last)) || names_host || is_packed ||
      first.cpus == 0 || last.tasks == 0) {
    return reading.leave_unknown(option, "nodes", "asks for nodes that no request can describe",
                                 "give the counts yourself");
  }

  Counts& counts = reading.counts;
  counts.line = option.line;
  const std::int64_t count = first.count + (chunks.size() == 2 ? last.count : 0);
  const bool is_one_task = first.tasks.value_or(1) == 1;
  const bool is_free =
      is_select && is_one_task && (placing == "free" || (placing.empty() && first.cpus == 1));
  if (!is_free) counts.nodes = count;
  counts.threads = first.threads;
  if (first.tasks) {
    counts.tasks = first.count * *first.tasks + (chunks.size() == 2 ? last.count * *last.tasks : 0);
    if (!is_free) counts.tasks_per_node = first.tasks;
    if (first.cpus) counts.cores_per_task = std::max<std::int64_t>(*first.cpus / *first.tasks, 1);
  } else if (first.cpus || !is_select) {
    counts.slots = count * first.cpus.value_or(1);
    if (is_select) counts.tasks = count;
  }
  read_amounts(reading, option, first, last);
}

}  // namespace jobmeta::inline v0_2::detail::pbs::reader
