// SPDX-License-Identifier: GPL-2.0-or-later
// From a word to its line of insns.def.

#include <array>
#include <bit>
#include <cstdio>

#include "target-riscv-vector/insn/insn.h"

namespace rvv {
namespace {

struct Field {
  unsigned start;
  unsigned bits;

  constexpr uint32_t Mask() const { return ((1U << bits) - 1) << start; }
  constexpr uint32_t Of(uint32_t word) const {
    return (word & Mask()) >> start;
  }
};

constexpr Field kMajor = {0, 7};
constexpr Field kVd = {7, 5};
constexpr Field kFunct3 = {12, 3};
constexpr Field kVs1 = {15, 5};
constexpr Field kVs2 = {20, 5};
constexpr Field kVm = {25, 1};
constexpr Field kFunct6 = {26, 6};
// Of vsetvli, and less its top bit of vsetivli.
constexpr Field kVtype = {20, 11};
// Of accesses. The mode includes mew, which must be 0.
constexpr Field kWidth = {12, 2};
constexpr Field kMode = {26, 3};
constexpr Field kNf = {29, 3};
// Of scalar floating point. A fused multiply-add has rs3 for its funct5.
constexpr Field kFormat = {25, 2};
constexpr Field kFunct5 = {27, 5};

// The values of funct3 in OP-V.
enum Category : uint8_t { kIvv, kFvv, kMvv, kIvi, kIvx, kFvf, kMvx, kCfg };

// The words that have `bits` under `mask`, and one of the `funct3s`.
struct Encoding {
  uint32_t mask = 0;
  uint32_t bits = 0;
  uint8_t funct3s = 0xff;
  bool is_unsigned = false;
  uint32_t ignored = 0;

