// SPDX-License-Identifier: GPL-2.0-or-later
// The jumps between a region's blocks, and out of it.

#ifndef RVV_COMPILER_EDGES_H
#define RVV_COMPILER_EDGES_H

#include <map>

#include "target-riscv-vector/compiler/frame.h"

namespace loops {

class Edges {
 public:
  // Ends the function's entry.
  explicit Edges(Frame& frame);

  llvm::BasicBlock* Start(size_t block) const { return starts_[block]; }

  // Ends the builder's block with a LOOP_GO.
  void Go(const LoopOp& op);

 private:
  struct BackEdge {
    llvm::BasicBlock* header;
    // A turn of its loop may pass no checkpoint.
    bool is_lazy;
  };

  void FindBackEdges(size_t block, std::vector<uint8_t>& marks);
  bool ReachesWithoutCheckpoint(size_t block, const LoopOp& go,
                                std::vector<bool>& seen) const;
  void GoBack(const BackEdge& edge, int64_t place);
  void Leave();

  Frame& frame_;
  std::vector<llvm::BasicBlock*> starts_;
  std::vector<llvm::BasicBlock*> from_outside_;
  std::map<const LoopOp*, BackEdge> back_edges_;
  llvm::AllocaInst* turns_left_;
};

}  // namespace loops

#endif
