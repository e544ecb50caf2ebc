#pragma once

#include "jobmeta/core/language.hpp"

#include <cstddef>

/// Input past one of these limits is refused with an error that names it.
namespace jobmeta::inline v0_2::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t group_file_bytes = 128 * mebibyte;  ///< Also for a scheduler's node file.
inline constexpr std::size_t machine_file_bytes = 4 * mebibyte;  ///< Also for a template.
inline constexpr std::size_t nesting_depth = 64;                 ///< Lists and maps in JSON and YAML.
inline constexpr std::size_t key_bytes = 65535;                  ///< One key in JSON and YAML.
inline constexpr std::size_t alias_bytes = 16 * mebibyte;        ///< What YAML aliases may add in all.
inline constexpr std::size_t hosts = std::size_t{1} << 24;       ///< Names in one Hostlist.
inline constexpr std::size_t host_name_bytes = 255;              ///< One name in a Hostlist.
inline constexpr std::size_t formula_terms = 10000;              ///< Operators and operands in one formula.
inline constexpr std::size_t formula_depth = 128;                ///< Nesting of one formula.
inline constexpr std::size_t evaluation_depth = 512;             ///< Nesting through the resources named.
inline constexpr std::size_t formula_text_bytes = 65536;         ///< Text that a formula builds.
inline constexpr std::size_t shell_depth = 200;                  ///< Nesting of the shell code in a template.
inline constexpr std::size_t steps = 10000;                      ///< Steps in one job.
inline constexpr std::size_t extended_files = 16;  ///< Machine files that one extends, directly or not.
inline constexpr std::size_t script_bytes = 64 * mebibyte;    ///< A rendered template, or all formulas' text.
inline constexpr std::size_t exchange_rank_bytes = mebibyte;  ///< What one rank gives to an Exchange's call.
inline constexpr std::size_t exchange_bytes = 128 * mebibyte;  ///< What all ranks give to one.

}  // namespace jobmeta::inline v0_2::limits
