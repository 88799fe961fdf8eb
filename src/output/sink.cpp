#include "output/sink.h"

#include <optional>

#include "output/layouts.h"
#include "output/line_encoder.h"
#include "output/table_sink.h"

namespace trawl::output {
namespace {

/// Streams any format in which a row's text depends on no other row.
class LineSink final : public RowSink {
 public:
  LineSink(Format format, Destination destination)
      : format_(format), destination_(std::move(destination)) {}

  void begin(TypeRef row_type) override { encoder_.emplace(row_type, layout_for(row_type)); }

  void encode(const RowBatch& batch, ByteBuffer& out) const override {
    encoder_->encode(batch, out);
  }

  void write(std::string_view encoded, size_t /*rows*/) override {
    if (!started_) encoded.remove_prefix(encoder_->layout().separator_size);
    start();
    destination_.write(encoded);
  }

  void finish() override {
    const Layout& layout = encoder_->layout();
    const std::string& footer = started_ ? layout.footer : layout.footer_if_empty;
    start();
    destination_.write(footer);
  }

 private:
  Layout layout_for(TypeRef row_type) const {
    switch (format_) {
      case Format::kCsv: return csv_layout(row_type, destination_.terminal_width > 0);
      case Format::kJson: return json_layout(row_type);
      case Format::kJsonLines: return json_lines_layout(row_type);
      default: return markdown_layout(row_type);
    }
  }

  void start() {
    if (!std::exchange(started_, true)) destination_.write(encoder_->layout().header);
  }

  Format format_;
  Destination destination_;
  std::optional<LineEncoder> encoder_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<RowSink> make_sink(Format format, Destination destination) {
  if (format == Format::kTable) return make_table_sink(std::move(destination));
  return std::make_unique<LineSink>(format, std::move(destination));
}

}  // namespace trawl::output
