#pragma once

#include <cstddef>
#include <functional>
#include <optional>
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

/// What a program prints; throws if it fails.
std::string output_of(const Command& command);

/// A row of the table of peers. `peer` is empty if it is not installed.
void compare(const std::string& name, const Work& ours, const std::string& peer_name, const Work& peer,
             const char* target);

/// The same row from two times in seconds.
void print_comparison(const std::string& name, double ours, const std::string& peer_name,
                      std::optional<double> peer, const char* target);

std::string ratio_text(double ratio);

/// A Valohai file of `members` in shuffled order, about 330 bytes each.
std::string group_json(std::size_t members);

/// Calls of operator new so far.
std::size_t allocations();

void compare_with_peers();
void compare_with_python();
void compare_compiling();
void print_counts();
void print_instructions();
void measure_scaling();
void compare_with_slurm();

/// Loads a group with `Json` or `Simdjson`, or has the command report it, and prints the peak memory in
/// bytes.
void print_peak_memory(std::string_view way, const std::string& path);

}  // namespace bench
