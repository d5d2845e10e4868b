// Turns plain data into bytes and back. It visits every member of a struct, so a new member cannot be forgotten.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <array>
#include <memory>
#include <optional>
#include <ranges>
#include <string>

namespace dxkiln::driver {

template <typename Struct> void forEachMember(Struct &value, auto visit) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto &[... members] = value;
  (visit(members), ...);
#pragma clang diagnostic pop
}

/// Strings and vectors of bytes, which are copied in one piece.
template <typename T>
concept ByteSequence = std::ranges::contiguous_range<T> && sizeof(std::ranges::range_value_t<T>) == 1 &&
                       std::is_integral_v<std::ranges::range_value_t<T>>;

/// Values of one type give the same bytes only if they are equal. Owning pointers are followed; plain ones are not.
template <typename T> void archive(const T &value, std::string &out) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    out.append(reinterpret_cast<const char *>(&value), sizeof(T));
  } else if constexpr (std::ranges::range<T>) {
    archive(uint64_t(std::size(value)), out);
    if constexpr (ByteSequence<T>)
      out.append(reinterpret_cast<const char *>(std::data(value)), std::size(value));
    else
      for (const auto &element : value)
        archive(element, out);
  } else if constexpr (std::is_pointer_v<T>) {
    archive(value != nullptr, out);
  } else if constexpr (requires { *value; }) {
    archive(bool(value), out);
    if (value)
      archive(*value, out);
  } else {
    forEachMember(value, [&](const auto &member) { archive(member, out); });
  }
}

template <typename... Values> std::string archived(const Values &...values) {
  std::string out;
  (archive(values, out), ...);
  return out;
}

/// Takes a value from the front of `in`. False if the bytes do not hold one.
template <typename T> bool restore(llvm::StringRef &in, T &value) {
  bool complete = true;
  if constexpr (std::is_same_v<T, bool>) {
    value = in.consume_front("\1");
    complete = value || in.consume_front(llvm::StringRef("\0", 1));
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (in.size() < sizeof(T))
      return false;
    std::memcpy(&value, in.bytes_begin(), sizeof(T));
    in = in.drop_front(sizeof(T));
  } else if constexpr (std::ranges::range<T>) {
    uint64_t size = 0;
    if (!restore(in, size) || size > in.size())
      return false;
    if constexpr (requires { value.resize(size); })
      value.resize(size);
    if (std::size(value) != size)
      return false;
    if constexpr (ByteSequence<T>) {
      std::copy_n(in.begin(), size, reinterpret_cast<char *>(std::data(value)));
      in = in.drop_front(size);
    } else {
      for (auto &element : value)
        complete = complete && restore(in, element);
    }
  } else {
    forEachMember(value, [&](auto &member) { complete = complete && restore(in, member); });
  }
  return complete;
}

} // namespace dxkiln::driver
