// A run and its parts as JSON. Run files and journals are both made of these.

#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/formats/record_checks.h"
#include "core/text/diagnostic_text.h"
#include "core/text/notes.h"

namespace stridescope {

void sourceField(const Field& field, const char* key, const std::string& experiment, Source& source,
                 Habit habit) {
    std::string text = source.text();
    field(key, text, Sparse, habit);
    if (field.isRead() && !text.empty()) {
        if (std::ssize(text) > limits::sourceBytes) {
            field[key].refuse("is longer than the limit of 1 MiB");
        }
        source = {experiment, std::move(text)};
        source.setTrusted(false);
    }
    includedFilesField(field, source, habit);
}

void includedFilesField(const Field& field, Source& source, Habit habit) {
    Keyed<std::string> texts;
    for (const Source::File& file : std::span(source.files()).subspan(1)) {
        texts.set(file.name, file.text);
    }
    field("included_files", texts, Sparse, habit);
    std::vector<Source::File> files{source.files().front()};
    for (const auto& [name, text] : texts) {
        if (field.isRead() &&
            (!Source::isNameOfFile(name) || std::ssize(text) > limits::sourceBytes ||
             texts.size() > limits::includedFiles)) {
            field["included_files"].refuse(
                "may hold at most 100 files of 1 MiB, with names that stay inside their folder");
        }
        files.push_back({name, text});
    }
    if (field.isRead()) {
        source = source.withFiles(std::move(files));
    }
}

void fields(const Field& field, Request& request) {
    field("devices", request.devices, aNumber);
    field("values", request.values);
    field("settings", request.settings);
    field("x", request.x);
    field("series", request.series);
    sourceField(field, "source", request.experiment, request.source);
    if (!request.source.empty() || field.isRead()) {
        field("timeout_s", request.timeoutSeconds, Range{1, limits::timeoutSeconds});
    }
}

void fields(const Field& field, DeviceInfo& device) {
    field("number", device.number, aNumber);
    field("name", device.name);
    field("type", device.kind, deviceKindWords);
    field("vendor", device.vendor);
    field("platform", device.platform);
    field("driver", device.driver);
    field("opencl_version", device.version);
    field("compute_units", device.computeUnits, anAmount);
    field("clock_mhz", device.clockMHz, anAmount);
    field("memory_bytes", device.memoryBytes, anAmount);
    field("max_buffer_bytes", device.maxBufferBytes, anAmount);
    field("local_memory_bytes", device.localBytes, anAmount);
    field("reported_cache_bytes", device.cacheBytes, anAmount);
    field("cache_line_bytes", device.cacheLineBytes, anAmount);
    field("max_workgroup", device.maxWorkgroup, anAmount);
    field("host", device.host, Sparse);
    field("id", device.recordedAs, Sparse);
    field("simulated_id", device.simulatedAs, Sparse);
    field("public_figures", device.isFromPublicFigures, Sparse);
    field("compute_capability", device.capability, anAmount, Sparse);
    field("fp64", device.fp64);
    field("shares_host_memory", device.sharesHostMemory);
    field("measured_peak_gb_per_s", device.peakGbPerS, aFigure, Sparse);
    field("available_memory_bytes", device.availableBytes, anAmount, Sparse);
    field("available_cores", device.availableCores, anAmount, Sparse);
    field("peak_control_gb_per_s", device.peakControlGbPerS, aFigure, Sparse);
    field("system_cache_bytes", device.systemCacheBytes, anAmount, Sparse);
    field("system_cache_ways", device.systemCacheWays, anAmount, Sparse);
    field("small_page_bytes", device.smallPageBytes, anAmount, Sparse);
    field("huge_page_bytes", device.hugePageBytes, anAmount, Sparse);
    field("tlb_entries", device.tlbEntries, anAmount, Sparse);
    field("measured_cache_bytes", device.measuredCacheBytes, anAmount, Sparse);
    field("model_constants", device.modelConstants, aFigure, Sparse);
    field("launch_configurations", device.tunings, Sparse);
}

static void fields(const Field& field, ParameterLabel& label) {
    field("key", label.key, Required);
    field("label", label.label, Prose);
    field("kind", label.kind, kindWords);
    field("unit", label.unit, Prose);
    field("zero_word", label.zeroWord, Sparse);
    field("mirrors", label.mirrors, Sparse);
    field("usual", label.unspoken, Sparse);
}

static void fields(const Field& field, Metric& metric) {
    if (field.isRead()) {
        metric.follows = Metric::Follows::Nothing;
    }
    field("key", metric.key, Required);
    field("label", metric.label, Prose);
    field("unit", metric.unit, Prose);
    field("follows", metric.follows, std::array{"rate", "time", "nothing"});
}

static void fields(const Field& field, Labels& labels) {
    field("title", labels.title);
    field("summary", labels.summary, Prose);
    field("bytes_counted", labels.bytesCounted, Prose);
    field("default_axis", labels.defaultAxis);
    field("view", labels.view, viewWords);
    field("logarithmic", labels.logarithmic);
    field("compares_with_peak", labels.comparesWithPeak);
    field("parameters", labels.parameters, MostItems{64}, Sparse);
    field("metrics", labels.metrics, MostItems{64}, Sparse);
}

static void fields(const Field& field, RunStarted& start) {
    field("experiment", start.request.experiment, Required);
    field("program_version", start.programVersion);
    field("date", start.date);
    field("devices", start.devices);
    field("request", start.request);
    field("planned_points", start.plannedPoints);
    field("x_values", start.xValues);
    field("labels", start.labels);
    field("recording", start.recording, Sparse);
    field("predicted", start.predicted, Sparse);
    field("launch_configuration", start.tuning, Sparse);
    if (field.isRead()) {
        field.catalogue().label(start);
    }
}

static void fields(const Field& field, KernelUse& kernel) {
    field("name", kernel.name);
    field("options", kernel.options);
    field("groups", kernel.groups, anAmount);
    field("group_size", kernel.groupSize, anAmount);
}

static void fields(const Field& field, WrongMap& map) {
    field("buffer", map.buffer);
    field("rows", map.rows, Range{1, 0x1p60});
    field("columns", map.columns, Range{1, 0x1p60});
    field("cells", map.cells);
    if (!std::ranges::equal(map.cells, WrongMap::blank({}, map.rows, map.columns).cells, {},
                            &std::string::size, &std::string::size)) {
        field["cells"].refuse("does not fit the rows and columns");
    }
}

static void fields(const Field& field, Mismatch& mismatch) {
    field("values_differing", mismatch.count);
    field("first_position", mismatch.first);
    field("mean_difference", mismatch.meanDifference);
    field("map", mismatch.map, Sparse);
}

static void fields(const Field& field, Phase& phase) {
    field("name", phase.name);
    field("device", phase.device, aNumber);
    field("median_s", phase.seconds, aFigure);
}

static void fields(const Field& field, Span& span) {
    field("stage", span.stage);
    field("start_s", span.startSeconds, aFigure);
    field("end_s", span.endSeconds, aFigure);
}

static void fields(const Field& field, ControlReadings& control) {
    field("before_gb_per_s", control.beforeGbPerS, aboveZero);
    field("after_gb_per_s", control.afterGbPerS, aboveZero);
}

void fields(const Field& field, Point& point) {
    field("params", point.params, Required);
    field("status", point.status, statusWords, Required, Strict);
    field("flags", point.flags);
    field("kernels", point.kernels, Sparse);
    if (!point.ok()) {
        field("reason", point.reason, Prose);
        field("diagnostics", point.diagnostics, Sparse);
        return;
    }
    field("bytes", point.bytes);
    field("median_s", point.medianSeconds, aboveZero, Required);
    field("predicted_range_s", point.rangeSeconds, aboveZero, Sparse);
    field("cv", point.cv, aFigure, Sparse);
    field("metrics", point.metrics, aFigure);
    field("phases", point.phases, Sparse);
    field("timeline", point.timeline, Sparse);
    field("control", point.control, Sparse);
    if (field.isRead() || !point.samplesSeconds.empty()) {
        field("timer", point.timer);
        field("stopped_by", point.stoppedBy);
        field("retakes", point.retakes, aNumber);
        field("samples_s", point.samplesSeconds, aboveZero);
    }
}

void fields(const Field& field, Location& location) {
    field("file", location.file);
    field("line", location.line, Range{0, limits::sourceBytes});
    field("column", location.column, Range{0, limits::sourceBytes}, Sparse);
}

void launchField(const Field& field, std::int64_t& number) {
    std::int64_t counted = number + 1;
    field("launch", counted, Range{1, 0x1p60});
    if (field.isRead()) {
        number = counted - 1;
    }
}

static void fields(const Field& field, Deed& deed) {
    field.pass(deed.at);
    field.derived("text", deedText(deed) + " here.");
    field("access", deed.motion, motionWords);
    field("work_group", deed.group);
    field("work_item", deed.item);
    field("group_id", deed.groupId, Sparse);
    field("local_id", deed.itemId, Sparse);
    field("language", deed.language, std::array{"cuda", "opencl"});
    launchField(field, deed.launch);
}

static void fields(const Field& field, Related& related) {
    field.pass(related.at);
    field.derived("text", relatedText(related));
    field("role", related.role, relatedWords);
}

static void fields(const Field& field, std::variant<Deed, Related>& entry) {
    passAlternative(entry, field.isRead() ? (field.has("role") ? 1 : 0) : entry.index(),
                    [&](auto& held) { field.pass(held); });
}

void fields(const Field& field, Diagnostic& diagnostic) {
    field.derived("kind", kindOf(diagnostic.cause), problemWords);
    field.pass(diagnostic.at);
    if (!diagnostic.message.empty()) {
        // A compiler's error has this key even where its column is not known.
        field.derived("column", diagnostic.at.column);
    }
    field.derived("text", whatText(diagnostic));
    field("gain", diagnostic.gain, aFigure, Sparse);
    field("message", diagnostic.message, Prose, Sparse);
    field("cause", diagnostic.cause, causeWords, Sparse);
    field("subject", diagnostic.subject, Sparse);
    using Entry = std::variant<Deed, Related>;
    std::vector<Entry> related(diagnostic.deeds.begin(), diagnostic.deeds.end());
    related.insert(related.end(), diagnostic.related.begin(), diagnostic.related.end());
    field("related", related);
    for (const Entry& entry : std::span(related).first(field.isRead() ? related.size() : 0)) {
        entry.index() == 0 ? diagnostic.deeds.push_back(std::get<Deed>(entry))
                           : diagnostic.related.push_back(std::get<Related>(entry));
    }
    field("called_in", diagnostic.calledAt.file, Sparse);
    field("called_on_line", diagnostic.calledAt.line, Sparse);
    field("figures", diagnostic.figures, Range{-0x1p61, 0x1p61}, Sparse);
}

static void fields(const Field& field, Finding& finding) {
    field("label", finding.label, Prose);
    field("text", finding.text, Prose);
    field("series", finding.series);
    field("figures", finding.figures, aFigure);
}

static void fields(const Field& field, RunFinished& end) {
    field("complete", end.complete);
    field("failure", end.failure, Prose, Sparse);
    field("printed", end.printed, Sparse);
    field("compiler_errors", end.compilerErrors, Sparse);
    field("findings", end.findings, Sparse);
}

static void fields(const Field& field, Searching& searching) {
    field("percent", searching.percent, Range{0, 100});
}

/// A note's kind and values. Its words stand beside them, and serve where the kind is new to us.
static void noteFields(const Field& words, const Field& field, Note& note) {
    constexpr std::array kinds{"",
                               "reduced-default",
                               "host-clock",
                               "corrected-figures",
                               "fewer-cores",
                               "peak-forgotten",
                               "simulator",
                               "emulator",
                               "offline-binary",
                               "no-reference",
                               "not-traced",
                               "not-as-simulated",
                               "doubles-narrowed"};
    enum class Place : std::size_t {} place{note.index()};
    field("kind", place, kinds, Sparse);
    passAlternative(note, static_cast<std::size_t>(place), [&]<class Kind>(Kind& held) {
        if constexpr (std::is_same_v<Kind, PlainNote>) {
            words.pass(held.text);
        } else if constexpr (std::is_same_v<Kind, ReducedDefault>) {
            field("key", held.key);
            field("key_kind", held.kind, kindWords);
            field("sweep", held.ofSweep);
            field("wanted", held.wanted);
            field("used", held.used);
            field("reason", held.reason, Prose);
        } else if constexpr (std::is_same_v<Kind, HostClockUsed>) {
            field("fault", held.fault,
                  std::array{"missing", "zero", "reversed", "too-long", "too-short"});
        } else if constexpr (std::is_same_v<Kind, CorrectedFigures>) {
            field("points", held.points);
        } else if constexpr (std::is_same_v<Kind, FewerCores>) {
            field("available", held.available);
            field("all", held.all);
        } else if constexpr (std::is_same_v<Kind, OfflineBinary>) {
            field("name", held.name);
        } else if constexpr (std::is_same_v<Kind, NotTraced>) {
            field("has_tracer", held.hasCompiler);
        } else if constexpr (std::is_same_v<Kind, NotAsSimulated>) {
            field("difference", held.difference);
        } else if constexpr (std::is_same_v<Kind, DoublesNarrowed>) {
            field("line", held.line);
        }
    });
}

void fields(const Field& field, std::optional<Event>& event) {
    constexpr std::array keys{"started", "point", "note", "device", "finished", "searching"};
    const auto* key =
        event ? &keys.at(event->index())
              : std::ranges::find_if(keys, [&](const char* each) { return field.has(each); });
    if (key == keys.end()) {
        return;
    }
    passAlternative(
        event ? *event : event.emplace(), key - keys.begin(), [&]<class Part>(Part& part) {
            if constexpr (std::is_same_v<Part, Note>) {
                field.derived("note", noteText(part));
                field("details",
                      [&](const Field& details) { noteFields(field["note"], details, part); });
            } else {
                field(*key, part);
            }
        });
}

void fields(const Field& field, RunRecord& record) {
    field.format(runFormat, 1);
    field("name", record.name, Sparse);
    field.pass(record.start);
    field.pass(record.end);
    field.derived("notes", noteTexts(record.notes));
    if (field.isRead()) {
        checkPointCount(field["points"].size());
        record.notes.resize(field["notes"].size());
    }
    // A script that changes the notes may not know of their details.
    const bool hasDetails = !field.isRead() || field["note_details"].size() == record.notes.size();
    for (std::size_t i = 0; i < record.notes.size(); ++i) {
        const Json none;
        const Field details = hasDetails ? field["note_details"].item(i) : Field(none);
        noteFields(field["notes"].item(i), details, record.notes[i]);
    }
    field("points", record.points, Required);
    if (field.isRead()) {
        inferRequest(record);
        checkRecord(record, field.catalogue());
        checkFigures(record, field.catalogue());
    }
}

} // namespace stridescope
