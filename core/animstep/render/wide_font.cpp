// stb_truetype only hands over the font's integers, so the pixels are the same on every machine.
#include <stb_truetype.h>

#include <animstep/render/wide_font.hpp>

#ifndef ANIMSTEP_FONT
#define ANIMSTEP_FONT "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
#endif
#ifdef _WIN32
#define ANIMSTEP_FONT_SECTION ".section .rdata,\"dr\"\n"
#define ANIMSTEP_FONT_SECTION_END ".text\n"
#else
#define ANIMSTEP_FONT_SECTION ".pushsection .rodata\n"
#define ANIMSTEP_FONT_SECTION_END ".popsection\n"
#endif

asm(ANIMSTEP_FONT_SECTION ".balign 4\nanimstep_font_file:\n.incbin \"" ANIMSTEP_FONT "\"\n" ANIMSTEP_FONT_SECTION_END);

#ifndef _WIN32
#pragma GCC visibility push(hidden)
#endif
extern "C" const unsigned char animstep_font_file[];
#ifndef _WIN32
#pragma GCC visibility pop
#endif

namespace animstep {

Glyph wide_glyph(char32_t character) {
    static const stbtt_fontinfo font = [] {
        stbtt_fontinfo opened{};
        stbtt_InitFont(&opened, animstep_font_file, stbtt_GetFontOffsetForIndex(animstep_font_file, 0));
        return opened;
    }();
    const double em = font.data[font.head + 18] * 256 + font.data[font.head + 19];
    int index = stbtt_FindGlyphIndex(&font, static_cast<int>(character));
    if (index == 0) index = stbtt_FindGlyphIndex(&font, '?');
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font, index, &advance, nullptr);

    Glyph glyph{.advance = advance / em};
    stbtt_vertex* vertices = nullptr;
    const int count = stbtt_GetGlyphShape(&font, index, &vertices);
    for (const stbtt_vertex& vertex : std::span(vertices, static_cast<std::size_t>(count))) {
        const Point to = Point(vertex.x, -vertex.y) / em;
        if (vertex.type == STBTT_vmove) glyph.contours.emplace_back();
        std::vector<Point>& contour = glyph.contours.back();
        if (vertex.type == STBTT_vcurve) {
            const Point from = contour.back();
            const Point pull = Point(vertex.cx, -vertex.cy) / em;
            for (const double t : {0.25, 0.5, 0.75})
                contour.push_back(glm::mix(glm::mix(from, pull, t), glm::mix(pull, to, t), t));
        }
        contour.push_back(to);
    }
    stbtt_FreeShape(&font, vertices);
    return glyph;
}

}  // namespace animstep
