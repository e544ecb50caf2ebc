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
  void operator()(std::optional<bool> Request::*member) const { request.*member = value.truth(); }
  void operator()(std::optional<MailEvents> Request::*member) const {
    request.*member = MailEvents::parse(value.text());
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

/// No scheduler expands ~ in a directive the way a shell does.
inline void refuse_tilde(std::string_view resource, const std::optional<std::string>& path) {
  if (path && path->starts_with('~')) throw Refusal(resource, "~ is not expanded here; write the path out");
}

/// Sorts the resources that have flags into directives of their own and additions to the dialect's.
inline void read_site_directives(const ComputerData& computer, Evaluation& values, Request& request) {
  const ResourceTable& table = computer.resources;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto line = flag_directive(computer, values, i);
    if (!line) continue;
    if (computer.dialect->takes_additions && line->flag.starts_with(':')) {
      request.additions.push_back({table[i].name, std::string(line->flag), line->value});
    } else {
      request.site_directives.push_back(
          {table[i].name, cat({line->tag, line->flag, line->separator}), line->value});
    }
  }
}

/// Settles what means nothing without another resource. A machine's default for it then goes, but a caller's
/// value is an error.
inline void settle_companions(Evaluation& values, Request& request) {
  const auto is_given = [&](std::string_view name) { return values.is_given(values.table().index_of(name)); };
  if (request.gpu_type && !request.gpus_per_node && !request.gpus_per_task) {
    if (is_given("gpu_type")) throw resource_error("gpu_type", "it needs gpus_per_node or gpus_per_task");
    request.gpu_type.reset();
  }
  if (request.mail && !request.mail_on && !request.is_left_to_site("mail_on")) {
    request.mail_on = {.end = true, .fail = true};
  }
  if (request.warning && request.time && request.warning >= request.time) {
    throw resource_error("warning", "it must be shorter than the time limit");
  }
}

/// Completes a `request` that has its layout, apart from the job's set-up.
inline Request read_request(const ComputerData& computer, Evaluation& values, Request request) {
  const ResourceTable& table = computer.resources;
  const auto read = [&](std::string_view name, const auto& take) {
    const std::optional<std::size_t> index = table.find_built_in(name);
    if (!index) return;
    const Value& value = values.value(*index);
    if (is_left_to_site(table[*index])) {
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
  if (!request.is_left_to_site("warning")) {
    read("warning", [&](const Value& value) { RequestSetter{request, value}(&Request::warning); });
  }
  for (const ResourceOptions& resource : computer.dialect->resources) {
    read(resource.name, [&](const Value& value) {
      const bool is_given = values.is_given(table.index_of(resource.name));
      request.dialect_values.push_back({resource.name, one_line_of(value), is_given});
    });
  }
  refuse_tilde("output", request.output);
  refuse_tilde("error", request.error);

  settle_companions(values, request);
  read_site_directives(computer, values, request);
  request.is_array = values.value("array").has_value();

  request.shell = shell_of(computer.options.shebang);
  return request;
}

}  // namespace jobmeta::inline v0_2::detail
