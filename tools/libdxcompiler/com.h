// The little of COM that DXC's interfaces rest on, with the binary layout that DXC has on each system.
// No interface has a virtual destructor: the first three entries of every table are those of `IUnknown`.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

namespace dxkiln::dxc {

static_assert(sizeof(void *) == 8, "32-bit Windows has another calling convention for COM");

/// 64 bits on Linux, and 32 on Windows.
using ULong = unsigned long;
#ifdef _WIN32
using Bool = int32_t;
#else
using Bool = bool;
#endif

enum class Status : uint32_t {
  Ok = 0,
  False = 1,
  OutOfBounds = 0x8000000B,
  NotImplemented = 0x80004001,
  NoInterface = 0x80004002,
  NullPointer = 0x80004003,
  Failed = 0x80004005,
  UnknownClass = 0x80040154,
  FileNotFound = 0x80070002,
  OutOfMemory = 0x8007000E,
  InvalidArgument = 0x80070057,
  InvalidState = 0x8007139F,
#ifdef _WIN32
  NotFound = 0x80070490,
#else
  NotFound = 0x8007005F,
#endif
  InvalidModule = 0x80AA0009,
  InvalidText = 0x80AA000C,
  InvalidContainer = 0x80AA000D,
  DuplicatePart = 0x80AA0011,
  MissingPart = 0x80AA0012,
  WrongRootSignature = 0x80AA0014
};

constexpr bool failed(Status status) { return uint32_t(status) >> 31; }

struct Guid {
  /// From the form `8ba5fb08-5195-40e2-ac58-0d989c3a0102`.
  consteval Guid(std::string_view text) {
    const auto take = [&](unsigned digits) {
      uint32_t number = 0;
      text.remove_prefix(text.starts_with('-'));
      for (; digits > 0; --digits, text.remove_prefix(1))
        number = 16 * number + (text[0] <= '9' ? text[0] - '0' : text[0] - 'a' + 10);
      return number;
    };
    first = take(8);
    for (uint16_t &half : middle)
      half = take(4);
    for (uint8_t &byte : last)
      byte = take(2);
  }
  bool operator==(const Guid &) const = default;

  uint32_t first = 0;
  std::array<uint16_t, 2> middle = {};
  std::array<uint8_t, 8> last = {};
};

struct IUnknown {
  static constexpr Guid Id{"00000000-0000-0000-c000-000000000046"};
  virtual Status QueryInterface(const Guid &id, void **object) = 0;
  virtual ULong AddRef() = 0;
  virtual ULong Release() = 0;

  /// For `Ref`.
  void Retain() { AddRef(); }
};

/// The base of every other interface. It records the parent, for `QueryInterface` to offer as well.
template <typename Interface> struct Extends : Interface {
  using Parent = Interface;
};

template <typename Interface> using Ref = llvm::IntrusiveRefCntPtr<Interface>;

/// Takes over the reference that a call has returned.
template <typename Interface> Ref<Interface> adopt(Interface *object) {
  Ref<Interface> owner(object);
  if (object)
    object->Release();
  return owner;
}

/// Null if the object lacks the interface.
template <typename Interface> Ref<Interface> query(IUnknown &object) {
  void *found = nullptr;
  return failed(object.QueryInterface(Interface::Id, &found)) ? nullptr : adopt(static_cast<Interface *>(found));
}

/// Answers through an out parameter.
template <typename Value> Status give(const std::type_identity_t<Value> &value, Value *out) {
  if (!out)
    return Status::NullPointer;
  *out = value;
  return Status::Ok;
}

/// The same for a reference, which the caller must release.
template <typename Object, typename Interface> Status give(Ref<Object> object, Interface **out) {
  const Status status = give<Interface *>(object.get(), out);
  if (!failed(status))
    object.resetWithoutRelease();
  return status;
}

/// Answers a call that has failed.
template <typename Interface> Status refuse(Status status, Interface **out) {
  give<Interface *>(nullptr, out);
  return status;
}

/// Implements `IUnknown` for the final class `Derived`.
template <typename Derived, typename First, typename... Others> class Object : public First, public Others... {
public:
  template <typename... Arguments> static Ref<First> create(Arguments &&...arguments) {
    return static_cast<First *>(new Derived(std::forward<Arguments>(arguments)...));
  }

  Status QueryInterface(const Guid &id, void **object) final {
    if (!object)
      return Status::NullPointer;
    if (!(find<First>(this, id, *object) || ... || find<Others>(this, id, *object)))
      return refuse(Status::NoInterface, object);
    AddRef();
    return Status::Ok;
  }

  ULong AddRef() final { return ++references_; }

  ULong Release() final {
    const uint32_t left = --references_;
    if (left == 0)
      delete static_cast<Derived *>(this);
    return left;
  }

private:
  friend Derived;
  Object() = default;

  template <typename Interface> static bool find(Interface *self, const Guid &id, void *&found) {
    found = self;
    if constexpr (std::is_same_v<Interface, IUnknown>)
      return id == Interface::Id;
    else
      return id == Interface::Id || find<typename Interface::Parent>(self, id, found);
  }

  std::atomic<uint32_t> references_ = 0;
};

} // namespace dxkiln::dxc
