#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobmeta/script/formula/dynamic_value.hpp"

namespace jobmeta::inline v0_2 {

/// How a resource's value is read and printed.
enum class Format {
  automatic,  ///< Numbers round up, except decimals in a template; text prints as typed; a boolean is a
              ///< switch.
  integer,    ///< A number, rounded up.
  floating,   ///< A number, not rounded: `4.0`.
  time,       ///< Seconds, a std::chrono duration, `1h30m` or `[D-]HH:MM:SS`; prints as `HH:MM:SS`.
  size,       ///< Bytes or text with a unit; prints as `2560M`.
  boolean,    ///< A switch that also takes yes, no, on, off, 1 and 0.
  text,       ///< Never a switch.
  shell,      ///< In a template, a caller's text is quoted as one word.
  raw,        ///< Text goes in unquoted: it is shell code.
  code,       ///< The text of a default is shell code, and a caller's must be marked with raw().
};

/// What a template does with a placeholder that has no value.
enum class EmptyTreatment {
  line,    ///< Drops its line, if that is a whole command.
  local,   ///< Drops just the placeholder.
  ignore,  ///< Leaves it as written.
};

/// The definition of one resource, for designated initialisers.
struct ResourceOptions {
  std::string name{};  ///< Letters, digits and _; letter case does not matter.
  std::string
      flag{};  ///< The scheduler's word. Without one there is no line, but formulas can use the value.
  std::optional<std::string> tag{};        ///< Before the flag; by default the Computer's.
  std::optional<std::string> separator{};  ///< Between flag and value; by default the Computer's.
  DynamicValue default_value{};
  DynamicValue value{};
  bool optional = true;  ///< If false, script() needs a value.
  DynamicValue min{};    ///< Inclusive. A limit checks the value as it prints, and never changes it.
  DynamicValue max{};
  Format format = Format::automatic;
  std::vector<std::string> needs{};     ///< Resources that must have values while this one has.
  std::vector<std::string> replaces{};  ///< Resources that this one stands in for, dropping their defaults.
  bool hidden = false;                  ///< Prints nothing, but still feeds formulas.
  std::optional<EmptyTreatment> empty_treatment{};  ///< By default, a line goes only where that is harmless.
  std::string description{};                        ///< For people.

  /// It is the machine's own, and has nothing to do with the built-in resource of its name.
  bool own = false;
};

/// A value for one call: `computer.script({{"mpi", 256}})`. An empty one counts as not given.
struct Setting {
  std::string name;
  DynamicValue value;
};

using Settings = std::vector<Setting>;

}  // namespace jobmeta::inline v0_2
