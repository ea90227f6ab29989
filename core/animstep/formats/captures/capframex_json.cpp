// CapFrameX's JSON: parallel arrays for each run.
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/captures/readers.hpp>
#include <animstep/io/document.hpp>

namespace animstep {

namespace {

Time read_milliseconds(const Node& node) {
    const auto time = try_decimal_time(node.text(), milliseconds(1));
    if (!time || *time < Time{})
        node.fail("{} is not a frame time: it is negative, not finite, or too long", quote(node.text()));
    return *time;
}

/// One for each frame, or none. Null, and anything else that is no number, counts as 0.
std::vector<double> numbers_of(const Node& data, std::string_view key, std::size_t frames) {
    std::vector<double> numbers;
    for (const Node& item : data.items(key))
        numbers.push_back(item.try_boolean() == true ? 1 : item.is_scalar() ? try_number(item.text()).value_or(0) : 0);
    return numbers.size() == frames ? numbers : std::vector<double>{};
}

/// Version 1.7.4 stores how long each frame stayed on screen where the others store the time since the one before.
/// The times at which frames were presented and shown tell which this is, whatever version the file claims.
bool looks_forward(const Node& data, std::span<const std::size_t> shown, std::span<const double> between) {
    const std::vector<double> presented = numbers_of(data, "TimeInSeconds", between.size());
    const std::vector<double> until = numbers_of(data, "MsUntilDisplayed", between.size());
    double forward_error = 0;
    double backward_error = 0;
    for (std::size_t i = 1; i < shown.size() && !presented.empty() && !until.empty(); ++i) {
        const std::size_t now = shown[i];
        const std::size_t before = shown[i - 1];
        const double gap = (presented[now] - presented[before]) * 1000 + until[now] - until[before];
        forward_error += std::abs(gap - between[before]);
        backward_error += std::abs(gap - between[now]);
    }
    return backward_error > 0.01 && 4 * forward_error < backward_error;
}

std::vector<Time> display_times(const Node& data, std::size_t frames) {
    const std::vector<double> between = numbers_of(data, "MsBetweenDisplayChange", frames);
    const std::vector<double> until = numbers_of(data, "MsUntilDisplayed", frames);
    const std::vector<double> dropped = numbers_of(data, "Dropped", frames);
    const std::vector<Node> nodes = data.items("MsBetweenDisplayChange");
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < between.size(); ++i) {
        // From 1.7.4, a dropped frame can be a display time of 0 with no flag.
        const bool timed = between[i] != 0 || (!nodes[i].is_null() && (until.empty() ? i == 0 : until[i] != 0));
        if (timed && (dropped.empty() || dropped[i] == 0)) shown.push_back(i);
    }
    const std::size_t lag = looks_forward(data, shown, between) ? 1 : 0;
    std::vector<Time> times(between.size(), never_shown);
    Time display;
    for (std::size_t i = 0; i < shown.size(); ++i) {
        if (i >= lag) display = scaled(display + read_milliseconds(nodes[shown[i - lag]]), 1, 1);
        times[shown[i]] = display;
    }
    return display == Time{} ? std::vector<Time>{} : times;
}

}  // namespace

void read_capframex_json(std::string_view text, Capture& capture) {
    capture.format = "capframex-json";
    const Document document = parse_json(text, capture.file, true);
    const Node root = document.root();
    if (!root.find("Runs")) root.fail("this JSON is not a CapFrameX capture: it has no `Runs` at its top");
    const std::string process(root.find("Info") ? root.at("Info").peek_text("ProcessName") : "");
    for (const Node& run : root.items("Runs")) {
        const Node data = run.at("CaptureData");
        Stream stream{process, {}, capture.streams.size()};
        for (const Node& frame : data.items("MsBetweenPresents"))
            stream.trace.deltas.push_back(read_milliseconds(frame));
        stream.trace.shown = display_times(data, stream.trace.deltas.size());
        capture.streams.push_back(std::move(stream));
    }
}

}  // namespace animstep
