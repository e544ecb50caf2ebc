#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/document_data.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Adds a map's key to the path of a value, for a message.
inline void append_key(std::string& path, std::string_view key) {
  constexpr std::size_t longest_bare = 79;
  const bool is_plain = key.size() <= longest_bare && !has_control(key) && is_utf8(key);
  append_item(path, ".", is_plain ? std::string(key) : excerpt(key));
}

}  // namespace detail

/// A JSON or YAML file in memory: ordered maps, lists, null, and scalars that keep their text. It is
/// immutable and cheap to copy. DocumentBuilder makes one.
class Document {
 public:
  using Kind = DocumentKind;
  class Node;

  /// A document whose root is null.
  Document() : Document({.origin = "document", .source = {}, .copies = {}, .entries = {{}}, .lines = {}}) {}

  // Without move operations, no Document is ever left empty.
  Document(const Document&) = default;
  Document& operator=(const Document&) = default;

  /// Nodes last as long as this Document or any copy of it does.
  [[nodiscard]] Node root() const&;
  Node root() const&& = delete;

  /// What messages call it: the file's name, if it came from one.
  [[nodiscard]] std::string origin() const { return data_->origin; }

 private:
  friend class DocumentBuilder;
  explicit Document(detail::DocumentData data)
      : data_(std::make_shared<const detail::DocumentData>(std::move(data))) {}

  std::shared_ptr<const detail::DocumentData> data_;
};

/// A view of one value in a Document. Iterating over it gives the items of a list or map.
class Document::Node {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Node;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Node;

    Node operator*() const { return {*data_, index_}; }
    Iterator& operator++() {
      index_ = data_->past(index_);
      skip_merged();
      return *this;
    }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

   private:
    friend class Node;
    Iterator(const detail::DocumentData& data, std::size_t index, std::size_t end)
        : data_(&data), index_(index), end_(end) {
      skip_merged();
    }
    void skip_merged() {
      while (index_ != end_ && data_->entries[index_].spelling == detail::Spelling::merged) {
        index_ = data_->past(index_);
      }
    }

    const detail::DocumentData* data_;
    std::size_t index_;
    std::size_t end_;
  };

  [[nodiscard]] Kind kind() const { return entry().kind; }
  [[nodiscard]] bool is_null() const { return kind() == Kind::null; }
  [[nodiscard]] bool is_scalar() const { return kind() == Kind::text || kind() == Kind::literal; }

  /// Whether this is a null that YAML wrote as nothing at all, and not as `null` or `~`.
  [[nodiscard]] bool is_blank() const {
    return entry().spelling == detail::Spelling::blank || is_commented_out();
  }

  /// Whether it is blank because its text became a comment, as in `account: #1234`. A remark, which has a
  /// space after the #, does not count. In a UTF-16 or UTF-32 file, one such value makes every blank count.
  [[nodiscard]] bool is_commented_out() const { return entry().spelling == detail::Spelling::commented_out; }

  /// Whether this is text that YAML wrote without quotes, so that other readers may give it a type.
  [[nodiscard]] bool is_unquoted() const { return entry().spelling == detail::Spelling::unquoted; }

  /// The key under which a map holds this value; empty elsewhere.
  [[nodiscard]] std::string_view key() const { return data_->view(entry().key_offset, entry().key_size); }

  /// A scalar's text as written. Throws InputError for any other value.
  [[nodiscard]] std::string_view text() const {
    if (!is_scalar()) fail_expected("a single value");
    return data_->view(entry().text_offset, entry().extent);
  }

  /// This node, if it is a list or null. Throws InputError otherwise.
  [[nodiscard]] Node list() const {
    if (kind() != Kind::list && !is_null()) fail_expected("a list");
    return *this;
  }

  /// This node, if it is a map or null. Throws InputError otherwise.
  [[nodiscard]] Node map() const {
    if (kind() != Kind::map && !is_null()) fail_expected("a map");
    return *this;
  }

  [[nodiscard]] Iterator begin() const { return {*data_, index_ + 1, past()}; }
  [[nodiscard]] Iterator end() const { return {*data_, past(), past()}; }

  /// A map's value for `name`; nothing if it is absent or null. Takes linear time.
  [[nodiscard]] std::optional<Node> find(TextView name) const {
    for (const Node child : map()) {
      if (child.key() == name) return child.is_null() ? std::nullopt : std::optional<Node>(child);
    }
    return std::nullopt;
  }

  /// Like find(), but throws InputError if there is no value.
  [[nodiscard]] Node at(TextView name) const {
    const std::optional<Node> found = find(name);
    if (!found) fail(detail::cat({"no value for the required key ", excerpt(name)}));
    return *found;
  }

  /// The line of this value, counted from 1. JSON's parsers give none.
  [[nodiscard]] std::optional<std::size_t> line() const {
    if (index_ >= data_->lines.size() || data_->lines[index_] == 0) return std::nullopt;
    return data_->lines[index_];
  }

  /// The way from the root to this value, such as `members[2].network`.
  [[nodiscard]] std::string path() const {
    std::string way;
    for (Node parent(*data_, 0); parent.index_ != index_;) {
      Node child(*data_, parent.index_ + 1);
      std::size_t position = 0;
      for (; child.past() <= index_; ++position) child.index_ = child.past();
      if (parent.kind() == Kind::list) {
        detail::append(way, {"[", position, "]"});
      } else {
        detail::append_key(way, child.key());
      }
      parent = child;
    }
    return way;
  }

  /// Throws an InputError that starts with the file, the line and the path of this value.
  [[noreturn]] void fail(std::string_view problem, std::optional<std::string> resource = {}) const {
    throw detail::error_in_file({.file = data_->origin, .line = line(), .resource = std::move(resource)},
                                detail::cat({path(), index_ == 0 ? "" : ": ", problem}));
  }

  [[noreturn]] void fail_expected(std::string_view expected) const {
    fail(detail::cat({"expected ", expected, ", found ", description()}));
  }

 private:
  friend class Document;
  friend class DocumentBuilder;
  Node(const detail::DocumentData& data, std::size_t index) : data_(&data), index_(index) {}

  const detail::DocumentEntry& entry() const { return data_->entries[index_]; }
  std::size_t past() const { return data_->past(index_); }

  std::string description() const {
    if (is_commented_out()) return "only a comment; text that starts with # needs quotes";
    if (is_null()) return "nothing";
    if (is_scalar()) return excerpt(text());
    return kind() == Kind::list ? "a list" : "a map";
  }

  const detail::DocumentData* data_;
  std::size_t index_;
};

inline Document::Node Document::root() const& { return {*data_, 0}; }

/// A front end that reads text: Json, Yaml or Simdjson. `origin` names the text in messages.
template <class T>
concept DocumentReader = requires(std::string text, std::string origin) {
  { T::parse(text, origin) } -> std::same_as<Document>;
};

/// A front end that writes text: Json or Yaml.
template <class T>
concept DocumentWriter = requires(const Document& document) {
  { T::write(document) } -> std::same_as<std::string>;
};

}  // namespace jobmeta::inline v0_2
