// SPDX-License-Identifier: GPL-2.0-or-later
// Quantised matrix products through ggml's public interface.
//
// Usage: ggml-products check|time TYPE N K ROWS...
// For each row count it prints that count and then
//   check: the NMSE of the SpacemiT back end against ggml's plain path, a
//   digest
//          of its result, and how many bytes of TCM it left changed
//   time:  the best time in seconds, on the SpacemiT back end if it is built in
// It uses one thread, or as many as the variable THREADS says, and repeats a
// timed product for a second, or as long as MILLISECONDS says.

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ggml-alloc.h"
#include "ggml-backend.h"
#include "ggml-cpp.h"
#include "ggml-cpu.h"
#include "ggml.h"

namespace {

[[noreturn]] void Fail(const std::string& message) {
  fprintf(stderr, "ggml-products: %s\n", message.c_str());
  exit(1);
}

int Setting(const char* name, int usual) {
  const char* value = getenv(name);
  return value != nullptr ? std::stoi(value) : usual;
}

ggml_type TypeNamed(const std::string& name) {
  for (int type = 0; type < GGML_TYPE_COUNT; ++type) {
    const char* known = ggml_type_name(static_cast<ggml_type>(type));
    if (known != nullptr && name == known) {
      return static_cast<ggml_type>(type);
    }
  }
  Fail("no such type: " + name);
}

// Weights in this kind of buffer are repacked for the back end's kernels.
ggml_backend_buffer_type_t AcceleratedBuffers() {
  auto* list = reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(
      ggml_backend_reg_get_proc_address(ggml_backend_cpu_reg(),
                                        "ggml_backend_dev_get_extra_bufts"));
  return *list(ggml_backend_reg_dev_get(ggml_backend_cpu_reg(), 0));
}

std::vector<float> RandomFloats(int64_t count, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> values(count);
  for (float& value : values) {
    value = static_cast<float>(static_cast<int>(random() >> 15) - 0x8000) *
            0x1p-15F;
  }
  return values;
}

ggml_context_ptr NewContext() {
  return ggml_context_ptr(ggml_init(
      {.mem_size = 1 << 20, .mem_buffer = nullptr, .no_alloc = true}));
}

// Quantising is slow under emulation, so a few rows repeat.
std::vector<char> QuantisedRows(ggml_type type, int64_t n, int64_t k) {
  const int64_t distinct = std::min<int64_t>(n, 67);
  const size_t row_size = ggml_row_size(type, k);
  std::vector<char> rows(n * row_size);
  ggml_quantize_chunk(type, RandomFloats(distinct * k, 1).data(), rows.data(),
                      0, distinct, k, nullptr);
  for (size_t at = distinct * row_size; at < rows.size(); ++at) {
    rows[at] = rows[at - distinct * row_size];
  }
  return rows;
}

struct Weights {
  Weights(ggml_backend_buffer_type_t home, ggml_type type, int64_t n, int64_t k,
          std::span<const char> rows)
      : tensor(ggml_new_tensor_2d(context.get(), type, k, n)),
        buffer(ggml_backend_alloc_ctx_tensors_from_buft(context.get(), home)) {
    if (!buffer) {
      Fail("the weights cannot be allocated");
    }
    if (home != ggml_backend_cpu_buffer_type() && tensor->extra == nullptr) {
      Fail("the back end does not accelerate this type");
    }
    ggml_backend_tensor_set(tensor, rows.data(), 0, rows.size());
  }

  ggml_context_ptr context = NewContext();
  ggml_tensor* tensor;
  ggml_backend_buffer_ptr buffer;
};

class Product {
 public:
  Product(const Weights& weights, int64_t rows) {
    ggml_tensor* input = ggml_new_tensor_2d(context_.get(), GGML_TYPE_F32,
                                            weights.tensor->ne[0], rows);
    output_ = ggml_mul_mat(context_.get(), weights.tensor, input);
    ggml_build_forward_expand(graph_, output_);
    buffer_.reset(ggml_backend_alloc_ctx_tensors(context_.get(), cpu_.get()));
    ggml_backend_tensor_set(input,
                            RandomFloats(ggml_nelements(input), 2).data(), 0,
                            ggml_nbytes(input));
    ggml_backend_cpu_set_n_threads(cpu_.get(), Setting("THREADS", 1));
  }

  std::span<const float> Compute() {
    if (ggml_backend_graph_compute(cpu_.get(), graph_) != GGML_STATUS_SUCCESS) {
      Fail("the product failed");
    }
    return {static_cast<const float*>(output_->data),
            static_cast<size_t>(ggml_nelements(output_))};
  }

 private:
  ggml_backend_ptr cpu_{ggml_backend_cpu_init()};
  ggml_context_ptr context_ = NewContext();
  ggml_cgraph* graph_ = ggml_new_graph(context_.get());
  ggml_tensor* output_ = nullptr;
  ggml_backend_buffer_ptr buffer_;
};

double Nmse(std::span<const float> actual, std::span<const float> expected) {
  double error = 0;
  double power = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const double difference = actual[i] - expected[i];
    error += difference * difference;
    power += static_cast<double>(expected[i]) * expected[i];
  }
  return error / power;
}

// The start of TCM's first block, if ggml has loaded the library for it.
std::span<char> Tcm() {
  constexpr size_t kSmallestBlock = 0x20000;
  void* library = dlopen("libspine_tcm.so", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) {
    return {};
  }
  auto* get = reinterpret_cast<char* (*)(int)>(
      dlsym(library, "spine_tcm_runtime_mem_get"));
  return {get(0), kSmallestBlock};
}

void Check(Product& product, Product& reference, const std::string& rows) {
  const std::span<char> tcm = Tcm();
  std::ranges::fill(tcm, 0);
  const std::span<const float> result = product.Compute();
  const size_t changed = tcm.size() - std::ranges::count(tcm, 0);
  const size_t digest = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(result.data()), result.size_bytes()});
  printf("%s %g %zx %zu\n", rows.c_str(), Nmse(result, reference.Compute()),
         digest, changed);
}

// At least two runs, since the first pays for translation and page faults.
double BestSeconds(Product& product) {
  using Clock = std::chrono::steady_clock;
  const auto end =
      Clock::now() + std::chrono::milliseconds(Setting("MILLISECONDS", 1000));
  auto best = Clock::duration::max();
  for (int runs = 0; runs < 2 || Clock::now() < end; ++runs) {
    const auto start = Clock::now();
    product.Compute();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): one ends the test, as it should.
int main(int argc, char** argv) {
  const std::vector<std::string> args(argv, argv + argc);
  if (args.size() < 6) {
    Fail("usage: ggml-products check|time TYPE N K ROWS...");
  }
  const ggml_type type = TypeNamed(args[2]);
  const int64_t n = std::stol(args[3]);
  const int64_t k = std::stol(args[4]);
  const std::vector<char> data = QuantisedRows(type, n, k);
  const bool check = args[1] == "check";
  auto* const plain = ggml_backend_cpu_buffer_type();
  auto* const accelerated = AcceleratedBuffers();
  if (check && accelerated == nullptr) {
    Fail("ggml was built without the SpacemiT back end");
  }
  const Weights weights(accelerated != nullptr ? accelerated : plain, type, n,
                        k, data);

  for (const std::string& rows : std::span(args).subspan(5)) {
    Product product(weights, std::stol(rows));
    if (check) {
      const Weights plain_weights(plain, type, n, k, data);
      Product reference(plain_weights, std::stol(rows));
      Check(product, reference, rows);
    } else {
      printf("%s %g\n", rows.c_str(), BestSeconds(product));
    }
  }
}
