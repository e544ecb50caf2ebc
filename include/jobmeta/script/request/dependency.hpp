#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/request/detail/job_id_text.hpp"

namespace jobmeta::inline v0_2 {

/// One thing that a job waits for.
struct Dependency {
  enum class Kind {
    succeeded,  ///< `afterok`
    ended,      ///< `afterany`
    failed,     ///< `afternotok`
    started,    ///< `after`
    singleton,  ///< The end of the user's other jobs of the same name. It has no `job`.
  };

  Kind kind = Kind::succeeded;
  std::string job{};  ///< As submit() gave it, with the `;cluster` if it has one.

  /// Reads `KIND:ID[:ID...],...`. Ids without a kind must succeed. Throws ValueError.
  [[nodiscard]] static std::vector<Dependency> parse(std::string_view text) {
    const auto malformed = [&] {
      return detail::resource_error(
          "dependency",
          "expected job ids after afterok:, afterany:, afternotok: or after:, found " + excerpt(text));
    };
    std::vector<Dependency> all;
    for (std::string_view item : detail::split(text, ", ")) {
      if (item == "singleton") {
        all.push_back({Kind::singleton});
        continue;
      }
      Kind kind = Kind::succeeded;
      if (detail::contains(item, ':')) {
        const auto* word = std::ranges::find(words, detail::take_until(item, ':'), &Word::name);
        if (word == words.end() || word->value == Kind::singleton) throw malformed();
        kind = word->value;
      } else if (!all.empty() && all.back().kind != Kind::succeeded && !all.back().job.empty()) {
        throw malformed();  // In afterany:1,2 the 2 could be meant as either kind.
      }
      if (item.empty() || item.ends_with(':')) throw malformed();
      while (!item.empty()) {
        const std::string_view job = detail::take_until(item, ':');
        if (!is_address(job) || job.starts_with("after")) throw malformed();
        all.push_back({kind, std::string(job)});
      }
    }
    if (all.empty()) throw malformed();
    return all;
  }

  /// The word for its kind, as parse() reads it.
  [[nodiscard]] std::string_view word() const { return detail::name_of(kind, words); }

  /// `afterok:12`, or `singleton`.
  [[nodiscard]] std::string text() const { return detail::cat({word(), job.empty() ? "" : ":", job}); }

  bool operator==(const Dependency&) const = default;

 private:
  using Word = detail::Named<Kind>;

  static constexpr std::array<Word, 5> words{{
      {"afterok", Kind::succeeded},
      {"afterany", Kind::ended},
      {"afternotok", Kind::failed},
      {"after", Kind::started},
      {"singleton", Kind::singleton},
  }};

  static bool is_address(std::string_view text) {
    const std::size_t end = text.find(';');
    return detail::is_job_id(text.substr(0, end)) &&
           (end == detail::npos || detail::is_job_id(text.substr(end + 1)));
  }
};

}  // namespace jobmeta::inline v0_2
