#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/computer_options.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/resources/detail/evaluation.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// The directive of one resource that has a flag: pragma, tag, flag, separator and value.
class DirectiveLine {
 public:
  /// For a resource without a flag.
  DirectiveLine() = default;

  /// `dialect` may be null. A flag that is written with its dashes needs no more, and a short one takes no =.
  DirectiveLine(const ComputerOptions& options, const Scheduler* dialect, const ResourceOptions& resource)
      : dialect_(dialect), is_comment_(options.pragma.starts_with('#')) {
    if (resource.flag.empty() || resource.hidden) return;
    const bool has_dash = resource.flag[0] == '-';
    separator_ =
        resource.separator.value_or(has_dash && resource.flag.size() == 2 ? " " : *options.separator);
    start_ = cat({options.pragma, options.pragma.empty() ? "" : " ",
                  resource.tag.value_or(has_dash ? "" : *options.tag), resource.flag, separator_});
  }

  /// Up to the value; empty if the resource never has a line.
  const std::string& start() const { return start_; }

  /// Appends the line for `value`, if it has one. Throws ValueError.
  void append_to(std::string& out, const ResourceOptions& resource, const Value& value) const {
    if (start_.empty() || !value.has_value()) return;
    const std::optional<bool> is_on = value.is_number() ? std::nullopt : switch_state(resource, value);
    if (is_on == false) return;
    out += start_;
    if (is_on) {
      out.resize(out.size() - separator_.size());
    } else {
      value.is_text() ? append_text(out, resource, value.text()) : value.append_to(out);
    }
    out += '\n';
  }

 private:
  static std::optional<bool> switch_state(const ResourceOptions& resource, const Value& value) {
    if (resource.format != Format::automatic && resource.format != Format::boolean) return std::nullopt;
    if (value.is_text()) {
      // Beside a default of true or false, yes and no are meant the same way.
      const Term* usual = resource.default_value.is_constant() ? resource.default_value.term() : nullptr;
      const bool is_switch = usual != nullptr && boolean_word(usual->constant.text());
      return is_switch ? yes_or_no(value.text()) : boolean_word(value.text());
    }
    return value.kind() == Value::Kind::boolean ? std::optional(value.truth()) : std::nullopt;
  }

  void append_text(std::string& out, const ResourceOptions& resource, const std::string& text) const {
    if (resource.format == Format::raw) {
      check_directive_text(resource.name, text);
      out += text;
    } else if (text.empty() && trim(separator_).empty()) {
      throw ValueError(cat({resource.name, ": an empty value would make the next option this one's value"}));
    } else if (dialect_ != nullptr && dialect_->splits_at_commas && separator_ == "=" &&
               contains(text, ',')) {
      throw ValueError(
          cat({resource.name, ": the comma in ", excerpt(text), " would start another request"}));
    } else if (!is_comment_) {
      check_directive_text(resource.name, text);
      out += shell_quote(text);  // The line is no comment, so the shell runs it.
    } else {
      out += directive_word(dialect_, resource.name, text);
    }
  }

  std::string start_;
  std::string separator_;
  const Scheduler* dialect_ = nullptr;
  bool is_comment_ = true;
};

}  // namespace detail

/// The values of one script() call, as a Computer's `directives` hook sees them. Valid during that call.
/// An unknown name, or a value that the scheduler cannot take, is a ValueError.
class Directives {
 public:
  Directives(const ComputerOptions& options, const detail::Scheduler* dialect, detail::Evaluation& values)
      : options_(options), dialect_(dialect), values_(values) {}

  const std::string& pragma() const { return options_.pragma; }

  /// In the order of their definition.
  const std::vector<ResourceOptions>& resources() const { return values_.table().all(); }

  Value operator[](std::string_view name) const { return values_.value(name); }

  /// The value as one word of a directive. Throws ValueError if it is unset.
  std::string quoted(std::string_view name) const {
    const Value& value = values_.value(name);
    if (!value.has_value()) throw ValueError(detail::cat({"missing required arguments: ['", name, "']"}));
    return detail::directive_word(dialect_, name, value.text());
  }

  /// The line that the resource would have without the hook, if any.
  std::optional<std::string> line(std::string_view name) const {
    std::string text;
    const std::size_t index = values_.table().index_of(name);
    detail::DirectiveLine(options_, dialect_, resources()[index])
        .append_to(text, resources()[index], values_.value(index));
    if (text.empty()) return std::nullopt;
    text.pop_back();
    return text;
  }

 private:
  const ComputerOptions& options_;
  const detail::Scheduler* dialect_;
  detail::Evaluation& values_;
};

}  // namespace jobmeta::inline v0_2
