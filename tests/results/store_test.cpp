#include "results/record/store.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "results/record/load.hpp"
#include "support/text_file.hpp"
#include "tests/results/sample_record.hpp"

namespace bench4xpu {
namespace {

using StoreMode = RecordStore::Mode;

class Store : public RecordFolder {
protected:
    std::unique_ptr<RecordStore> open(StoreMode mode = StoreMode::New) {
        return std::make_unique<RecordStore>(folder / "run", std::vector{Format::Json, Format::Npz},
                                             mode, sample_record().environment);
    }

    /// Leaves the run unfinished, as a crash would.
    void abandon_after(std::uint64_t points, StoreMode mode = StoreMode::New) {
        const auto store = open(mode);
        store->begin_sweep(sample_sweep());
        for (std::uint64_t jobs = 1; jobs <= points; ++jobs) {
            store->add_point(0, sample_point(jobs));
        }
    }

    /// The number of points saved, which must be those of 1, 2, 3... jobs.
    std::size_t saved_points(const char* file = "run.json") {
        const std::vector<Point> points = load_record(folder / file).sweeps.at(0).points;
        for (std::size_t index = 0; index < points.size(); ++index) {
            EXPECT_EQ(points[index], sample_point(index + 1));
        }
        return points.size();
    }

    std::vector<std::string> file_names() {
        std::vector<std::string> found;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            found.push_back(entry.path().filename());
        }
        return found;
    }
};

TEST_F(Store, LeavesTheRecordAndNothingElse) {
    const auto store = open();
    store->begin_sweep(sample_record().sweeps[0]);
    store->attach("../T2.pbm", "image");
    EXPECT_THAT(store->finish(true), testing::ElementsAre(folder / "run.json", folder / "run.npz",
                                                          folder / "run.._T2.pbm"));
    store->add_point(0, sample_point(99));
    EXPECT_THAT(file_names(), testing::UnorderedElementsAre("run.json", "run.npz", "run.._T2.pbm"));
    EXPECT_EQ(load_record(folder / "run.json"), sample_record());
    EXPECT_EQ(load_record(folder / "run.npz"), sample_record());
}

TEST_F(Store, RefusesBeforeAnythingIsMeasured) {
    EXPECT_THAT([&] { RecordStore(folder / "none" / "run", {}, StoreMode::New, {}); },
                refused_as("there is no folder"));
    EXPECT_THAT([&] { RecordStore(folder / "", {}, StoreMode::New, {}); },
                refused_as("names no file"));
    EXPECT_THAT([&] { RecordStore(folder / std::string(300, 'x'), {}, StoreMode::New, {}); },
                refused_as("cannot write"));
    {
        const auto first = open();
        EXPECT_THAT([&] { open(StoreMode::Force); }, refused_as("another run"));
    }
    EXPECT_THAT(file_names(), testing::IsEmpty());
    abandon_after(3);
    EXPECT_THAT([&] { open(); }, refused_as("--force"));
    EXPECT_EQ(saved_points(), 3);
}

TEST_F(Store, ForceReplacesNothingUntilThereIsSomethingToSave) {
    abandon_after(3);
    open(StoreMode::Force)->finish(false);
    EXPECT_EQ(saved_points(), 3);
    abandon_after(1, StoreMode::Force);
    EXPECT_EQ(saved_points(), 1);
}

TEST_F(Store, ResumesPastATornLine) {
    abandon_after(3);
    std::ofstream(folder / "run.journal", std::ios::app) << R"({"sweep": 0, "index": 3, "po)";
    EXPECT_EQ(saved_points("run.npz"), 3);
    {
        const auto store = open(StoreMode::Resume);
        EXPECT_EQ(store->record().sweeps.at(0).points.size(), 3);
        store->add_point(0, sample_point(4));
        store->add_point(0, sample_point(5));
        store->set_notes(0, {"resumed"});
    }
    EXPECT_EQ(saved_points(), 5);
    EXPECT_THAT(load_record(folder / "run.json").sweeps[0].notes, testing::ElementsAre("resumed"));
    EXPECT_FALSE(load_record(folder / "run.json").complete);
    open(StoreMode::Resume)->finish(true);
    EXPECT_TRUE(load_record(folder / "run.json").complete);
}

