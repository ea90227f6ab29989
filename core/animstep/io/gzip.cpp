#include <zlib.h>

#include <animstep/base/fail.hpp>
#include <animstep/io/gzip.hpp>

namespace animstep {

GzipReader::GzipReader(std::FILE* file, std::string name, std::string head)
    : file_(file), name_(std::move(name)), packed_(std::move(head)), stream_(std::make_unique<z_stream>()) {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(stream_.get(), MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
}

GzipReader::~GzipReader() { inflateEnd(stream_.get()); }

std::size_t GzipReader::read(std::size_t count, std::string& bytes) {
    bytes.resize(bytes.size() + count);
    stream_->next_out = reinterpret_cast<Bytef*>(&bytes[bytes.size() - count]);
    stream_->avail_out = static_cast<uInt>(count);
    while (stream_->avail_out > 0) {
        if (used_ == packed_.size()) {
            packed_.clear();
            used_ = 0;
            if (read_more(file_, name_, count, packed_) == 0 && ended_) break;
        }
        if (ended_) inflateReset(stream_.get());  // `cat a.gz b.gz` is one file
        stream_->next_in = reinterpret_cast<Bytef*>(packed_.data() + used_);
        stream_->avail_in = static_cast<uInt>(packed_.size() - used_);
        const int result = inflate(stream_.get(), Z_NO_FLUSH);
        if (result != Z_OK && result != Z_STREAM_END)
            fail_at({name_}, "the gzip file is {}; copy it again", result == Z_BUF_ERROR ? "cut off" : "damaged");
        used_ = packed_.size() - stream_->avail_in;
        ended_ = result == Z_STREAM_END;
    }
    bytes.resize(bytes.size() - stream_->avail_out);
    return count - stream_->avail_out;
}

}  // namespace animstep
