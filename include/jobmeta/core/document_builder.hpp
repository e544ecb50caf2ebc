#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/name_index.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2 {

/// Builds a Document from a parser's events. Duplicate keys, aliases, merge keys and the limits on them
/// are handled here for every front end; each refusal is an InputError.
class DocumentBuilder {
 public:
  using Kind = Document::Kind;

  /// `origin` names the document in messages. `source_size` saves reallocations.
  explicit DocumentBuilder(std::string origin = "document", std::size_t source_size = 0) {
    document_.origin_ = std::move(origin);
    document_.entries_.reserve(source_size / 24);
    expected_text_ = source_size;
  }

  /// Takes over the text being parsed, before any value is added. Keys and scalars that are views of the
  /// result are then not copied.
  std::string_view keep_source(std::string source) {
    expected_text_ = 0;
    return document_.source_ = std::move(source);
  }

  /// Sets the line of the values that follow. Call it before the first, or not until a failure.
  void at_line(std::size_t line) { line_ = static_cast<std::uint32_t>(line); }

  /// Names the next value of the open map.
  DocumentBuilder& key(std::string_view name) {
    if (name.size() > limits::key_bytes) fail_limit("a key is longer than", limits::key_bytes, "bytes");
    key_offset_ = store(name);
    key_size_ = static_cast<std::uint16_t>(name.size());
    return *this;
  }

  /// Makes the next value, a map or a list of maps, supply the keys that the open map lacks.
  void merge_key() {
    key("<<");
    next_is_merge_ = true;
  }

  void null() { add(Kind::null, {}); }
  void text(std::string_view text) { add(Kind::text, text); }
  void literal(const detail::Piece& text) { add(Kind::literal, text.view()); }
  void begin_list() { begin(Kind::list); }
  void begin_map() { begin(Kind::map); }

  /// Closes the innermost list or map.
  void end() {
    const std::size_t index = open_.back();
    seal(index);
    if (document_.entries_[index].kind == Kind::map) {
      refuse_duplicate_keys(node(index));
      if (has_merges_) apply_merges(index);
    }
    open_.pop_back();
  }

  /// The position that the next value will get, for alias().
  std::size_t position() const { return document_.entries_.size(); }

  /// Adds a copy of the value at `position`.
  void alias(std::size_t position) {
    for (const std::size_t index : open_) {
      if (index == position) fail("an alias refers to a value that contains it");
    }
    copy(node(position));
  }

  /// The text of the scalar at `position`.
  std::string text_at(std::size_t position) const { return std::string(node(position).text()); }

  bool in_map() const { return !open_.empty() && document_.entries_[open_.back()].kind == Kind::map; }

  /// Throws an InputError for the current line.
  [[noreturn]] void fail(std::string_view problem) const {
    const std::string line = line_ == 0 ? "" : detail::cat({":", line_});
    throw InputError(detail::cat({document_.origin_, line, ": ", problem}));
  }

  /// The document; null if nothing was added. The builder is spent.
  Document finish() {
    if (document_.entries_.empty()) null();
    return std::move(document_);
  }

 private:
  using Node = Document::Node;

  Node node(std::size_t index) const { return {document_, index}; }

  [[noreturn]] void fail_limit(std::string_view problem, std::size_t limit, std::string_view unit) const {
    fail(detail::cat({problem, " the limit of ", limit, " ", unit}));
  }

  std::uint32_t store(std::string_view text) {
    const std::string& source = document_.source_;
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(text.data()) - reinterpret_cast<std::uintptr_t>(source.data());
    if (text.empty()) return 0;
    return offset < source.size() ? static_cast<std::uint32_t>(offset) : store_copy(text);
  }

  std::uint32_t store_copy(std::string_view text) {
    const std::size_t offset = document_.source_.size() + document_.text_.size();
    if (offset + text.size() > UINT32_MAX) fail_limit("the text is longer than", UINT32_MAX, "bytes");
    if (document_.text_.empty()) document_.text_.reserve(expected_text_);
    document_.text_ += text;
    return static_cast<std::uint32_t>(offset);
  }

  void add(Kind kind, std::string_view text) {
    const std::uint32_t text_offset = store(text);
    Document::Entry& entry = document_.entries_.emplace_back();
    entry.key_offset = key_offset_;
    entry.text_offset = text_offset;
    entry.extent = static_cast<std::uint32_t>(text.size());
    entry.key_size = key_size_;
    entry.kind = kind;
    entry.is_merge = next_is_merge_;
    if (line_ != 0) document_.lines_.push_back(line_);
    has_merges_ |= next_is_merge_;
    key_size_ = 0;
    next_is_merge_ = false;
  }

  void begin(Kind kind) {
    if (open_.size() == limits::nesting_depth) fail_limit("nested deeper than", open_.size(), "levels");
    open_.push_back(position());
    add(kind, {});
  }

  void seal(std::size_t index) {
    document_.entries_[index].extent = static_cast<std::uint32_t>(position() - index - 1);
  }

  void refuse_duplicate_keys(Node map) {
    constexpr std::size_t most_compared_in_pairs = 6;
    std::array<std::string_view, most_compared_in_pairs> first_keys;
    std::size_t count = 0;
    detail::NameIndex further_keys;
    for (const Node child : map) {
      const std::string_view name = child.key();
      bool repeated = false;
      for (std::size_t i = 0; i < count; ++i) repeated |= first_keys[i] == name;
      if (count < first_keys.size()) {
        first_keys[count++] = name;
      } else {
        repeated |= !further_keys.add(name);
      }
      if (repeated) {
        for (const std::size_t index : open_) seal(index);  // The path runs through the open ones.
        child.fail("duplicate key");
      }
    }
  }

  void apply_merges(std::size_t index) {
    std::vector<std::size_t> sources;
    for (Node child = node(index + 1); child.index_ < position(); child.index_ = child.past()) {
      if (!child.entry().is_merge) continue;
      if (child.kind() != Kind::list) sources.push_back(child.index_);
      for (std::size_t i = child.index_ + 1; child.kind() == Kind::list && i < child.past();
           i = node(i).past()) {
        sources.push_back(i);
      }
    }
    if (sources.empty()) return;
    detail::NameIndex present;
    for (const Node child : node(index)) present.add(child.key());
    std::vector<std::size_t> inherited;
    for (const std::size_t source : sources) {
      if (node(source).kind() != Kind::map) fail("the merge key << takes a map or a list of maps");
      for (const Node child : node(source)) {
        if (present.add(child.key())) inherited.push_back(child.index_);
      }
    }
    for (const std::size_t child : inherited) {
      key(node(child).key());
      copy(node(child));
    }
    seal(index);
  }

  void copy(Node source) {
    copied_bytes_ += sizeof(Document::Entry) + key_size_ + (source.is_scalar() ? source.text().size() : 0);
    if (copied_bytes_ > limits::alias_bytes) {
      fail_limit("aliases expand past", limits::alias_bytes / limits::mebibyte, "MiB");
    }
    if (!source.entry().is_container()) return add(source.kind(), source.is_null() ? "" : source.text());
    begin(source.kind());
    for (const Node child : source) {
      key(child.key());
      copy(child);
    }
    seal(open_.back());
    open_.pop_back();
  }

  Document document_;
  std::vector<std::size_t> open_;
  std::size_t expected_text_ = 0;
  std::size_t copied_bytes_ = 0;
  std::uint32_t line_ = 0;
  std::uint32_t key_offset_ = 0;
  std::uint16_t key_size_ = 0;
  bool next_is_merge_ = false;
  bool has_merges_ = false;
};

}  // namespace jobmeta::inline v0_2
