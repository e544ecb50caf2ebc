#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

// Nothing is written that would not be read back the same.
namespace jobmeta::inline v0_2::detail {

enum class TextStyle { indented, compact };

/// Takes a long text in parts.
using TextDrain = std::function<void(std::string_view part)>;

[[noreturn]] inline void fail_to_write(std::string_view path, std::string_view problem) {
  throw ValueError(cat({path, path.empty() ? "" : ": ", problem}));
}

inline std::string not_utf8(std::string_view text) {
  return excerpt(text) + " cannot be written, as it is not UTF-8";
}

/// Throws ValueError unless the key and any text of `node` are UTF-8, which JSON and YAML require.
inline void require_utf8(Document::Node node) {
  for (const std::string_view text : {node.key(), node.is_scalar() ? node.text() : ""}) {
    if (!is_utf8(text)) fail_to_write(node.path(), not_utf8(text));
  }
}

/// The first value of `ours` that `theirs` does not have alike.
inline std::optional<Document::Node> first_difference(Document::Node ours, Document::Node theirs) {
  if (ours.key() != theirs.key() || ours.kind() != theirs.kind()) return ours;
  if (ours.is_scalar() && ours.text() != theirs.text()) return ours;
  Document::Node::Iterator other = theirs.begin();
  for (const Document::Node child : ours) {
    if (other == theirs.end()) return child;
    if (const auto different = first_difference(child, *other)) return different;
    ++other;
  }
  return other == theirs.end() ? std::nullopt : std::optional(ours);
}

/// Throws ValueError unless `again` is the same as `document`.
inline void require_same(const Document& document, const Document& again) {
  if (const auto different = first_difference(document.root(), again.root())) {
    fail_to_write(different->path(), "cannot be written so that it reads back the same");
  }
}

/// What `write(style)` gives: indented, unless only the compact text is within `limit` bytes. Throws
/// ValueError if neither is.
template <class Write>
std::string text_within(std::size_t limit, const Write& write) {
  std::string text = write(TextStyle::indented);
  if (text.size() > limit) text = write(TextStyle::compact);
  if (text.size() <= limit) return text;
  throw ValueError(cat({"the text would take ", text.size(), " bytes, and so not load again: the limit is ",
                        limit / limits::mebibyte, " MiB"}));
}

/// `document` as text that has been read back, compared, and passed to `load(const Document&)`, the schema's
/// reader. Throws ValueError.
template <DocumentWriter Format, class Load>
std::string faithful_text(const Document& document, std::size_t limit, const Load& load) {
  std::string text = text_within(limit, [&]([[maybe_unused]] TextStyle style) {
    if constexpr (requires { Format::write_compact(document); }) {
      if (style == TextStyle::compact) return Format::write_compact(document);
    }
    return Format::write(document);
  });
  if constexpr (DocumentReader<Format>) {
    try {
      const Document again = Format::parse(text, "text");
      require_same(document, again);
      load(again);
    } catch (const InputError& refusal) {
      std::string_view problem = refusal.what();
      take_until(problem, ' ');  // The line would be one of a text that nobody will see.
      throw ValueError(cat({"it would not load again: ", problem}));
    }
  }
  return text;
}

}  // namespace jobmeta::inline v0_2::detail
