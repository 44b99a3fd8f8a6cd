#include "app/workspace/sharded/picture_merger.h"

#include <atomic>

#include "core/shards.h"
#include "cpu/passes.h"

namespace nearglow {
namespace {

constexpr std::size_t task_pixels = 64 * resolve_run_pixels;

template <class Item>
void resize_buffer(Buffer<Item>& buffer, std::size_t count) {
  if (buffer.size() == count) return;
  buffer = {};
  buffer = {count, "merging the ranks' pictures"};
}

void for_pixels(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  Progress unwatched;
  in_parallel(count, task_pixels, ProgressRange(unwatched), work);
}

}  // namespace

std::span<std::byte> PictureMerger::sums_for(std::size_t pixels, AccumulateMode mode, unsigned layers) {
  pixels_ = pixels;
  mode_ = mode;
  planes_ = planes_for(mode, layers);
  pixel_words_ = accumulator_bytes(mode) / sizeof(std::uint64_t);
  resize_buffer(sums_, planes_ * pixels_ * pixel_words_);
  return std::as_writable_bytes(sums_.span());
}

bool PictureMerger::narrow_stripes(RowRange own) {
  resize_buffer(narrow_, sums_.size());
  std::atomic<bool> fits = true;
  const auto narrow = [&](std::size_t first_pixel, std::size_t count) {
    for_pixels(count, [&](std::size_t first, std::size_t last) {
      const std::uint64_t* wide = &sums_[(first_pixel + first) * pixel_words_];
      std::uint32_t* words = &narrow_[(first_pixel + first) * pixel_words_];
      std::uint64_t all_bits = 0;
      for (std::size_t i = 0, end = (last - first) * pixel_words_; i < end; ++i) {
        words[i] = static_cast<std::uint32_t>(wide[i]);
        all_bits |= wide[i];
      }
      if (all_bits > UINT32_MAX) fits = false;
    });
  };
  for (std::size_t plane = 0; plane < planes_; ++plane) {
    narrow(plane * pixels_, own.first);
    narrow(plane * pixels_ + own.end(), pixels_ - own.end());
  }
  return fits;
}

template <class Word>
void PictureMerger::merge_stripe(const Rank& rank, RowRange own, Splat* splats) const {
  const auto* received = reinterpret_cast<const Word*>(received_.data());
  const auto merge_run = [&](std::size_t first, std::size_t count) {
    const std::size_t words = count * pixel_words_;
    std::array<Splat, resolve_run_pixels> run{};
    for (unsigned plane = 0; plane < planes_; ++plane) {
      std::array<std::uint64_t, resolve_run_pixels*(1 + channels_of<AccumulateMode::color>)> sums;
      std::copy_n(&sums_[(plane * pixels_ + own.first + first) * pixel_words_], words, sums.begin());
      for (int sender = 0; sender < rank.count; ++sender) {
        if (sender == rank.number) continue;
        const Word* more = received + ((plane * rank.count + sender) * own.count + first) * pixel_words_;
        const auto add = [&](auto operation) {
          std::transform(sums.begin(), sums.begin() + words, more, sums.begin(), operation);
        };
        mode_ == AccumulateMode::depth ? add([](Splat one, Splat other) { return std::max(one, other); })
                                       : add(std::plus());
      }
      resolve_sums(sums.data(), mode_, plane, count, run.data());
    }
    std::copy_n(run.begin(), count, splats + first);
  };
  for_pixels(own.count, [&](std::size_t first, std::size_t last) {
    for (; first < last; first += resolve_run_pixels) {
      merge_run(first, std::min(resolve_run_pixels, last - first));
    }
  });
}

void PictureMerger::merge(Rank& rank, Splat* splats) {
  const std::vector<Row> starts = even_starts(pixels_, rank.count);
  const RowRange own = range_at(starts, rank.number);
  const std::size_t plane_words = rank.count * own.count * pixel_words_;
  resize_buffer(received_, planes_ * plane_words);
  resize_buffer(splats_, rank.number == 0 ? pixels_ : own.count);
  const bool is_wide = on_any_rank(&rank, mode_ == AccumulateMode::depth || !narrow_stripes(own));

  const auto exchange_and_merge = [&]<class Word>(const Buffer<Word>& sent) {
    for (std::size_t plane = 0; plane < planes_; ++plane) {
      rank.all_to_all(&sent[plane * pixels_ * pixel_words_],
                      reinterpret_cast<Word*>(received_.data()) + plane * plane_words, starts,
                      pixel_words_ * sizeof(Word));
    }
    merge_stripe<Word>(rank, own, rank.number == 0 ? splats : splats_.data());
  };
  is_wide ? exchange_and_merge(sums_) : exchange_and_merge(narrow_);

  // The canvas is OpenGL's memory, which a network card may be unable to write.
  rank.gather(splats_.data(), splats_.data(), starts, sizeof(Splat));
  for_pixels(rank.number == 0 ? pixels_ - own.count : 0, [&](std::size_t first, std::size_t last) {
    std::copy_n(&splats_[own.count + first], last - first, splats + own.count + first);
  });
}

}  // namespace nearglow
