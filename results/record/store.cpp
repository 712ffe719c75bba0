#include "results/record/store.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>
#include <utility>

#include "core/errors.hpp"
#include "results/record/files.hpp"
#include "results/record/journal.hpp"
#include "results/record/load.hpp"
#include "results/record/npz/record_npz.hpp"
#include "results/record/record_json.hpp"
#include "support/strings.hpp"
#include "support/text_file.hpp"

namespace bench4xpu {
namespace {

namespace fs = std::filesystem;

/// After this a change writes a checkpoint itself, between two measurements.
constexpr std::chrono::milliseconds kCheckpointPeriod(500);
/// How much longer the background thread waits for such a change before it steps in.
constexpr std::chrono::milliseconds kCheckpointGrace(250);
/// Larger records wait this many times what their last checkpoint took, which keeps the cost of
/// checkpoints a fixed fraction of the run.
constexpr int kCheckpointRest = 50;
/// Without any rest, a slow disk would have every point write a checkpoint.
constexpr int kSmallRecordRest = 4;
constexpr std::size_t kSmallRecordPoints = 1000;
constexpr std::string_view kReplacedSuffix = ".replaced";

fs::path checked_base(const fs::path& given) {
    std::error_code ignored;
    fs::path base = base_of(given);
    if (!base.has_filename() || base.filename() == "." || base.filename() == "..") {
        throw InputError(fmt::format("--out '{}' names no file; give a base name, such as {}",
                                     given.string(), (given / "run").string()));
    }
    if (base.has_parent_path() && !fs::is_directory(base.parent_path(), ignored)) {
        throw InputError(fmt::format("cannot write to --out {}: there is no folder {}",
                                     given.string(), base.parent_path().string()));
    }
    return base;
}

bool holds_exactly(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    return fs::file_size(path, ignored) == bytes.size() && read_file(path, bytes.size()) == bytes;
}

}  // namespace

struct RecordStore::State {
    using Clock = std::chrono::steady_clock;

    State(const fs::path& given, std::vector<Format> wanted, Mode chosen)
        : base(checked_base(given)), formats(std::move(wanted)), mode(chosen), journal(base) {
        std::erase(formats, Format::Json);
        std::stable_partition(formats.begin(), formats.end(),
                              [](Format one) { return one == Format::Npz; });
        formats.insert(formats.begin(), Format::Json);
    }

    /// Runs `edit` under the lock, unless the record is finished.
    template <class Edit>
    void change(const Edit& edit) {
        const std::lock_guard lock(mutex);
        if (finished) {
            return;
        }
        restore_on_failure([&] {
            start();
            edit();
        });
        if (Clock::now() >= checkpoint_due) {
            try_checkpoint();
        } else if (!std::exchange(unsaved, true)) {
            wake.notify_one();
        }
    }

    /// The files that checkpoints replace.
    [[nodiscard]] std::vector<fs::path> record_paths() const {
        std::vector<fs::path> paths{with_suffix(base, suffix_of(Format::Json))};
        if (std::ranges::count(formats, Format::Npz) > 0) {
            paths.push_back(with_suffix(base, suffix_of(Format::Npz)));
        }
        return paths;
    }

    /// Under --force, the old record waits beside the new one until that is written whole.
    void set_old_aside() {
        for (const fs::path& path : record_paths()) {
            std::error_code error;
            const fs::path old = fs::canonical(path, error);
            const fs::path aside = with_suffix(old, kReplacedSuffix);
            if (!error) {
                fs::remove(aside, error);
                fs::create_hard_link(old, aside, error);
                replaced.push_back(old);
                if (error && ::rename(old.c_str(), aside.c_str()) != 0) {
                    fail_to_write(aside, errno);
                }
            }
        }
    }

    /// Ends the run as if it had never begun.
    void restore_old() {
        std::error_code ignored;
        for (const fs::path& path : record_paths()) {
            if (started && std::ranges::count(replaced, fs::canonical(path, ignored)) == 0) {
                fs::remove(path, ignored);
            }
        }
        for (const fs::path& old : std::exchange(replaced, {})) {
            fs::rename(with_suffix(old, kReplacedSuffix), old, ignored);
            // Where both names are still links to one file, renaming leaves both.
            if (!ignored) {
                fs::remove(with_suffix(old, kReplacedSuffix), ignored);
            }
        }
        journal.close();
        written.clear();
        unsaved = false;
        finished = true;
    }

    template <class Write>
    void restore_on_failure(const Write& write) {
        try {
            write();
        } catch (const OutputError& error) {
            if (replaced.empty()) {
                throw;
            }
            restore_old();
            throw OutputError(fmt::format("{}; the old record is kept", error.what()));
        }
    }

