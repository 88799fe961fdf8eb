// The extension `trawl._native`. python/trawl/_native.pyi describes it.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/arrow.h"
#include "python/interruption.h"
#include "python/objects.h"
#include "python/reader.h"
#include "store/indexes.h"
#include "value/sets.h"

namespace trawl::python {
namespace {

namespace py = pybind11;
using Texts = std::vector<std::string>;

constexpr size_t kDictsAtOnce = 256;  ///< Few enough to stay in the processor's cache.
constexpr BatchSize kOneChunk{1, 1};
constexpr BatchSize kArrowBatch{size_t{64} << 10, size_t{32} << 20};
constexpr BatchSize kOneBatch{SIZE_MAX, SIZE_MAX};

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

/// Does `work` without the GIL. Ctrl-C raises `stop`, and then what Python's handler raises.
void unlocked(StopSignal& stop, const std::function<void()>& work) {
  std::exception_ptr failure;
  {
    const InterruptionWatch watch(stop);
    check_signals();
    // No destructor takes the GIL back: as Python exits, that ends a daemon thread by unwinding.
    PyThreadState* thread = PyEval_SaveThread();
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    PyEval_RestoreThread(thread);
  }
  check_signals();
  if (failure) std::rethrow_exception(failure);
}

template <class Work>
auto unlocked(const Work& work) {
  StopSignal stop;
  std::optional<decltype(work(stop))> result;
  unlocked(stop, [&] { result.emplace(work(stop)); });
  return std::move(*result);
}

// Errors ------------------------------------------------------------------------------------------

py::object error_class(const char* name) { return py::module_::import("trawl._errors").attr(name); }

py::list diagnostics(const std::vector<Finding>& findings) {
  py::list all;
  for (const auto& [diagnostic, file, begin, end, rendered] : findings) {
    all.append(error_class("Diagnostic")(
        syntax::code_text(diagnostic.code), diagnostic.is_error(), text_object(diagnostic.message),
        text_object(diagnostic.advice), text_object(diagnostic.suggestion), text_object(file),
        begin.line, begin.column, end.line, end.column, text_object(rendered)));
  }
  return all;
}

const char* class_for(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::kUsage: return "UsageError";
    case Error::Kind::kRun: return "RunError";
    case Error::Kind::kInput: return "InputError";
    default: return "Interrupted";
  }
}

void translate(std::exception_ptr thrown) {
  py::object raised;
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Failure& failure) {
    raised = error_class(failure.kind() == Error::Kind::kUsage ? "QueryError" : "RunError")(
        text_object(failure.what()), diagnostics(failure.findings), text_object(failure.device));
  } catch (const Error& error) {
    raised = error_class(class_for(error.kind()))(text_object(error.what()));
  }
  PyErr_SetObject(raised.get_type().ptr(), raised.ptr());
}

// Snapshots ---------------------------------------------------------------------------------------

py::tuple describe(const store::SnapshotSummary& summary) {
  return py::make_tuple(summary.id, summary.created.seconds, summary.devices, summary.bytes);
}

py::tuple describe(const store::StoredSnapshot& stored) {
  return py::make_tuple(text_object(stored.name), describe(stored.summary));
}

py::list describe(const ingest::Report& report) {
  constexpr std::array kKinds = {"skipped", "warning", "failed"};
  py::list notes;
  for (const ingest::Note& note : report.notes) {
    notes.append(py::make_tuple(kKinds.at(static_cast<size_t>(note.kind)), text_object(note.file),
                                note.line, text_object(note.reason)));
  }
  return notes;
}

ingest::Options stopping(ingest::Options options, const StopSignal& stop) {
  options.stop = &stop;
  return options;
}

void bind_snapshots(py::module_& module) {
  py::class_<ingest::Options>(module, "Loading")
      .def(py::init<unsigned, std::string, std::string, Texts>());

  py::class_<Network, std::shared_ptr<Network>>(module, "Network")
      .def(py::init([](const std::string& location, bool demo, const ingest::Options& options,
                       const Texts& oui) {
        return unlocked([&](const StopSignal& stop) {
          return std::make_shared<Network>(engine::Origin{location, demo}, stopping(options, stop),
                                           oui);
        });
      }))
      .def("summary", [](const Network& self) { return describe(self.opened.snapshot->summary()); })
      .def("notes", [](const Network& self) { return describe(self.opened.report); })
      .def("store", [](const Network& self) { return py::bytes(self.workspace.store()); })
      .def("build_indexes", [](const Network& self, const std::string& folder) {
        StopSignal stop;
        unlocked(stop, [&] {
          const store::Indexes indexes(folder);
          for (const std::string& path : indexes.paths())
            indexes.build(path, *self.opened.snapshot);
        });
      });

  module.def("list_snapshots", [](const std::string& folder) {
    py::list all;
    for (const auto& stored : unlocked([&](auto&) { return store::Store(folder).list(); }))
      all.append(describe(stored));
    return all;
  });
  module.def("import_snapshot", [](const std::string& source, bool demo, const std::string& into,
                                   const std::string& name, const ingest::Options& options) {
    const ingest::Imported imported = unlocked([&](const StopSignal& stop) {
      return engine::import_snapshot({source, demo}, into, name, stopping(options, stop));
    });
    return py::make_tuple(describe(imported.stored), describe(imported.report));
  });
  module.def("move_snapshot", [](const std::string& from, const std::string& into) {
    return describe(unlocked([&](auto&) { return store::Store(into).take(store::Store(from)); }));
  });
}

