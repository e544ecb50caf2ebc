#pragma once

#include "jobmeta/core/document.hpp"
#include "jobmeta/core/document_builder.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/valohai/detail/group_writer.hpp"

namespace jobmeta::inline v0_2 {

/// A Document in Valohai's schema. A file's group keeps the keys that jobmeta does not know. A launcher's
/// group has its host names written as local addresses.
[[nodiscard]] inline Document to_document(const Group& group) {
  DocumentBuilder out;
  detail::write_group(group, out);
  return out.finish();
}

}  // namespace jobmeta::inline v0_2