    void start() {
        if (started) {
            return;
        }
        if (mode == Mode::Force) {
            set_old_aside();
        }
        record.complete = false;
        if (!resumed) {
            journal.clear();
        }
        checkpoint();
        journal.clear();
        journal.add_run(record.environment);
        started = true;

        // The thread inherits a mask that leaves every signal to the program's own threads.
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        background = std::jthread([this](const std::stop_token& stop) { save_when_quiet(stop); });
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

    /// Saves quick points that a long one follows.
    void save_when_quiet(const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        while (wake.wait(lock, stop, [this] { return unsaved; }) && !stop.stop_requested()) {
            const Clock::time_point deadline = checkpoint_due + kCheckpointGrace;
            if (Clock::now() >= deadline) {
                try_checkpoint();
            } else {
                wake.wait_until(lock, stop, deadline, [] { return false; });
            }
        }
    }

    /// Without fits, which take longer than the rest and which readers work out anyway.
    void checkpoint() {
        const Clock::time_point began = Clock::now();
        unsaved = false;
        checkpoint_due = began + kCheckpointPeriod;
        const std::string json = record_to_json(record, {});
        replace_file(with_suffix(base, suffix_of(Format::Json)), json);
        if (std::ranges::count(formats, Format::Npz) > 0) {
            replace_file(with_suffix(base, suffix_of(Format::Npz)), record_to_npz(record, json));
        }
        checkpoint_due += (points > kSmallRecordPoints ? kCheckpointRest : kSmallRecordRest) *
                          (Clock::now() - began);
    }

    void try_checkpoint() {
        try {
            checkpoint();
        } catch (const OutputError&) {
            // The journal holds every change. If the trouble lasts, finish() reports it.
        }
    }

    void write_format(Format format, std::string_view json) {
        for (const OutputFile& file : render(record, format, base, json)) {
            // The other formats' names follow from the base, and were checked at the start.
            const bool names_vary = format == Format::Legacy || format == Format::Svg;
            if (names_vary && mode != Mode::Force && !resumed && fs::exists(file.path)) {
                throw OutputError(file.path.string() + " exists");
            }
            replace_file(file.path, file.bytes);
            written.push_back(file.path);
        }
    }

    /// The record is saved by now, so a failure says how to get this format and those after it.
    void write_export(std::vector<Format>::const_iterator format, std::string_view json) try {
        write_format(*format, json);
    } catch (const OutputError& error) {
        std::vector<std::string> names;
        std::vector<std::string> stale;
        for (; format != formats.end(); ++format) {
            names.emplace_back(name_of(*format));
            const fs::path path = with_suffix(base, suffix_of(*format));
            std::error_code ignored;
            if (*format != Format::Legacy && fs::exists(path, ignored)) {
                stale.push_back(path.string());
            }
        }
        throw OutputError(fmt::format(
            "{}. The record is saved in {}{}; `bench4xpu export` writes the rest from it, with "
            "--format {} --force",
            error.what(), with_suffix(base, suffix_of(Format::Json)).string(),
            stale.empty() ? "" : ", but the earlier one is still in " + join(stale),
            join(names, ",")));
    }

    const fs::path base;
    std::vector<Format> formats;
    const Mode mode;

    std::mutex mutex;
    Journal journal;
    Record record;
    std::size_t points = 0;
    std::vector<fs::path> replaced;
    std::vector<fs::path> attachments;
    std::vector<fs::path> written;
    bool resumed = false;
    bool started = false;
    bool unsaved = false;
    bool finished = false;
    Clock::time_point checkpoint_due;
    std::condition_variable_any wake;
    std::jthread background;  ///< last, so that it stops before the rest goes
};

std::string attachment_ending(std::string_view suffix) {
    return (suffix.find_first_of(".-_") == 0 ? "" : "-") + safe_file_name(suffix);
}

RecordStore::RecordStore(const fs::path& base, std::vector<Format> formats, Mode mode,
                         Fields environment)
    : m_state(std::make_unique<State>(base, std::move(formats), mode)) {
    State& state = *m_state;
    std::error_code ignored;
    for (const Format format : state.formats) {
        const fs::path path = with_suffix(state.base, suffix_of(format));
        if (format == Format::Legacy || !fs::exists(path, ignored)) {
            continue;
        }
        if (!fs::is_regular_file(path, ignored) || ::access(path.c_str(), W_OK) != 0) {
            throw InputError(
                fmt::format("cannot write {}: it is read-only, or not a file", path.string()));
        }
        if (mode == Mode::Resume && !state.resumed &&
            (format == Format::Json || format == Format::Npz)) {
            state.record = load_record(path);
            state.resumed = true;
        }
        if (mode != Mode::Force && !state.resumed) {
            throw InputError(
                fmt::format("{} exists; pass --force to replace it or --resume to go on with it, "
                            "or choose another --out",
                            path.string()));
        }
    }
    if (!state.resumed) {
        state.record.environment = std::move(environment);
    }
    for (const Sweep& sweep : state.record.sweeps) {
        state.points += sweep.points.size();
    }
}

RecordStore::~RecordStore() = default;

std::size_t RecordStore::begin_sweep(Sweep sweep) {
    State& state = *m_state;
    std::vector<Point> points = std::exchange(sweep.points, {});
    std::size_t index = 0;
    state.change([&] {
        index = state.record.sweeps.size();
        state.journal.add_sweep(index, sweep);
        state.record.sweeps.push_back(std::move(sweep));
    });
    for (Point& point : points) {
        add_point(index, std::move(point));
    }
    return index;
}

void RecordStore::add_point(std::size_t sweep, Point point) {
    set_point(sweep, SIZE_MAX, std::move(point));
}

void RecordStore::set_point(std::size_t sweep, std::size_t index, Point point) {
    State& state = *m_state;
    state.change([&] {
        std::vector<Point>& points = state.record.sweeps.at(sweep).points;
        state.journal.add_point(sweep, std::min(index, points.size()), point);
        state.points += index < points.size() ? 0 : 1;
        (index < points.size() ? points[index] : points.emplace_back()) = std::move(point);
    });
}

void RecordStore::set_notes(std::size_t sweep, std::vector<std::string> notes) {
    State& state = *m_state;
    state.change([&] {
        state.record.sweeps.at(sweep).notes = std::move(notes);
        state.journal.add_sweep(sweep, state.record.sweeps[sweep]);
    });
}

void RecordStore::set_environment(Fields environment) {
    State& state = *m_state;
    if (const std::lock_guard lock(state.mutex); !state.started) {
        state.record.environment = std::move(environment);
        return;
    }
    state.change([&] {
        state.journal.add_run(environment);
        state.record.environment = std::move(environment);
        state.checkpoint_due = {};  // readers match the journal to the record by its environment
    });
}

void RecordStore::attach(std::string_view suffix, std::string_view bytes) {
    State& state = *m_state;
    const fs::path path = with_suffix(state.base, attachment_ending(suffix));
    state.change([&] {
        const bool is_first = std::ranges::count(state.attachments, path) == 0;
        // A resumed run may meet the file that its earlier part wrote.
        if (is_first && state.mode != Mode::Force && fs::exists(path) &&
            !(state.resumed && holds_exactly(path, bytes))) {
            throw OutputError(path.string() +
                              " exists; move it away, or pass --force to replace it");
        }
        replace_file(path, bytes);
        if (is_first) {
            state.attachments.push_back(path);
        }
    });
}

std::vector<fs::path> RecordStore::finish(bool complete) {
    State& state = *m_state;
    const std::lock_guard lock(state.mutex);
    if (std::exchange(state.finished, true) || state.record.sweeps.empty()) {
        return state.written;
    }
    if (!complete && state.points == 0 && !state.replaced.empty()) {
        state.restore_old();
        return {};
    }
    state.unsaved = false;
    state.record.complete = complete;
    const std::string json = record_to_json(state.record);
    const auto exports = state.formats.begin() + std::ssize(state.record_paths());
    state.restore_on_failure([&] {
        std::for_each(state.formats.begin(), exports,
                      [&](Format format) { state.write_format(format, json); });
    });
    for (const fs::path& path : state.record_paths()) {
        std::error_code ignored;
        fs::remove(with_suffix(fs::weakly_canonical(path, ignored), kReplacedSuffix), ignored);
    }
    state.journal.clear();
    for (auto format = exports; format != state.formats.end(); ++format) {
        // A legacy file cannot say that it is unfinished, and would pass for a shorter sweep.
        if (complete || *format != Format::Legacy) {
            state.write_export(format, json);
        }
    }
    state.journal.close();
    state.written.insert(state.written.end(), state.attachments.begin(), state.attachments.end());
    return state.written;
}

Record RecordStore::record() const {
    const std::lock_guard lock(m_state->mutex);
    return m_state->record;
}

bool RecordStore::replaces_files() const {
    return m_state->mode == Mode::Force || m_state->resumed;
}

const fs::path& RecordStore::base() const {
    return m_state->base;
}

}  // namespace bench4xpu
