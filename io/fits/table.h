#pragma once

#include "dataset/table.h"
#include "io/fits/headers.h"

namespace nearglow {

/// The rows of a binary table. What is left out is said in `notes`.
std::shared_ptr<const Table> fits_table(const SharedBytes& file, const FitsUnit& unit,
                                        std::vector<std::string>& notes);

}  // namespace nearglow