  constexpr bool Has(uint32_t word) const {
    return (word & mask) == bits && (funct3s >> kFunct3.Of(word) & 1) != 0;
  }
  constexpr Encoding operator&(const Encoding& other) const {
    return {.mask = (mask | other.mask) & ~other.ignored,
            .bits = bits | other.bits,
            .funct3s = static_cast<uint8_t>(funct3s & other.funct3s),
            .is_unsigned = is_unsigned || other.is_unsigned};
  }
};

constexpr Encoding Is(Field field, uint32_t value) {
  return {.mask = field.Mask(), .bits = value << field.start};
}

// The words in which insns.def is written.

enum Forms : uint8_t {
  V = 1,
  X = 2,
  F = X,
  I = 4,
  U = 8,
  VX = V | X,
  VF = V | F,
  XI = X | I,
  XU = X | U,
  VXI = VX | I,
  VXU = VX | U,
};

constexpr Encoding MAJOR(uint32_t opcode) { return Is(kMajor, opcode); }
constexpr Encoding FUNCT3(uint32_t value) { return Is(kFunct3, value); }
constexpr Encoding VS1(uint32_t value) { return Is(kVs1, value); }
constexpr Encoding VS2(uint32_t value) { return Is(kVs2, value); }
constexpr Encoding VM(uint32_t value) { return Is(kVm, value); }
constexpr Encoding FIELDS(uint32_t count) { return Is(kNf, count - 1); }
constexpr Encoding BYTES = FUNCT3(0);
constexpr Encoding SIX_BIT_IMMEDIATE = {.ignored = 1U << kFunct6.start};

constexpr Encoding OpV(uint32_t funct6, Forms forms, Category vector,
                       Category scalar) {
  const unsigned funct3s = ((forms & V) != 0 ? 1 << vector : 0) |
                           ((forms & X) != 0 ? 1 << scalar : 0) |
                           ((forms & (I | U)) != 0 ? 1 << kIvi : 0);
  return MAJOR(0b1010111) & Is(kFunct6, funct6) &
         Encoding{.funct3s = static_cast<uint8_t>(funct3s),
                  .is_unsigned = (forms & U) != 0};
}
constexpr Encoding OPI(uint32_t funct6, Forms forms) {
  return OpV(funct6, forms, kIvv, kIvx);
}
constexpr Encoding OPM(uint32_t funct6, Forms forms) {
  return OpV(funct6, forms, kMvv, kMvx);
}
constexpr Encoding OPF(uint32_t funct6, Forms forms) {
  return OpV(funct6, forms, kFvv, kFvf);
}
constexpr Encoding OPVE(uint32_t funct6) {
  return MAJOR(0b1110111) & Is(kFunct6, funct6) & Is(kFunct3, kMvv) & VM(1);
}
constexpr Encoding CONFIGURE(uint32_t top, unsigned bits) {
  return MAJOR(0b1010111) & Is(kFunct3, kCfg) & Is({32 - bits, bits}, top);
}
// The other widths are those of scalar floating point.
constexpr Encoding kVectorWidths = {.funct3s = 0b11100001};
constexpr Encoding LOAD(uint32_t mode) {
  return MAJOR(0b0000111) & Is(kMode, mode) & kVectorWidths;
}
constexpr Encoding STORE(uint32_t mode) {
  return MAJOR(0b0100111) & Is(kMode, mode) & kVectorWidths;
}
constexpr Encoding OP_FP(uint32_t funct5) {
  return MAJOR(0b1010011) & Is(kFunct5, funct5);
}

enum Traits : uint8_t { READS_VD = 1, READS_RS3 = 2 };

struct Line {
  // Not a pointer, which each start of the emulator would have to relocate.
  std::array<char, 20> mnemonic;
  RvvClass kind;
  RvvShape vd;
  RvvShape vs2;
  RvvShape vs1;
  unsigned traits;
  Encoding encoding;
};

constexpr std::array kLines = {
#define INSN(name, mnemonic, kind, vd, vs2, vs1, traits, encoding)   \
  Line{{mnemonic},      RVV_##kind, RVV_SHAPE_##vd, RVV_SHAPE_##vs2, \
       RVV_SHAPE_##vs1, traits,     encoding},
#include "target-riscv-vector/insn/insns.def"
#undef INSN
};

// Every word that is translated comes here, and most are not ours.
constexpr auto kHasMajor = [] {
  std::array<bool, 128> has{};
  for (const Line& line : kLines) {
    has[kMajor.Of(line.encoding.bits)] = true;
  }
  return has;
}();

// In OP-V, funct3 says what vs1 is.
void TakeForm(const Line& line, RvvInsn& insn) {
  switch (kFunct3.Of(insn.word)) {
    case kIvx:
    case kMvx:
      insn.vs1.shape = RVV_SHAPE_X;
      break;
    case kFvf:
      insn.vs1.shape = RVV_SHAPE_F;
      [[fallthrough]];
    case kFvv:
      insn.is_float = true;
      break;
    case kIvi:
      if (insn.op == RVV_VMVR) {
        insn.registers = insn.vs1.value + 1;
      } else if (line.encoding.is_unsigned) {
        insn.vs1.shape = RVV_SHAPE_UNSIGNED;
        if (insn.op == RVV_VROR_I) {
          insn.vs1.value |= static_cast<int>(kFunct6.Of(insn.word) % 2 * 32);
        }
      } else {
        insn.vs1 = {RVV_SHAPE_SIGNED, (insn.vs1.value ^ 16) - 16};
      }
      break;
    default:
      break;
  }
}

// Returns false if a field has a reserved value.
bool TakeFields(const Line& line, RvvInsn& insn) {
  const uint32_t word = insn.word;
  switch (insn.kind) {
    case RVV_CONFIGURE:
      insn.vtype = kVtype.Of(word) & (insn.op == RVV_VSETIVLI ? 0x3ff : 0x7ff);
      return true;
    case RVV_SCALAR_FLOAT:
      insn.is_float = true;
      insn.rm = kFunct3.Of(word & ~line.encoding.mask);
      insn.width_bytes = std::array{4, 8, 2, 0}[kFormat.Of(word)];
      if ((line.traits & READS_RS3) != 0) {
        insn.rs3 = {RVV_SHAPE_F, static_cast<int>(kFunct5.Of(word))};
      }
      return insn.width_bytes != 0;
    case RVV_LOAD:
    case RVV_STORE:
      insn.width_bytes = 1U << kWidth.Of(word);
      (line.vd == RVV_SHAPE_WHOLE ? insn.registers : insn.fields) =
          kNf.Of(word) + 1;
      break;
    default:
      TakeForm(line, insn);
      break;
  }
  insn.reads_v0 = kVm.Of(word) == 0;
  return std::has_single_bit(insn.registers) && insn.registers <= 8;
}

char FormLetter(RvvShape vs1) {
  switch (vs1) {
    case RVV_SHAPE_X:
      return 'x';
    case RVV_SHAPE_F:
      return 'f';
    case RVV_SHAPE_SIGNED:
    case RVV_SHAPE_UNSIGNED:
      return 'i';
    default:
      return 'v';
  }
}

}  // namespace

extern "C" bool rvv_decode(uint32_t word, RvvInsn* insn) {
  if (!kHasMajor[kMajor.Of(word)]) {
    return false;
  }
  for (const Line& line : kLines) {
    if (line.encoding.Has(word)) {
      *insn = {
          .word = word,
          .op = static_cast<RvvOp>(&line - kLines.data()),
          .kind = line.kind,
          .vd = {line.vd, static_cast<int>(kVd.Of(word))},
          .vs2 = {line.vs2, static_cast<int>(kVs2.Of(word))},
          .vs1 = {line.vs1, static_cast<int>(kVs1.Of(word))},
          .reads_vd = (line.traits & READS_VD) != 0 || line.kind == RVV_STORE,
          .fields = 1,
          .registers = 1,
      };
      return TakeFields(line, *insn);
    }
  }
  return false;
}

extern "C" RvvMnemonic rvv_mnemonic(const RvvInsn* insn) {
  RvvMnemonic mnemonic = {};
  char* end = mnemonic.text;
  for (const char* at = kLines[insn->op].mnemonic.data(); *at != '\0'; ++at) {
    switch (*at) {
      case '*':
        *end++ = FormLetter(insn->vs1.shape);
        break;
      case '#':
        end += sprintf(end, "%u", 8 * insn->width_bytes);
        break;
      case '+':
        end += insn->fields > 1 ? sprintf(end, "seg%u", insn->fields) : 0;
        break;
      case '@':
        end += sprintf(end, "%u", insn->registers);
        break;
      case '%':
        *end++ = "hsd"[insn->width_bytes / 4];
        break;
      default:
        *end++ = *at;
    }
  }
  return mnemonic;
}

}  // namespace rvv
