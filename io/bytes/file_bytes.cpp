#include "io/bytes/file_bytes.h"

namespace nearglow {
namespace {

class MemoryBytes final : public FileBytes {
 public:
  MemoryBytes(std::string_view view, Buffer<char> owned)
      : FileBytes(view.size(), std::nullopt), view_(view), owned_(std::move(owned)) {}

 private:
  HeldBytes fetch(std::size_t offset, std::size_t count) const override {
    return {view_.substr(offset, count)};
  }

  std::string_view view_;
  Buffer<char> owned_;
};

class SlicedBytes final : public FileBytes {
 public:
  SlicedBytes(SharedBytes whole, std::size_t begin, std::size_t end)
      : FileBytes(end - begin, whole->disk()), whole_(std::move(whole)), begin_(begin) {}

  void copy(std::size_t offset, std::span<char> out) const override { whole_->copy(begin_ + offset, out); }
  void require_unchanged() const override { whole_->require_unchanged(); }

 private:
  HeldBytes fetch(std::size_t offset, std::size_t count) const override {
    return whole_->read(begin_ + offset, count);
  }

  SharedBytes whole_;
  std::size_t begin_;
};

}  // namespace

SharedBytes bytes_in_memory(Buffer<char> bytes) {
  const std::string_view view(bytes.data(), bytes.size());
  return std::make_shared<MemoryBytes>(view, std::move(bytes));
}

SharedBytes borrowed_bytes(std::string_view bytes) {
  return std::make_shared<MemoryBytes>(bytes, Buffer<char>());
}

SharedBytes slice_of(SharedBytes whole, std::size_t begin, std::size_t end) {
  if (begin == 0 && end == whole->size()) return whole;
  return std::make_shared<SlicedBytes>(std::move(whole), begin, end);
}

}  // namespace nearglow
