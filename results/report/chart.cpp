#include "results/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "results/report/markup.hpp"

namespace bench4xpu::report {
namespace {

/// Markers that stand closer than this, on average, run into one another.
constexpr double kMarkerPitch = 6;

class Frame {
public:
    Frame(const Chart& chart, Size size)
        : m_x(chart.x), m_y(chart.y), m_right(size.width - 12), m_bottom(size.height - 38) {}

    [[nodiscard]] double x(double value) const { return kLeft + width() * m_x.position(value); }
    [[nodiscard]] double y(double value) const { return m_bottom - height() * m_y.position(value); }
    [[nodiscard]] double width() const { return m_right - kLeft; }
    [[nodiscard]] double height() const { return m_bottom - kTop; }

    [[nodiscard]] std::string draw_tags(const std::vector<Tag>& tags) const {
        constexpr double kLine = 13;
        std::vector<std::array<double, 3>> taken;  // middle, half of the width, baseline
        std::string drawing;
        for (const Tag& tag : tags) {
            const std::string text =
                shorten(tag.text, static_cast<std::size_t>(width() / kCharacterWidth));
            const double half = std::min(0.47 * kCharacterWidth * static_cast<double>(text.size()),
                                         width() / 2 - 4);
            const double middle = std::clamp(x(tag.x), kLeft + 3 + half, m_right - half);
            const double radians = std::atan2(y(2 * tag.y) - y(tag.y), x(2 * tag.x) - x(tag.x));
            const std::string turn =
                tag.rises ? fmt::format(R"svg( transform="rotate({:.1f} {:.1f} {:.1f})")svg",
                                        radians * 180 / std::numbers::pi, x(tag.x), y(tag.y))
                          : "";
            for (const double lift : {6.0, -15.0, 6 + kLine, -15 - kLine}) {
                const double baseline = y(tag.y) - lift;
                const auto collides = [&](const auto& other) {
                    return std::abs(other[0] - middle) < other[1] + half &&
                           std::abs(other[2] - baseline) < kLine - 1;
                };
                if (baseline > kTop && baseline < m_bottom &&
                    std::ranges::none_of(taken, collides)) {
                    taken.push_back({middle, half, baseline});
                    drawing += svg_text(
                        middle, baseline, "middle", text,
                        fmt::format(
                            R"(fill="{}" stroke="#fff" stroke-width="3" paint-order="stroke"{})",
                            tag.colour, turn));
                    break;
                }
            }
        }
        return drawing;
    }