// Queries -----------------------------------------------------------------------------------------

engine::ScanOptions scan_options(const std::optional<std::string>& partitions,
                                 std::optional<Texts> keys, std::optional<uint64_t> page_size,
                                 const std::optional<std::string>& cursor, double rate) {
  engine::ScanOptions options{
      .keys = std::move(keys), .page_size = page_size, .records_per_second = rate};
  if (partitions) options.partitions = engine::Partitions(*partitions);
  if (cursor) options.cursor = engine::Cursor::from_json(*cursor);
  return options;
}

Rows rows_of(std::shared_ptr<Statement> statement, Chunks chunks) {
  return {std::move(statement), std::make_shared<const Chunks>(std::move(chunks))};
}

void bind_requests(py::module_& module) {
  py::class_<Request>(module, "Request")
      .def(py::init([](std::string name, std::string text, std::string folder,
                       std::string arguments, Texts libraries, bool cached) {
        return Request{{std::move(name), std::move(text), std::move(folder)},
                       {.libraries = std::move(libraries), .arguments_json = std::move(arguments)},
                       cached};
      }));
  py::class_<Limits>(module, "Limits")
      .def(py::init<size_t, std::optional<size_t>, std::optional<double>>());
  py::class_<engine::ScanOptions>(module, "Scan").def(py::init(&scan_options));

  module.def("read_query", [](const std::string& path) {
    const engine::QueryText query = engine::read_query(path);
    return py::make_tuple(text_object(query.name), text_object(query.text),
                          py::bytes(query.folder));
  });
  module.def("snapshot_of_cursor", [](const std::string& cursor) {
    return text_object(engine::Cursor::from_json(cursor).snapshot);
  });
  module.def("explain", [](Network& network, const Request& request, bool plain, bool physical) {
    return text_object(
        unlocked([&](auto&) { return explain(network, request, {plain, physical}); }));
  });
}

void bind_statements(py::module_& module) {
  using Shared = std::shared_ptr<Statement>;
  py::class_<Statement, Shared>(module, "Statement")
      .def(py::init([](const std::shared_ptr<Network>& network, const Request& request,
                       const Limits& limits, const std::optional<engine::ScanOptions>& scan) {
        return unlocked(
            [&](auto&) { return std::make_shared<Statement>(network, request, limits, scan); });
      }))
      .def("columns",
           [](const Statement& self) {
             py::dict columns;
             for (const Shape& column : self.shape().children)
               columns[text_object(column.name)] = text_object(to_string(column.type));
             return columns;
           })
      .def("warnings", [](const Statement& self) { return diagnostics(findings_of(self.query())); })
      .def(
          "plan_was_cached",
          [](const Statement& self) { return self.query().plan_cache() == engine::CacheUse::kHit; })
      .def("fingerprint", &Statement::fingerprint)
      .def("can_split", &Statement::can_split)
      .def("rows", [](Shared self) { return Rows{std::move(self)}; })
      .def("rows_from", &rows_of)
      .def("page",
           [](const Shared& self) {
             engine::Cursor cursor;
             Chunks chunks = unlocked([&](auto& stop) { return self->collect(stop, &cursor); });
             return py::make_tuple(rows_of(self, std::move(chunks)), cursor.to_json(), cursor.done);
           })
      .def("run_whole",
           [](const Statement& self) {
             py::list all;
             for (std::string& chunks : unlocked([&](auto& stop) { return self.collect(stop); }))
               all.append(py::bytes(std::exchange(chunks, {})));
             return all;
           })
      .def(
          "run_part",
          [](const Statement& self, const std::string& partitions) {
            return py::bytes(unlocked([&](auto& stop) { return self.run_part(partitions, stop); }));
          })
      .def("merge", [](const Shared& self, const std::vector<py::bytes>& parts) {
        const std::vector<std::string_view> views(parts.begin(), parts.end());
        return rows_of(self, unlocked([&](auto& stop) { return self->merge(views, stop); }));
      });
}

