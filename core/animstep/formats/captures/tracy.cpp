// What tracy-csvexport writes: a row for each zone with -u, or for each message with -m.
#include <animstep/base/fail.hpp>
#include <animstep/formats/captures/frame_events.hpp>
#include <animstep/formats/captures/readers.hpp>

namespace animstep {

bool read_tracy(Lines& lines, const Header& header, const CaptureOptions& options, Capture& capture) {
    const bool has_zones = header.has("name") && header.has("ns_since_start");
    if (!has_zones && header.has("src_file") && header.has("total_ns"))
        fail_at(lines.where(), "this is Tracy's summary, which has no single frames; export with `tracy-csvexport -u`");
    const auto name = header.find({has_zones ? "name" : "messagename"});
    const auto start = header.find({has_zones ? "ns_since_start" : "total_ns"});
    if (!name || !start) return false;
    const auto thread = header.find({"thread"});
    capture.format = "tracy";
    FrameEvents events(options);
    Table table(lines, header, *start, capture.warnings, true);  // Tracy doesn't quote a name's commas
    while (table.next_row()) {
        const std::string_view event = table.cell(name);
        if (event == options.event) std::ignore = table.counter(start);  // which refuses what a spreadsheet rounded
        located(lines.where(), [&] { events.add(event, {}, table.cell(thread), table.cell(start)); });
    }
    events.finish(nanoseconds(1), capture);
    return true;
}

}  // namespace animstep
