#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"
#include "jobmeta/script/template/detail/command_placement.hpp"
#include "jobmeta/script/template/detail/line_plan.hpp"
#include "jobmeta/script/template/detail/template_renderer.hpp"

namespace jobmeta::inline v0_2::detail {

/// One call on a machine that has a template.
class TemplateWriter {
 public:
  TemplateWriter(const ComputerData& computer, const Call& call)
      : computer_(computer),
        template_(*computer.job_template),
        extra_(computer.options.extra.empty() ? Value() : raw(computer.options.extra)),
        values_(computer.resources, given_with_extra(call)) {}

  Evaluation& values() { return values_; }

  Requirements requirements() {
    const Command none;
    const LinePlan lines = plan(none);
    Requirements all = requirements(lines);
    for (const TemplateLine& line : template_.lines) {
      for (const Hole& hole : line.holes) {
        if (!hole.resource) continue;
        const ResourceOptions& resource = computer_.resources[*hole.resource];
        if (resource.default_value.empty() && !resource.hidden && lines.always_needs_value(line, hole)) {
          all.require(*hole.resource);
        }
      }
    }
    for (const std::size_t index : all.missing()) all.require(index);
    return all;
  }

  /// A marker needs a command unless the script would be the same without its line.
  bool runs_something() {
    const auto needs_command = [&](const TemplateLine& line) {
      const bool could_go = line.obstacle.empty() && !template_.is_all_of_a_body(line);
      return std::ranges::any_of(line.holes, [&](const Hole& hole) {
        return !hole.resource && hole.place != ShellPlace::comment && !(hole.is_whole_command && could_go);
      });
    };
    return does_work(ShellParser::outline(script({}))) &&
           std::ranges::none_of(template_.lines, needs_command);
  }

  std::string script(const Command& command) {
    const LinePlan lines = plan(command);
    if (!lines.gaps().empty()) fail_gap(lines);
    Requirements(values_).check();
    values_.check_all();
    TemplateRenderer renderer(template_, lines, values_, computer_.dialect.get());
    if (command.empty()) return renderer.without_command();
    return renderer.with_command(Launch(computer_.dialect.get(), computer_.options.launchers), command);
  }

 private:
  // The Computer's extra text is the value of #extra#, unless the caller gave that one.
  Given given_with_extra(const Call& call) const {
    Given given = call.given;
    if (!call.extra && extra_.empty()) return given;
    const std::optional<std::size_t> index = computer_.resources.find("extra");
    if (!index)
      throw ValueError("the template has no #extra# placeholder for the extra lines", {.resource = "extra"});
    if (given[*index] == nullptr && computer_.resources[*index].value.empty())
      given[*index] = term_of(extra_);
    return given;
  }

  LinePlan plan(const Command& command) {
    return {template_, values_, computer_.options.empty_treatment, command};
  }

  Requirements requirements(const LinePlan& lines) {
    Requirements all(values_);
    for (const Gap& gap : lines.gaps()) {
      if (!computer_.resources[*gap.hole->resource].hidden) all.lack(*gap.hole->resource);
    }
    return all;
  }

  [[noreturn]] void fail_gap(const LinePlan& lines) {
    const Gap& gap = lines.gaps().front();
    const ResourceOptions& resource = computer_.resources[*gap.hole->resource];
    const std::vector<std::string> missing = names_of(requirements(lines).missing(), computer_.resources);
    const std::string problem =
        cat({missing.empty() ? "" : missing_message(missing) + ": ", "#", resource.name, "#",
             resource.hidden ? " is hidden" : " has no value", ", and its line cannot be dropped, because ",
             gap.reason, ". ", resource.hidden ? "Say" : "Give it a value or a default; or say",
             " empty_treatment=local to drop just the placeholder",
             gap.could_go_if_asked ? ", or empty_treatment=line to drop the line" : "",
             "; or, if it is no placeholder, write \\#", resource.name, "\\#"});
    throw error_in_file<ValueError>({template_.origin, gap.line->number, resource.name}, problem);
  }

  const ComputerData& computer_;
  const Template& template_;
  DynamicValue extra_;
  Evaluation values_;
};

}  // namespace jobmeta::inline v0_2::detail
