#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/detail/flag_directive.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {
class HandWriter;
}

/// The values of one script() call, as a Computer's `directives` hook sees them. Valid during that call.
/// An unknown name, or a value that the scheduler cannot take, is a ValueError.
class Directives {
 public:
  [[nodiscard]] const std::string& pragma() const { return computer_.options.pragma; }

  /// In the order of their definition.
  [[nodiscard]] const std::vector<ResourceOptions>& resources() const { return computer_.resources.all(); }

  [[nodiscard]] Value operator[](TextView name) const { return values_.value(name); }

  /// The value as one word of a directive. Throws ValueError if it is unset.
  [[nodiscard]] std::string quoted(TextView name) const {
    const Value& value = values_.value(name);
    if (!value.has_value()) {
      throw ValueError(detail::missing_message({std::string(name)}), {.resource = std::string(name)});
    }
    return detail::for_resource(
        name, [&] { return detail::directive_word(computer_.dialect.get(), value.text()); });
  }

  /// The line that the resource would have without the hook, if any.
  [[nodiscard]] std::optional<std::string> line(TextView name) const {
    const std::size_t index = computer_.resources.index_of(name);
    const auto directive = detail::flag_directive(computer_, values_, index);
    if (!directive) return std::nullopt;
    std::string text;
    detail::append_directive(text, pragma(), *directive);

    return text;
  }

 private:
  friend class detail::HandWriter;
  Directives(const detail::ComputerData& computer, detail::Evaluation& values)
      : computer_(computer), values_(values) {}

  const detail::ComputerData& computer_;
  detail::Evaluation& values_;
};

}  // namespace jobmeta::inline v0_2
