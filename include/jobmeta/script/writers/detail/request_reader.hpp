#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/detail/flag_directive.hpp"
#include "jobmeta/script/launchers/detail/launch_lines.hpp"
#include "jobmeta/script/request/detail/built_in_resources.hpp"
#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/request/request.hpp"

// From evaluated resources to the members of a Request. Faults are ValueErrors.
namespace jobmeta::inline v0_2::detail {

inline std::string one_line_of(const Value& value) {
  std::string text = value.text();
  if (text.empty()) throw ValueError("expected a value, found empty text");
  check_directive_text(text);
  return text;
}

/// Sets a member from a value that is set.
struct RequestSetter {
  Request& request;
  const Value& value;

  void operator()(std::monostate /*none*/) const {}
  void operator()(bool Request::*member) const { request.*member = value.truth(); }
  void operator()(std::optional<std::string> Request::*member) const { request.*member = one_line_of(value); }
  void operator()(std::optional<JobArray> Request::*member) const {
    request.*member = JobArray::parse(one_line_of(value));
  }
  void operator()(std::vector<Dependency> Request::*member) const {
    request.*member = Dependency::parse(one_line_of(value));
  }
  void operator()(std::optional<Bytes> Request::*member) const {
    request.*member = Bytes{read_size(value).amount.ceil()};
  }

  void operator()(std::optional<std::int64_t> Request::*member) const {
    if (const std::int64_t count = read_count(value, 0); count > 0) request.*member = count;
  }

  void operator()(std::optional<std::chrono::seconds> Request::*member) const {
    const std::int64_t seconds = read_time(value).amount.ceil();
    if (seconds < 1 || seconds > largest_count) {
      throw ValueError(cat({"expected 1 to ", largest_count, " seconds, found ", seconds}));
    }
    request.*member = std::chrono::seconds(seconds);
  }
};

/// The program of a #! line and its options, for schedulers that ignore that line.
inline Command shell_of(std::string_view shebang) {
  skip(shebang, "#!");
  Command words = command_words(shebang);
  if (!words.empty() && base_name(words.front()) == "env") {
    const auto is_for_env = [](const std::string& word) {
      return word.starts_with('-') || contains(word, '=');
    };
    words.erase(words.begin(), std::find_if_not(words.begin() + 1, words.end(), is_for_env));
    if (!words.empty() && !words.front().starts_with('/')) words.front().insert(0, "/bin/");
  }
  return words.empty() ? Request().shell : words;
}

/// The launcher that a resource of that name asks for, if there is one.
inline std::optional<LauncherChoice> launcher_of(Evaluation& values) {
  const std::optional<std::size_t> index = values.table().find("launcher");
  if (!index || !values.value(*index).has_value()) return std::nullopt;
  return for_resource("launcher", [&] { return read_launcher(values.value(*index)); });
}

/// No scheduler expands ~ in a directive the way a shell does.
inline void refuse_tilde(std::string_view resource, const std::optional<std::string>& path) {
  if (path && path->starts_with('~')) throw Refusal(resource, "~ is not expanded here; write the path out");
}

/// Completes a `request` that has its layout.
inline Request read_request(const ComputerData& computer, Evaluation& values, Request request) {
  const ResourceTable& table = computer.resources;
  const auto read = [&](std::string_view name, const auto& take) {
    const std::size_t index = table.index_of(name);
    const Value& value = values.value(index);
    if (!table[index].flag.empty() || table[index].hidden) {
      request.left_to_site.emplace_back(name);
    } else if (value.has_value()) {
      for_resource(name, [&] { take(value); });
    }
  };
  for (const BuiltInResource& resource : built_in_resources) {
    read(resource.name, [&](const Value& value) {
      std::visit(RequestSetter{request, value}, resource.member);
    });
  }
  for (const ResourceOptions& resource : computer.dialect->resources) {
    read(resource.name, [&](const Value& value) {
      const bool is_given = values.is_given(table.index_of(resource.name));
      request.dialect_values.push_back({resource.name, one_line_of(value), is_given});
    });
  }
  refuse_tilde("output", request.output);
  refuse_tilde("error", request.error);

  for (std::size_t i = 0; i < table.size(); ++i) {
    if (const auto line = flag_directive(computer, values, i)) {
      request.site_directives.push_back(
          {table[i].name, cat({line->tag, line->flag, line->separator}), line->value});
    }
  }
  request.is_array = values.value("array").has_value();
  request.launcher = launcher_of(values);
  request.shell = shell_of(computer.options.shebang);
  return request;
}

}  // namespace jobmeta::inline v0_2::detail
