#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <jobmeta/core/detail/file.hpp>
#include <jobmeta/jobs/detail/shell.hpp>

/// Checks that `expression` throws `Type` with `part` in its message.
#define CHECK_FAILS(expression, Type, part) \
  CHECK(test::Thrown{test::error_of<Type>([&] { static_cast<void>(expression); })} == (part))

/// Checks that `text` contains `part`, and shows both if not.
#define CHECK_HAS(text, part) CHECK(test::Haystack{text} == (part))

namespace test {

using jobmeta::InputError;
using jobmeta::NoAnswerError;
using jobmeta::SchedulerError;
using jobmeta::ValueError;
using jobmeta::detail::cat;
using jobmeta::detail::contains;
using Strings = std::vector<std::string>;

/// Equal to any text that it contains.
struct Haystack {
  std::string text;

  bool operator==(std::string_view part) const { return contains(text, part); }
  friend std::ostream& operator<<(std::ostream& out, const Haystack& haystack) {
    return out << haystack.text;
  }
};

/// The `Type` that `action` throws, if it throws one.
template <class Type, class Action>
std::optional<Type> error_of(const Action& action) {
  try {
    action();
  } catch (const Type& error) {
    return error;
  }
  return std::nullopt;
}

/// The message of the `Type` that `action` throws; empty if it throws nothing.
template <class Type, class Action>
std::string message_of(const Action& action) {
  const std::optional<Type> error = error_of<Type>(action);
  return error ? error->what() : "";
}

/// Equal to any part of an error's message, and to nothing at all if there was no error.
struct Thrown {
  template <class Type>
  explicit Thrown(const std::optional<Type>& error) {
    if (error) message = error->what();
  }

  bool operator==(std::string_view part) const { return message && contains(*message, part); }
  friend std::ostream& operator<<(std::ostream& out, const Thrown& thrown) {
    return out << thrown.message.value_or("(nothing was thrown)");
  }

  std::optional<std::string> message;
};

inline std::string source_path(std::string_view relative) { return cat({JOBMETA_SOURCE_DIR "/", relative}); }
inline std::string read(const std::string& path) {
  return jobmeta::detail::read_file(path, jobmeta::limits::group_file_bytes);
}
inline std::string sample(std::string_view name) { return source_path(cat({"examples/data/", name})); }

inline Strings split(std::string_view text, std::string_view separators = "\n") {
  const auto parts = jobmeta::detail::split(text, separators);
  return {parts.begin(), parts.end()};
}

/// The rows of a tab-separated file in tests/data, without its comment and heading.
inline std::vector<Strings> table(std::string_view name) {
  std::vector<Strings> rows;
  const Strings lines = split(read(source_path(cat({"tests/data/", name}))));
  for (std::size_t i = 2; i < lines.size(); ++i) {
    rows.emplace_back();
    for (std::string_view rest = lines[i]; !rest.empty();) {
      rows.back().emplace_back(jobmeta::detail::take_until(rest, '\t'));
    }
  }
  return rows;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(contains(text, from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  for (std::size_t i = 0; i < times; ++i) out += text;
  return out;
}

/// A temporary folder that goes away with the object.
class Folder {
 public:
  Folder() : path_((std::filesystem::temp_directory_path() / "jobmeta-test-XXXXXX").string()) {
    REQUIRE(::mkdtemp(path_.data()) != nullptr);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return cat({path_, "/", name}); }

  /// Returns the file's path. Every file is executable.
  std::string write(std::string_view name, std::string_view content) const {
    const std::filesystem::path file = *this / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    return file.string();
  }

 private:
  std::string path_;
};

inline jobmeta::ProgramResult run(const Strings& command, std::string_view input = {}) {
  return jobmeta::detail::Shell({.timeout = std::chrono::minutes(3)})
      .run({.command = command, .input = std::string(input)});
}

/// Runs shell code in `folder`, with the built programs first in PATH.
inline jobmeta::ProgramResult bash(const Folder& folder, const std::string& code) {
  return run(
      {"bash", "-c", R"(cd "$0" && PATH=$1:$PATH && eval "$2")", folder.path(), JOBMETA_PROGRAM_DIR, code});
}

/// Seeded, and the same with every standard library.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
  }
  bool chance(int percent = 50) { return between(1, 100) <= percent; }
  std::string pick(const Strings& choices) { return choices[engine_() % choices.size()]; }

  /// Text full of what shells, schedulers and file formats treat specially.
  std::string awkward_text() {
    std::string text;
    for (int i = between(0, 6); i > 0; --i) {
      text += pick({"a",      "7",    " ",  "'", "\"", "\\", "$HOME", "$(id)", "`id`", "#",
                    "\n",     "\r\n", "\t", ";", "*",  "~",  "!",     "{",     "}",    "é",
                    "-",      "=",    ":",  ",", "%",  "&",  "null",  "true",  "007",  "\n#SBATCH -n 9",
                    "\n#$ -x"});
    }
    return text;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace test
