#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {

/// A JSON or YAML file in memory: ordered maps, lists, null, and scalars that keep their text.
/// Values lie in one array in file order. DocumentBuilder makes one.
class Document {
 public:
  /// A `literal` is a number or boolean that JSON writes without quotes; schemas read it like `text`.
  enum class Kind : std::uint8_t { null, text, literal, list, map };
  class Node;

  Node root() const&;
  Node root() const&& = delete;

 private:
  friend class DocumentBuilder;

  struct Entry {
    std::uint32_t key_offset;
    std::uint32_t text_offset;
    std::uint32_t extent;  // A scalar's bytes, or the number of entries inside a list or map.
    std::uint16_t key_size;
    Kind kind;
    bool is_merge;  // A YAML merge key, whose entries have been copied into its map.

    bool is_container() const { return kind == Kind::list || kind == Kind::map; }
    std::size_t span() const { return is_container() ? std::size_t{extent} + 1 : 1; }
  };

  // Offsets run through source_ and on into text_.
  std::string_view view(std::size_t offset, std::size_t size) const {
    return {offset < source_.size() ? source_.data() + offset : text_.data() + (offset - source_.size()),
            size};
  }

  std::string origin_;
  std::string source_;  // The file, if its parser gives views of it.
  std::string text_;    // All other keys and scalars.
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> lines_;  // Of each entry, if its parser gives them.
};

/// A view of one value in a Document. Iterating over it gives the items of a list or map.
class Document::Node {
 public:
  class Iterator {
   public:
    Node operator*() const { return {*document_, index_}; }
    Iterator& operator++() {
      index_ += document_->entries_[index_].span();
      skip_merge();
      return *this;
    }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

   private:
    friend class Node;
    Iterator(const Document& document, std::size_t index, std::size_t end)
        : document_(&document), index_(index), end_(end) {
      skip_merge();
    }
    void skip_merge() {
      while (index_ != end_ && document_->entries_[index_].is_merge) {
        index_ += document_->entries_[index_].span();
      }
    }

    const Document* document_;
    std::size_t index_;
    std::size_t end_;
  };

  Kind kind() const { return entry().kind; }
  bool is_null() const { return kind() == Kind::null; }
  bool is_scalar() const { return kind() == Kind::text || kind() == Kind::literal; }

  /// The key under which a map holds this value; empty elsewhere.
  std::string_view key() const { return document_->view(entry().key_offset, entry().key_size); }

  /// A scalar's text as written. Throws InputError for any other value.
  std::string_view text() const {
    if (!is_scalar()) fail_expected("a single value");
    return document_->view(entry().text_offset, entry().extent);
  }

  /// This node, if it is a list or null. Throws InputError otherwise.
  Node list() const {
    if (kind() != Kind::list && !is_null()) fail_expected("a list");
    return *this;
  }

  /// This node, if it is a map or null. Throws InputError otherwise.
  Node map() const {
    if (kind() != Kind::map && !is_null()) fail_expected("a map");
    return *this;
  }

  Iterator begin() const { return {*document_, index_ + 1, past()}; }
  Iterator end() const { return {*document_, past(), past()}; }

  /// A map's value for `key`; nothing if it is absent or null. Takes linear time.
  std::optional<Node> find(std::string_view key) const {
    for (const Node child : map()) {
      if (child.key() == key) return child.is_null() ? std::nullopt : std::optional<Node>(child);
    }
    return std::nullopt;
  }

  /// Like find(), but throws InputError if there is no value.
  Node at(std::string_view key) const {
    const std::optional<Node> found = find(key);
    if (!found) fail(detail::cat({"no value for the required key ", excerpt(key)}));
    return *found;
  }

  /// Throws an InputError that starts with the file, the line and the path of this value.
  [[noreturn]] void fail(std::string_view problem) const {
    std::string message = document_->origin_;
    if (index_ < document_->lines_.size()) detail::append(message, {":", document_->lines_[index_]});
    if (index_ != 0) detail::append(message, {": ", path()});
    throw InputError(detail::cat({message, ": ", problem}));
  }

  [[noreturn]] void fail_expected(std::string_view expected) const {
    const char* shape = kind() == Kind::list ? "a list" : kind() == Kind::map ? "a map" : "nothing";
    fail(detail::cat({"expected ", expected, ", found ", is_scalar() ? excerpt(text()) : shape}));
  }

 private:
  friend class Document;
  friend class DocumentBuilder;
  Node(const Document& document, std::size_t index) : document_(&document), index_(index) {}

  const Entry& entry() const { return document_->entries_[index_]; }
  std::size_t past() const { return index_ + entry().span(); }

  std::string path() const {
    std::string path;
    for (Node parent(*document_, 0); parent.index_ != index_;) {
      Node child(*document_, parent.index_ + 1);
      std::size_t position = 0;
      for (; child.past() <= index_; ++position) child.index_ = child.past();
      if (parent.kind() == Kind::list) {
        detail::append(path, {"[", position, "]"});
      } else {
        const bool plain = child.key().size() < 80 && !detail::has_control(child.key());
        detail::append_item(path, ".", plain ? std::string(child.key()) : excerpt(child.key()));
      }
      parent = child;
    }
    return path;
  }

  const Document* document_;
  std::size_t index_;
};

inline Document::Node Document::root() const& { return {*this, 0}; }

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
