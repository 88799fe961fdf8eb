#include "python/arrow.h"

#include <cerrno>
#include <deque>

namespace trawl::python {
namespace {

constexpr int64_t kNullable = 2;

const Shape& labels_shape() {
  static const Shape kLabels{"", Form::kText};
  return kLabels;
}

template <class Owner, class Node>
void release(Node* node) {
  delete static_cast<Owner*>(node->private_data);
  node->release = nullptr;
}

/// The children and dictionary of a schema or array. A consumer may move any of them away.
template <class Node>
struct Descendants {
  std::deque<Node> nodes;
  std::vector<Node*> children;

  Node* own(const Node& node) { return &nodes.emplace_back(node); }

  ~Descendants() {
    for (Node& node : nodes) {
      if (node.release != nullptr) node.release(&node);
    }
  }
};

struct SchemaOwner : Descendants<ArrowSchema> {
  std::string name;
};

struct ArrayOwner : Descendants<ArrowArray> {
  std::vector<uint8_t> present;
  std::vector<uint8_t> bools;
  ByteBuffer values;
  std::vector<int64_t> offsets;
  std::vector<const void*> buffers;
};

std::vector<uint8_t> packed(std::string_view bytes) {
  std::vector<uint8_t> bits(bytes.size() / 8 + 1);
  for (size_t i = 0; i < bytes.size(); ++i) bits[i / 8] |= bytes[i] << i % 8;
  return bits;
}

Column labels_of(TypeRef type) {
  Column labels(labels_shape());
  for (const Field& alternative : type->fields) {
    labels.values.append(alternative.name);
    labels.offsets.push_back(static_cast<int64_t>(labels.values.size()));
  }
  labels.size = type->fields.size();
  return labels;
}

void take_buffers(Column& column, ArrayOwner& owner) {
  const Shape& shape = *column.shape;
  if (shape.form == Form::kNothing) return;
  if (column.nulls > 0) owner.present = packed(column.present.view());
  owner.buffers.push_back(column.nulls > 0 ? owner.present.data() : nullptr);
  if (shape.has_offsets()) {
    owner.offsets = std::move(column.offsets);
    owner.buffers.push_back(owner.offsets.data());
  }
  if (shape.form == Form::kBool) {
    owner.bools = packed(column.values.view());
    owner.buffers.push_back(owner.bools.data());
  } else if (shape.is_text() || shape.width() > 0) {
    owner.values = std::move(column.values);
    owner.buffers.push_back(owner.values.view().data());
  }
}

ArrowArray export_array(Column column) {
  auto owner = std::make_unique<ArrayOwner>();
  take_buffers(column, *owner);
  for (Column& child : column.children)
    owner->children.push_back(owner->own(export_array(std::move(child))));
  const Shape& shape = *column.shape;
  return {.length = static_cast<int64_t>(column.size),
          .null_count = static_cast<int64_t>(column.nulls),
          .n_buffers = std::ssize(owner->buffers),
          .n_children = std::ssize(owner->children),
          .buffers = owner->buffers.data(),
          .children = owner->children.data(),
          .dictionary =
              shape.form == Form::kEnum ? owner->own(export_array(labels_of(shape.type))) : nullptr,
          .release = release<ArrayOwner>,
          .private_data = owner.release()};
}

struct StreamOwner {
  const Shape& row;
  NextBatch next;
  std::optional<std::string> error;

  static StreamOwner& of(ArrowArrayStream* stream) {
    return *static_cast<StreamOwner*>(stream->private_data);
  }

  /// A stream that has failed goes on failing, so that it never seems to have ended.
  template <class Work>
  int attempt(Work work) {
    try {
      if (!error) work();
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    return error ? EIO : 0;
  }
};

int get_schema(ArrowArrayStream* stream, ArrowSchema* out) {
  StreamOwner& owner = StreamOwner::of(stream);
  return owner.attempt([&] { *out = export_schema(owner.row); });
}

int get_next(ArrowArrayStream* stream, ArrowArray* out) {
  StreamOwner& owner = StreamOwner::of(stream);
  return owner.attempt([&] {
    std::optional<Column> batch = owner.next();
    *out = batch ? export_array(std::move(*batch)) : ArrowArray{};
  });
}

const char* get_last_error(ArrowArrayStream* stream) {
  const std::optional<std::string>& error = StreamOwner::of(stream).error;
  return error ? error->c_str() : nullptr;
}

}  // namespace

const char* format_of(Form form) {
  switch (form) {
    case Form::kNothing: return "n";
    case Form::kBool: return "b";
    case Form::kInteger: return "l";
    case Form::kFloat: return "g";
    case Form::kDate: return "tdD";
    case Form::kTimestamp: return "tss:UTC";
    case Form::kDuration: return "tDs";
    case Form::kEnum: return "i";
    case Form::kList: return "+L";
    case Form::kRecord:
    case Form::kOneOf: return "+s";
    default: return "U";
  }
}

ArrowSchema export_schema(const Shape& shape) {
  auto owner = std::make_unique<SchemaOwner>();
  owner->name = shape.name;
  for (const Shape& child : shape.children)
    owner->children.push_back(owner->own(export_schema(child)));
  return {
      .format = format_of(shape.form),
      .name = owner->name.c_str(),
      .flags = kNullable,
      .n_children = std::ssize(owner->children),
      .children = owner->children.data(),
      .dictionary = shape.form == Form::kEnum ? owner->own(export_schema(labels_shape())) : nullptr,
      .release = release<SchemaOwner>,
      .private_data = owner.release()};
}

ArrowArrayStream export_stream(const Shape& row, NextBatch next) {
  return {get_schema, get_next, get_last_error, release<StreamOwner>,
          new StreamOwner{row, std::move(next)}};
}

}  // namespace trawl::python
