#include <fmt/format.h>
#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/render/sheet.hpp>
#include <animstep/sequence/scenery.hpp>
#include <cmath>

namespace animstep {
namespace {

constexpr int margin = 12;
constexpr int sheet_gap = 8;
constexpr int widest_heading = 900;
constexpr int line_height = 17;
constexpr int title_height = 28;

void draw_picture(Canvas& canvas, const Sheet& sheet, const Panel& panel) {
    const Rect& area = canvas.area();
    const auto lens_for = [&](const Layer& layer) {
        const Shot& shot = (layer.sets_view ? layer : panel.layers[0]).shot;
        return Lens(sheet.framing, shot, sheet.framing.follows ? root_of(*shot.scene) : no_entity, area);
    };
    const Shot& last = panel.layers.back().shot;
    const Lens lens = lens_for(panel.layers.back());
    const bool has_sprites = sheet.parts != Parts::skeleton && has_decals(*last.scene);
    canvas.fill(area, has_sprites ? palette::backdrop : palette::panel);
    if (!has_sprites) paint_ground(canvas, lens, sheet.framing.view, last.scene->up);
    for (const Layer& layer : panel.layers)
        paint_figure(canvas, lens_for(layer), figure_of(layer.shot, layer.parts.value_or(sheet.parts)), layer.ink);
    for (const auto& [points, color] : panel.trails) {
        std::optional<glm::dvec3> previous;
        for (const Vec3& point : points) {
            const auto here = lens.project(point);
            if (here && previous) canvas.line(*previous, *here, 1, palette::faded(color, 0.35));
            if (here) canvas.disc(*here, 2.2, color);
            previous = here;
        }
    }
    if (const auto centre = panel.ring ? lens.project(*panel.ring) : std::nullopt)
        canvas.ring(*centre, 11, 1.8, palette::ink);
    paint_gauges(canvas, last);
    for (const int far : {0, 1}) {
        const Color edge = palette::faded(palette::orange, panel.is_changed ? 1 : 0);
        canvas.fill({area.x + far * (area.width - 3), area.y, 3, area.height}, edge);
        canvas.fill({area.x, area.y + far * (area.height - 3), area.width, 3}, edge);
    }
    canvas.fill(area, palette::faded(palette::black, last.fade / 255.0));
}

/// In the world, of the first sprite that the clip changes; 0 if there is none.
double texel_size(std::span<const Shot> shots, Parts parts) {
    for (const Shot& shot : shots.first(!shots.empty() && has_decals(*shots[0].scene) ? shots.size() : 0)) {
        for (const Figure::Decal& decal : figure_of(shot, parts).decals) {
            if (decal.is_driven && decal.sheet != nullptr)
                return distance_between(decal.points[0], decal.points[1]) / glm::distance(decal.uvs[0], decal.uvs[1]);
        }
    }
    return 0;
}

void draw_words(Canvas& canvas, const Panel& panel, bool has_details) {
    const Rect& area = canvas.area();
    int y = area.y + 12;
    const int end = canvas.text(area.x + 1, y, fit_text(panel.label, area.width), palette::ink);
    const std::string camera =
        panel.camera.empty() ? "" : fit_text(panel.camera, area.x + area.width - end - sheet_gap, Font::small);
    canvas.text(area.x + area.width - text_width(camera, Font::small) - 1, y, camera, palette::faint_ink, Font::small);
    if (has_details)
        canvas.text(area.x + 1, y += line_height, fit_text(panel.detail, area.width, Font::small), palette::faint_ink,
                    Font::small);
    if (panel.marks.empty()) return;
    y += line_height;
    const Point at(area.x + 5, y - 3);
    canvas.polygon(std::array{at + Point(0, -4), at + Point(4, 0), at + Point(0, 4), at + Point(-4, 0)},
                   palette::vermilion);
    canvas.text(area.x + 13, y, fit_text(panel.marks, area.width - 13, Font::small),
                mix(palette::vermilion, palette::black, 0.25F), Font::small);
}

}  // namespace

void size_panels(int side, std::span<const Shot> shots, Sheet& sheet) {
    const double shape = std::sqrt(std::clamp(sheet.framing.size.x / sheet.framing.size.y, 0.62, 2.6));
    sheet.panel_width = static_cast<int>(side * shape);
    sheet.panel_height = static_cast<int>(side / shape);

    const double texel = texel_size(shots, sheet.parts);
    const Point size = sheet.framing.size;
    const double pixels = texel * std::min(sheet.panel_width / size.x, sheet.panel_height / size.y);
    if (!(pixels >= 1.5 && pixels < side)) return;
    const Point whole = glm::ceil(size * (std::floor(pixels + 0.5) / texel) - 1e-6);
    // The side that sets the scale is the fuller one, and the other keeps its room for words.
    const bool by_width = sheet.panel_width / size.x < sheet.panel_height / size.y;
    sheet.panel_width = std::max(static_cast<int>(whole.x), by_width ? 0 : sheet.panel_width);
    sheet.panel_height = std::max(static_cast<int>(whole.y), by_width ? sheet.panel_height : 0);
}

std::string moment_label(Time time, Rate rate) {
    return fmt::format("{:.3f} s, frame {}", time.seconds(), frame_number(time, rate));
}

std::string sprite_names(const Shot& shot) {
    std::vector<std::string> names;
    for (const Figure::Decal& decal : has_decals(*shot.scene) ? figure_of(shot, Parts::mesh).decals : Figure().decals) {
        if (shot.scene->scenery->parts[decal.prop].is_keyed && !decal.name.empty()) names.push_back(decal.name);
    }
    return join(names, ", ");
}

DrawnSheet draw_sheet(const Sheet& sheet) {
    std::vector<const Panel*> panels;
    for (const PanelRow& row : sheet.rows) {
        for (const Panel& panel : row.panels) panels.push_back(&panel);
    }
    const bool has_details =
        sheet.has_details || std::ranges::any_of(panels, [](const Panel* panel) { return !panel->detail.empty(); });
    // There is always room for marks, so that adding an event doesn't move every frame.
    const int words_height = line_height * (has_details ? 3 : 2) + 2;
    const int pitch_x = sheet.panel_width + sheet_gap;
    const int pitch_y = sheet.panel_height + words_height + sheet_gap / 2;

    DrawnSheet drawn{.framing = sheet.framing, .picture_height = sheet.panel_height};
    std::vector<int> row_tops;
    const int notes_end = margin + title_height + static_cast<int>(sheet.notes.size()) * line_height;
    int y = notes_end + (sheet.column_titles.empty() ? 0 : line_height + 4);
    for (const PanelRow& row : sheet.rows) {
        row_tops.push_back(y);
        y += row.title.empty() ? 0 : line_height + 4;
        for (int i = 0; i < std::ssize(row.panels); ++i) {
            drawn.places.push_back({{margin + i % sheet.columns * pitch_x, y + i / sheet.columns * pitch_y,
                                     sheet.panel_width, sheet.panel_height + words_height},
                                    row.panels[i].time});
        }
        y += (static_cast<int>(row.panels.size()) + sheet.columns - 1) / sheet.columns * pitch_y;
        require_image_size(1, y);
    }
    int heading = text_width(sheet.title, Font::bold) + text_width(sheet.subtitle) + 3 * margin;
    for (const std::string& note : sheet.notes) heading = std::max(heading, text_width(note) + 2 * margin);
    heading = std::min(heading, widest_heading);
    drawn.image = Image(std::max<std::int64_t>(2 * margin - sheet_gap + std::int64_t{sheet.columns} * pitch_x, heading),
                        y + margin / 2);

    Canvas page(drawn.image);
    page.fill(page.area(), palette::page);
    const int width = drawn.image.width() - margin;
    const int end =
        page.text(margin, margin + 11, fit_text(sheet.title, width - margin, Font::bold), palette::ink, Font::bold) +
        margin;
    page.text(end, margin + 11, fit_text(sheet.subtitle, width - end), palette::faint_ink);
    for (int i = 0; i < std::ssize(sheet.notes); ++i)
        page.text(margin, margin + 12 + (i + 1) * line_height, fit_text(sheet.notes[i], width - margin), palette::ink);
    for (int i = 0; i < std::ssize(sheet.column_titles); ++i) {
        const auto& [title, color] = sheet.column_titles[i];
        page.text(margin + i * pitch_x, notes_end + 11, fit_text(title, sheet.panel_width, Font::bold), color,
                  Font::bold);
    }
    for (std::size_t i = 0; i < sheet.rows.size(); ++i)
        page.text(margin, row_tops[i] + 11, sheet.rows[i].title, sheet.rows[i].color, Font::bold);
    parallel_for(panels.size(), [&](std::size_t i) {
        const Rect& area = drawn.places[i].area;
        Canvas picture(drawn.image, {area.x, area.y, area.width, sheet.panel_height});
        draw_picture(picture, sheet, *panels[i]);
        Canvas words(drawn.image, {area.x, area.y + sheet.panel_height, area.width, words_height});
        draw_words(words, *panels[i], has_details);
    });
    return drawn;
}

}  // namespace animstep