// Results -----------------------------------------------------------------------------------------

std::optional<Column> next_batch(Reader& reader) {
  std::optional<Column> batch;
  unlocked(reader.stop(), [&] { batch = reader.next(); });
  return batch;
}

/// Gives a result as short lists of dicts.
class DictReader {
 public:
  DictReader(const Rows& rows, ObjectMaker::Addresses addresses)
      : reader_(rows, kOneChunk), maker_(reader_.shape(), addresses) {}

  /// Empty after the last.
  py::list next() {
    if (!batch_ || given_ == batch_->size) {
      batch_ = next_batch(reader_);
      given_ = 0;
    }
    if (!batch_) return py::list();
    const size_t first = std::exchange(given_, std::min(given_ + kDictsAtOnce, batch_->size));
    return maker_.list(*batch_, first, given_);
  }

 private:
  Reader reader_;
  ObjectMaker maker_;
  std::optional<Column> batch_;
  size_t given_ = 0;
};

/// A consumer of a stream calls this on any thread, with or without the GIL.
std::optional<Column> next_for_consumer(Reader& reader) {
  // Another thread must not wait for the GIL, whose holder may be waiting for it.
  if (!is_main_thread() && PyGILState_Check() == 0) return reader.next();
  const py::gil_scoped_acquire lock;
  try {
    return next_batch(reader);
  } catch (const py::error_already_set&) {
    // Only a message gets through the consumer.
    throw Error(Error::Kind::kCancelled, "interrupted");
  }
}

template <class Exported>
py::capsule capsule_of(const Exported& exported, const char* name) {
  return py::capsule(new Exported(exported), name, [](PyObject* capsule) {
    const std::unique_ptr<Exported> held(
        static_cast<Exported*>(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule))));
    if (held->release != nullptr) held->release(held.get());
  });
}

py::capsule arrow_stream(const Rows& rows, bool ahead) {
  const auto reader = std::make_shared<Reader>(rows, kArrowBatch);
  if (ahead) unlocked(reader->stop(), [&] { reader->read_ahead(); });
  const auto next = [reader, ahead] { return ahead ? reader->next() : next_for_consumer(*reader); };
  return capsule_of(export_stream(reader->shape(), next), "arrow_array_stream");
}

py::tuple array_of(const Column& column) {
  const Shape& shape = *column.shape;
  const auto copy = [](const ByteBuffer& bytes) {
    return py::bytearray(bytes.view().begin(), bytes.size());
  };
  py::list objects;
  if (shape.form == Form::kEnum) {
    for (const Field& alternative : shape.type->fields) objects.append(alternative.name);
  } else if (shape.width() == 0) {
    objects = ObjectMaker(shape, ObjectMaker::Addresses::kAsText).list(column, 0, column.size);
  }
  return py::make_tuple(text_object(shape.name), format_of(shape.form),
                        shape.width() > 0 ? copy(column.values) : py::bytearray(),
                        copy(column.present), objects);
}

py::tuple arrays(const Rows& rows) {
  Reader reader(rows, kOneBatch);
  unlocked(reader.stop(), [&] { reader.read_ahead(); });
  const Column batch = reader.next().value_or(Column(reader.shape()));
  py::list all;
  for (const Column& column : batch.children) {
    check_signals();
    all.append(array_of(column));
  }
  return py::make_tuple(batch.size, all);
}

void bind_results(py::module_& module) {
  py::class_<DictReader>(module, "DictReader").def("next", &DictReader::next);
  py::class_<Rows>(module, "Rows")
      .def("dicts",
           [](const Rows& self, bool addresses_as_text) {
             using enum ObjectMaker::Addresses;
             return std::make_unique<DictReader>(self, addresses_as_text ? kAsText : kAsObjects);
           })
      .def("arrays", &arrays)
      .def("arrow_stream", &arrow_stream)
      .def("arrow_schema", [](const Rows& self) {
        return capsule_of(export_schema(self.statement->shape()), "arrow_schema");
      });
}

}  // namespace
}  // namespace trawl::python

PYBIND11_MODULE(_native, module) {
  using namespace trawl::python;
  py::register_local_exception_translator(translate);
  module.attr("VERSION") = TRAWL_VERSION;
  module.attr("PARTITIONS") = trawl::kPartitions;
  bind_snapshots(module);
  bind_requests(module);
  bind_results(module);
  bind_statements(module);
}