    [[nodiscard]] std::string draw_axes() const {
        std::string grid;
        std::string labels;
        for (const double tick : m_x.ticks(std::min(width() / 42, 14.0))) {
            grid += fmt::format("M{:.1f} {}V{}", x(tick), kTop, m_bottom);
            labels += svg_text(x(tick), m_bottom + 16, "middle", tick_label(tick, m_x.unit));
        }
        for (const double tick : m_y.ticks(height() / 26)) {
            grid += fmt::format("M{} {:.1f}H{}", kLeft, y(tick), m_right);
            labels += svg_text(kLeft - 6, y(tick) + 4, "end", tick_label(tick, m_y.unit));
        }
        return fmt::format(R"(<path d="{}" stroke="#e6e9ed" fill="none"/>)", grid) +
               fmt::format(R"(<path d="M{} {}V{}H{}" stroke="#8c959f" fill="none"/>)", kLeft, kTop,
                           m_bottom, m_right) +
               labels + svg_text((kLeft + m_right) / 2, m_bottom + 33, "middle", m_x.title) +
               svg_text(0, kTop - 9, "start", shorten(m_y.title, 48));
    }

    /// An inner viewport clips without a clip path's ids, which would collide in a page.
    [[nodiscard]] std::string clip(std::string_view drawing) const {
        return fmt::format(
            R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">{4}</svg>)",
            kLeft, kTop, width(), height(), drawing);
    }

private:
    static constexpr double kLeft = 54;
    static constexpr double kTop = 22;

    const Axis& m_x;
    const Axis& m_y;
    double m_right;
    double m_bottom;
};

std::vector<Datum> column_extremes(const std::vector<Datum>& data, const Frame& frame) {
    std::vector<Datum> kept;
    for (auto first = data.begin(); first != data.end();) {
        const double column = std::floor(frame.x(first->x));
        const auto last = std::find_if(first, data.end(), [&](const Datum& datum) {
            return std::floor(frame.x(datum.x)) != column;
        });
        const auto [lowest, highest] = std::minmax_element(
            first, last, [](const Datum& a, const Datum& b) { return a.y < b.y; });
        kept.push_back(*std::min(lowest, highest));
        if (lowest != highest) {
            kept.push_back(*std::max(lowest, highest));
        }
        first = last;
    }
    return kept;
}

std::string draw_series(const Series& series, const Chart& chart, const Frame& frame) {
    const bool dense = static_cast<double>(series.data.size()) * kMarkerPitch > frame.width();
    std::string line;
    std::string intervals;
    std::string markers;
    for (const Datum& datum : dense ? column_extremes(series.data, frame) : series.data) {
        const double x = frame.x(datum.x);
        line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x, frame.y(datum.y));
        if (datum.low < datum.high && chart.y.takes(datum.low) && chart.y.takes(datum.high)) {
            const char* cap = dense ? "" : "m-3 0h6m-3 0";
            intervals += fmt::format("M{0:.1f} {1:.1f}{3}V{2:.1f}{3}", x, frame.y(datum.low),
                                     frame.y(datum.high), cap);
        }
        if (!dense && series.pen.marker != Marker::None) {
            markers += series.pen.mark(x, frame.y(datum.y),
                                       fmt::format("{}: {} at {:.10g}", shorten(series.label, 80),
                                                   tick_label(datum.y, chart.y.unit), datum.x));
        }
    }
    if (!intervals.empty()) {
        intervals =
            fmt::format(R"(<path class="interval" d="{}" stroke="{}" opacity="{}" fill="none"/>)",
                        intervals, series.pen.colour, dense ? 0.3 : 0.7);
    }
    const Pen pen =
        dense && series.pen.line == Line::None ? series.pen.with(Line::Solid) : series.pen;
    return intervals + pen.stroke(line) + markers;
}

}  // namespace

std::string draw_chart(Chart chart, Size size) {
    for (Series& series : chart.series) {
        std::erase_if(series.data, [&](const Datum& datum) {
            return !chart.x.takes(datum.x) || !chart.y.takes(datum.y);
        });
        if (series.guide) {
            continue;
        }
        for (const Datum& datum : series.data) {
            chart.x.include(datum.x);
            chart.y.include(datum.y);
            // Two samples can give an interval of decades, which must not flatten the curve.
            const double reach = std::abs(datum.y) / 2;
            chart.y.include(std::max(datum.low, datum.y - reach));
            chart.y.include(std::min(datum.high, datum.y + 2 * reach));
        }
    }
    chart.x.pad();
    chart.y.pad();
    const Frame frame(chart, size);
    std::string behind;
    std::string in_front;
    for (const Series& series : chart.series) {
        (series.guide ? behind : in_front) += draw_series(series, chart, frame);
    }
    return frame.draw_axes() + frame.clip(behind + in_front) + frame.draw_tags(chart.tags);
}

std::string draw_bars(const std::vector<BarRow>& rows, Size& size) {
    constexpr double kPitch = 16;
    double largest = 0;
    std::size_t longest_text = 0;
    for (const BarRow& row : rows) {
        for (const Bar& bar : row.bars) {
            largest = std::max(largest, bar.value);
            longest_text = std::max(longest_text, bar.text.size());
        }
    }
    const double room = std::max(
        size.width / 3, size.width - 22 - kCharacterWidth * static_cast<double>(longest_text));
    std::string drawing;
    double y = 0;
    for (const BarRow& row : rows) {
        drawing +=
            svg_text(0, y + 14, "start",
                     shorten(row.label, static_cast<std::size_t>(size.width / kCharacterWidth)),
                     R"(fill="#1f2328")");
        y += 19;
        for (const Bar& bar : row.bars) {
            const double length = bar.value > 0 ? std::max(1.0, room * (bar.value / largest)) : 0;
            drawing += bar.pen.mark(5, y + 6) +
                       svg_rect(14, y, length, 12, fmt::format(R"(fill="{}")", bar.pen.colour));
            drawing += svg_text(19 + length, y + 10, "start", bar.text, R"(font-size="11")");
            y += kPitch;
        }
    }
    size.height = y + 4;
    return drawing;
}

}  // namespace bench4xpu::report
