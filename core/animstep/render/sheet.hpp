// Lays out labelled panels as one picture.
#pragma once

#include <animstep/render/paint.hpp>

namespace animstep {

struct Layer {
    Shot shot;
    Ink ink;
    std::optional<Parts> parts;  ///< in place of the sheet's
    bool sets_view = true;       ///< false: seen through the panel's first layer, so that a difference in place shows
};

/// A dot for each frame along one entity's path.
struct Trail {
    std::vector<Vec3> points;
    Color color;
};

/// One picture on a sheet, and the words under it.
struct Panel {
    std::vector<Layer> layers;  ///< at least one; the last gives the fade and the gauges
    std::vector<Trail> trails;
    bool is_changed = false;   ///< which a frame around it shows
    std::optional<Vec3> ring;  ///< a place to point out
    Time time;
    std::string label;
    std::string camera;  ///< beside the label
    std::string detail;  ///< a second line
    std::string marks;   ///< events and cuts, on a line of their own
};

struct PanelRow {
    std::string title;
    Color color{};
    std::vector<Panel> panels;
};

struct Sheet {
    std::string title;
    std::string subtitle;
    std::vector<PanelRow> rows;
    Framing framing;
    Parts parts = Parts::mesh;
    int panel_width = 0;
    int panel_height = 0;
    int columns = 1;                 ///< a longer row wraps
    std::vector<std::string> notes;  ///< a line each, under the title
    std::vector<std::pair<std::string, Color>> column_titles;
    bool has_details = false;  ///< keeps room for them even if no panel has any
};

/// Where a panel went, words included.
struct PanelPlace {
    Rect area;
    Time time;
};

struct DrawnSheet {
    Image image;
    std::vector<PanelPlace> places;
    Framing framing;
    int picture_height = 0;  ///< of a panel without its words
};

/// A panel size with the framing's shape, about as large as a square of that side. Pixel art gets a whole number
/// of pixels for each texel.
void size_panels(int side, std::span<const Shot> shots, Sheet& sheet);

/// "0.250 s, frame 7.5"
[[nodiscard]] std::string moment_label(Time time, Rate rate);

/// Of the sprites that the clip picks.
[[nodiscard]] std::string sprite_names(const Shot& shot);

[[nodiscard]] DrawnSheet draw_sheet(const Sheet& sheet);

}  // namespace animstep
