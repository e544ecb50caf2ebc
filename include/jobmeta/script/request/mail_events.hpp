#pragma once

#include <array>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {

/// When the scheduler sends mail about a job.
struct MailEvents {
  bool begin = false;
  bool end = false;
  bool fail = false;

  /// Reads some of `begin,end,fail`. Throws ValueError.
  [[nodiscard]] static MailEvents parse(std::string_view text) {
    constexpr std::array<detail::Named<bool MailEvents::*>, 3> words{
        {{"begin", &MailEvents::begin}, {"end", &MailEvents::end}, {"fail", &MailEvents::fail}}};
    MailEvents events;
    for (const std::string_view word : detail::split(text, ", ")) {
      events.*detail::choose("event", word, words).value = true;
    }
    if (events == MailEvents()) throw ValueError("expected some of begin,end,fail, found " + excerpt(text));
    return events;
  }

  /// A scheduler's words for those that are chosen.
  [[nodiscard]] std::string text(std::string_view for_begin, std::string_view for_end,
                                 std::string_view for_fail, std::string_view separator = "") const {
    std::string list;
    if (begin) detail::append_item(list, separator, for_begin);
    if (end) detail::append_item(list, separator, for_end);
    if (fail) detail::append_item(list, separator, for_fail);
    return list;
  }

  bool operator==(const MailEvents&) const = default;
};

}  // namespace jobmeta::inline v0_2
