#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

using Work = std::function<void()>;
using Command = std::vector<std::string>;

/// The median seconds of each piece of work. Their samples take turns, so that all meet the same noise.
std::vector<double> medians(const std::vector<Work>& works);

/// Keeps the compiler from dropping the work behind `value`.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

/// Whether the command line selects the row called `name`.
bool wanted(std::string_view name);

/// With a fitting unit.
std::string time_text(double seconds);

void print_row(const std::vector<std::string>& cells);

/// Writes a file in a temporary folder, and returns its path.
std::string scratch_file(const std::string& name, std::string_view content);

/// Runs a program with its output thrown away; throws if it fails.
void run(const Command& command);

/// A Valohai file of `members` in shuffled order, about 330 bytes each.
std::string group_json(std::size_t members);

/// Calls of operator new so far.
std::size_t allocations();

void compare_with_peers();
void measure_scaling();
void compare_with_slurm();

/// Loads a group and prints this process's peak memory in bytes.
void print_peak_memory(std::string_view front_end, const std::string& path);

}  // namespace bench
