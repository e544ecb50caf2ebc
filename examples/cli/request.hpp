#pragma once

#include <jobmeta/script/computer.hpp>

#include "commands.hpp"

// What the commands that take a MACHINE share.
namespace cli {

jobmeta::Computer machine_of(const Arguments& arguments);

/// The name=value words of the command line, for `machine`.
jobmeta::Settings settings_of(const jobmeta::Computer& machine, const Arguments& arguments);

}  // namespace cli
