#include <string>

#include <jobmeta/load.hpp>

#include "commands.hpp"
#include "request.hpp"
#include "table.hpp"

namespace cli {
namespace {

std::string formula_cell(const jobmeta::DynamicValue& formula) {
  if (formula.empty()) return "-";
  return formula.is_constant() ? jobmeta::evaluate(formula).text() : formula.source();
}

}  // namespace

jobmeta::Computer machine_of(const Arguments& arguments) { return jobmeta::load_computer(arguments.machine); }

jobmeta::Settings settings_of(const jobmeta::Computer& /*machine*/, const Arguments& arguments) {
  jobmeta::Settings settings;
  for (const auto* words : {&arguments.settings, &arguments.raw_settings}) {
    for (std::string_view word : *words) {
      const std::string name(jobmeta::detail::take_until(word, '='));
      settings.push_back(
          {name, words == &arguments.settings ? jobmeta::Value(word) : jobmeta::raw(std::string(word))});
    }
  }
  return settings;
}

void show_script(const Arguments& arguments) {
  const jobmeta::Computer machine = machine_of(arguments);
  print(machine.script(settings_of(machine, arguments), arguments.command));
}

void show_resources(const Arguments& arguments) {
  Table table;
  table.add({"NAME", "DEFAULT", "MIN", "MAX", "REQUIRED", "FORMAT", "DESCRIPTION"});
  for (const jobmeta::ResourceOptions& resource : jobmeta::load_computer(arguments.machine).resources()) {
    const jobmeta::DynamicValue& usual = resource.value.empty() ? resource.default_value : resource.value;
    table.add({resource.name, formula_cell(usual), formula_cell(resource.min), formula_cell(resource.max),
               !resource.optional && usual.empty() ? "yes" : "no",
               std::string(jobmeta::to_string(resource.format)), resource.description});
  }
  print(table.text());
}

}  // namespace cli
