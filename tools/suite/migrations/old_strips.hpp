// Lets a strip from release 0.2 or earlier still be compared, though today's are drawn otherwise.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/render/sheet.hpp>

namespace animstep {

/// With no sprites, and with one colour for each triangle.
[[nodiscard]] Sequence as_old_strips_drew(const Asset& asset, Sequence clip);

/// Gives the sheet the golden's words, which had no frame numbers and only ASCII. The events in them are compared with
/// the motion.
void take_old_words(const Image& golden, std::span<const PanelPlace> places, DrawnSheet& sheet);

}  // namespace animstep
