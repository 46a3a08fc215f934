// SPDX-License-Identifier: GPL-2.0-or-later
// A block is cut into runs of instructions that execute all or none, and each
// run costs one inline addition. Runs that would add the same share a counter.

#include "tools/profiler/counting.h"

#include <bit>
#include <mutex>
#include <utility>

#include "tools/profiler/instruction.h"

namespace profiler {
namespace {

constexpr size_t kCountersPerBoard = 512;

using Run = std::pair<Function, Counts>;

// A matrix instruction that ends a block is often illegal, as a feature probe
// is. It is counted only if the next thing to happen is at the next address.
struct Pending {
  uint64_t counter;  // The address of one, or 0.
  uint64_t next;     // Within its page, since blocks serve any mapping.
};

struct State {
  std::mutex lock;
  bool system_mode;
  std::vector<const SmtElf*> files;
  std::map<Run, qemu_plugin_u64> counters;
  qemu_plugin_scoreboard* board;
  qemu_plugin_scoreboard* pending;
};

// Never destroyed: QEMU asks for the report after static destructors have run.
State* state;

const qemu_plugin_u64& CounterOf(const Run& run) {
  const size_t slot = state->counters.size() % kCountersPerBoard;
  const auto [entry, is_new] = state->counters.try_emplace(run);
  if (is_new) {
    if (slot == 0) {
      state->board =
          qemu_plugin_scoreboard_new(kCountersPerBoard * sizeof(uint64_t));
    }
    entry->second = {state->board, slot * sizeof(uint64_t)};
  }
  return entry->second;
}

void Settle(unsigned vcpu, uint64_t address) {
  auto* pending =
      static_cast<Pending*>(qemu_plugin_scoreboard_find(state->pending, vcpu));
  if (pending->counter != 0 && pending->next == address % kPageSize) {
    qemu_plugin_u64_add(*std::bit_cast<qemu_plugin_u64*>(pending->counter),
                        vcpu, 1);
  }
  pending->counter = 0;
}

void CountLater(qemu_plugin_insn* insn, const Run& run) {
  const auto store = [&](size_t offset, uint64_t value) {
    qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
        insn, QEMU_PLUGIN_INLINE_STORE_U64, {state->pending, offset}, value);
  };
  store(offsetof(Pending, counter), std::bit_cast<uint64_t>(&CounterOf(run)));
  store(offsetof(Pending, next),
        (qemu_plugin_insn_vaddr(insn) + 4) % kPageSize);
}

Function FunctionAt(SmtPlace place) {
  const SmtSymbol symbol = smt_symbol_at(place);
  return {symbol.file != nullptr ? symbol.file : "",
          symbol.function != nullptr ? symbol.function : ""};
}

void OnTranslation(qemu_plugin_tb* block, void* /*unused*/) {
  const std::scoped_lock guard(state->lock);
  const size_t length = qemu_plugin_tb_n_insns(block);
  SmtPlace place = state->system_mode ? PlaceInFiles(block, state->files)
                                      : PlaceInProcess(block);
  qemu_plugin_register_vcpu_tb_exec_cond_cb(
      block,
      [](unsigned vcpu, void* address) {
        Settle(vcpu, std::bit_cast<uint64_t>(address));
      },
      QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_COND_NE,
      {state->pending, offsetof(Pending, counter)}, 0,
      std::bit_cast<void*>(qemu_plugin_tb_vaddr(block)));

  Run run;
  qemu_plugin_insn* first = nullptr;
  const auto end_run = [&] {
    if (first != nullptr) {
      qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
          std::exchange(first, nullptr), QEMU_PLUGIN_INLINE_ADD_U64,
          CounterOf(run), 1);
    }
  };
  for (size_t i = 0; i < length; ++i) {
    qemu_plugin_insn* insn = qemu_plugin_tb_get_insn(block, i);
    const Run one = {FunctionAt(place), CountsOf(insn)};
    place.address += qemu_plugin_insn_size(insn);
    if (i + 1 == length && !one.second.mnemonics.empty()) {
      CountLater(insn, one);
    } else if (first != nullptr && one.first == run.first) {
      run.second.Add(one.second);
    } else {
      end_run();
      first = insn;
      run = one;
    }
    if (MayLeaveBlock(insn)) {
      end_run();
    }
  }
  end_run();
}

void OnTrap(unsigned vcpu, qemu_plugin_discon_type /*type*/, uint64_t from,
            uint64_t /*to*/, void* /*unused*/) {
  Settle(vcpu, from);
}

}  // namespace

void StartCounting(qemu_plugin_id_t id, bool system_mode,
                   std::vector<const SmtElf*> files) {
  state = new State{.system_mode = system_mode,
                    .files = std::move(files),
                    .pending = qemu_plugin_scoreboard_new(sizeof(Pending))};
  qemu_plugin_register_vcpu_tb_trans_cb(id, OnTranslation, nullptr);
  qemu_plugin_register_vcpu_discon_cb(id, QEMU_PLUGIN_DISCON_ALL, OnTrap,
                                      nullptr);
}

void ClearCounts() {
  for (const auto& [run, counter] : state->counters) {
    for (int vcpu = 0; vcpu < qemu_plugin_num_vcpus(); ++vcpu) {
      qemu_plugin_u64_set(counter, vcpu, 0);
    }
  }
}

Profile CountsSoFar() {
  const std::scoped_lock guard(state->lock);
  Profile profile;
  for (const auto& [run, counter] : state->counters) {
    if (const uint64_t times = qemu_plugin_u64_sum(counter)) {
      profile[run.first].Add(run.second, times);
    }
  }
  return profile;
}

}  // namespace profiler
