// Bakes one file as the command line says, and writes it. It prints nothing, so that many can run side by side.
#pragma once

#include <animstep/bake/bake.hpp>
#include <animstep/base/verdict.hpp>
#include <animstep/formats/asset.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

struct BakeSummary {
    std::size_t keys_in = 0;
    std::size_t keys_out = 0;
    BakeError pose;
    BakeError value;
    std::optional<BakeError> surface;
    Evidence evidence;
    bool within_tolerance = true;
    bool lacks_bound = false;  ///< for some mesh

    [[nodiscard]] bool ok() const { return within_tolerance && !lacks_bound; }
    void add(const BakeSummary& other);
};

struct FileBake {
    ClipPath input;
    Path output;

    BakeSummary summary;  ///< nothing is written unless it is ok
    BakeOptions options;
    double metres = 1;  ///< in the unit of those two
    std::size_t bytes_out = 0;
    bool is_copy = false;  ///< the input was smaller than any bake of it
    Diagnostics warnings;
    std::vector<Path> files_read;
};

/// Throws Error for options that don't suit that kind of output.
void check_bake_options(const Arguments& arguments, const Path& output);

/// Fills in the rest of `file`. `advance` is told, from any thread, of each further share of the work that is done.
void bake_file(const Arguments& arguments, FileBake& file, const std::function<void(double)>& advance);

/// Why a summary isn't ok, and what to do about it.
[[nodiscard]] std::string why_not_baked(const FileBake& file);

}  // namespace animstep::cli
