#pragma once

#include <string_view>

#include "jobmeta/core/detail/text.hpp"

namespace jobmeta::inline v0_2::detail {

/// Whether `text` has only what the schedulers' job ids have, so that it is never an option or a second word.
constexpr bool is_job_id(std::string_view text) {
  skip(text, "ƒ");  // Flux.
  return !text.empty() && text.front() != '-' && text.size() < 256 && is_alphanumeric_or(text, "._-+@[]");
}

}  // namespace jobmeta::inline v0_2::detail
