#pragma once

#include "jobmeta/core/language.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jobmeta::inline v0_2::detail {

/// A host list as ranges. `r[1-2]n[1,3-4]x` is one Pattern of two Brackets, three Runs and the suffix `x`.
/// The parts lie in shared arrays, so that a list of a million single names stays small.
struct HostlistData {
  /// A stretch of one of the arrays.
  struct Part {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };
  struct Run {
    std::uint64_t first;
    std::uint32_t count;
    std::uint32_t before;  // How many numbers the bracket's earlier runs have.
    std::uint32_t width;   // Shorter numbers get leading zeros.
  };
  struct Bracket {
    Part prefix;
    Part runs;
    std::uint32_t count;
  };
  struct Pattern {
    Part brackets;
    Part suffix;
    std::uint32_t before;  // How many hosts the earlier patterns have.
  };

  std::string characters;
  std::vector<Run> runs;
  std::vector<Bracket> brackets;
  std::vector<Pattern> patterns;
  std::size_t size = 0;

  std::string_view text(Part part) const { return {characters.data() + part.offset, part.size}; }
  std::span<const Run> runs_of(const Bracket& bracket) const {
    return std::span(runs).subspan(bracket.runs.offset, bracket.runs.size);
  }
  std::span<const Bracket> brackets_of(const Pattern& pattern) const {
    return std::span(brackets).subspan(pattern.brackets.offset, pattern.brackets.size);
  }

  /// How many names lie between two numbers of `bracket` in its pattern. As in Slurm, the last bracket varies
  /// fastest, and then the others from left to right.
  std::size_t stride(const Pattern& pattern, const Bracket& bracket) const {
    const std::span<const Bracket> all = brackets_of(pattern);
    if (&bracket == &all.back()) return 1;
    std::size_t names = all.back().count;
    for (const Bracket* earlier = all.data(); earlier != &bracket; ++earlier) names *= earlier->count;
    return names;
  }
};

}  // namespace jobmeta::inline v0_2::detail