TEST_F(Store, IgnoresAnotherRunsJournal) {
    abandon_after(3);
    std::ofstream(folder / "run.json")
        << R"({"format": "bench4xpu", "version": 1, "environment": {"date": "earlier"}, "sweeps": []})";
    EXPECT_THAT(load_record(folder / "run.json").sweeps, testing::IsEmpty());
}

TEST_F(Store, OtherReadersSeeQuickPointsWhileALongOneRuns) {
    const auto store = open();
    store->begin_sweep(sample_record().sweeps[0]);
    const auto points_in_file = [&] {
        const Record record = parse_record(read_file(folder / "run.json"), "run");
        return record.sweeps.empty() ? 0 : record.sweeps[0].points.size();
    };
    const std::size_t points = sample_record().sweeps[0].points.size();
    for (int wait = 0; wait < 600 && points_in_file() < points; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    EXPECT_EQ(points_in_file(), points);
}

TEST_F(Store, AKillAtAnyMomentLosesNoFinishedPoint) {
    std::mt19937 random(1);
    abandon_after(0);
    for (int round = 0; round < 12; ++round) {
        std::array<int, 2> finished{};
        ASSERT_EQ(pipe(finished.data()), 0);
        const std::size_t before = saved_points();
        const pid_t child = fork();
        if (child == 0) {
            const auto store = open(StoreMode::Resume);
            for (std::uint64_t jobs = before + 1; jobs <= before + 100; ++jobs) {
                store->add_point(0, sample_point(jobs));
                static_cast<void>(write(finished[1], "x", 1) == 1);
            }
            store->finish(false);
            _exit(0);
        }
        close(finished[1]);
        std::array<char, 128> marks{};
        ssize_t count = round % 2 == 0 ? 0 : read(finished[0], marks.data(), 1);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        count += read(finished[0], marks.data(), marks.size());
        close(finished[0]);
        ASSERT_GE(saved_points(), before + count);
    }
    EXPECT_GE(saved_points(), 6);
}

TEST_F(Store, AFullDiskLeavesEveryAcceptedPoint) {
    const auto store = open();
    store->begin_sweep(sample_sweep());
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{20'000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    std::uint64_t accepted = 0;
    try {
        for (; accepted < 1000; ++accepted) {
            store->add_point(0, sample_point(accepted + 1));
        }
    } catch (const OutputError&) {
        EXPECT_THROW(store->finish(false), OutputError);
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(accepted, testing::AllOf(testing::Gt(10), testing::Lt(1000)));
    EXPECT_EQ(saved_points(), accepted);
    EXPECT_THAT(file_names(), testing::UnorderedElementsAre("run.json", "run.npz", "run.journal"));
}

TEST_F(Store, AWatchdogMayFinishWhilePointsArrive) {
    const auto store = open();
    store->begin_sweep(sample_sweep());
    store->add_point(0, sample_point(1));
    std::thread watchdog([&] { store->finish(false); });
    for (std::uint64_t jobs = 2; jobs < 200; ++jobs) {
        store->add_point(0, sample_point(jobs));
    }
    watchdog.join();
    EXPECT_EQ(saved_points(), store->record().sweeps[0].points.size());
}

TEST_F(Store, DefaultBasesDoNotCollide) {
    const std::filesystem::path usual = std::filesystem::current_path();
    std::filesystem::current_path(folder);
    const std::filesystem::path first = default_base("a/b");
    const std::filesystem::path second = default_base("a/b");
    std::filesystem::current_path(usual);
    EXPECT_NE(first, second);
    EXPECT_THAT(first.string(), testing::StartsWith("bench4xpu-results/a_b-2"));
}

TEST_F(Store, AResumedRunReplacesNoImageButItsOwn) {
    abandon_after(1);
    std::ofstream(folder / "run-T2.pbm") << "image";
    const auto store = open(StoreMode::Resume);
    EXPECT_THROW(store->attach("T2.pbm", "other"), OutputError);
    EXPECT_NO_THROW(store->attach("T2.pbm", "image"));
}

}  // namespace
}  // namespace bench4xpu
