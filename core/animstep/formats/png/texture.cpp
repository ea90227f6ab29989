#include <animstep/base/fail.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/png/texture.hpp>
#include <animstep/system/files.hpp>
#include <deque>

namespace animstep {
namespace {

/// A project's clips are files of their own that share a sheet, so the latest pictures are kept, by their content.
class RecentTextures {
public:
    std::shared_ptr<const Image> decoded(const std::string& bytes) {
        const std::string hash = hash_of(bytes);
        {
            const std::scoped_lock lock(mutex_);
            const auto known = std::ranges::find(kept_, hash, &Kept::first);
            if (known != kept_.end()) return known->second;
        }
        auto image = std::make_shared<const Image>(decode_image(bytes));
        const std::scoped_lock lock(mutex_);
        kept_.emplace_back(hash, image);
        for (size_ += image->bytes().size(); size_ > most_bytes || kept_.size() > most_pictures; kept_.pop_front())
            size_ -= kept_.front().second->bytes().size();
        return image;
    }

private:
    using Kept = std::pair<std::string, std::shared_ptr<const Image>>;
    static constexpr std::size_t most_bytes = std::size_t{128} << 20;
    static constexpr std::size_t most_pictures = 256;

    std::mutex mutex_;
    std::deque<Kept> kept_;
    std::size_t size_ = 0;
};

}  // namespace

std::shared_ptr<const Texture> open_texture(std::string name, std::function<std::string()> bytes) {
    const auto once = std::make_shared<std::pair<std::once_flag, Texels>>();
    auto texels = [once, bytes]() -> const Texels& {
        std::call_once(once->first, [&] {
            static RecentTextures recent;
            try {
                once->second.image = recent.decoded(bytes());
            } catch (const Error& error) {
                once->second.problem = "can't be drawn: " + error.message();
            }
        });
        return once->second;
    };
    return std::make_shared<Texture>(Texture{std::move(name), std::move(bytes), std::move(texels)});
}

std::shared_ptr<const Texture> open_texture(const std::shared_ptr<Source>& source, const Path& path) {
    const std::string name = path_text(path.filename());
    if (!source->has_file(path)) return missing_texture(name);
    return open_texture(name, [source, path] { return source->read(path, limits::file_bytes); });
}

std::shared_ptr<const Texture> missing_texture(std::string name, std::string problem) {
    const auto texels = std::make_shared<const Texels>(Texels{nullptr, std::move(problem)});
    const auto bytes = [name, texels]() -> std::string { fail("the texture {} {}", quote(name), texels->problem); };
    return std::make_shared<Texture>(Texture{std::move(name), bytes, [texels]() -> const Texels& { return *texels; }});
}

}  // namespace animstep
