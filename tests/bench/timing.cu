// Times every kernel in every form, and prints tab-separated lines for format_times.py. On the
// emulator each kernel runs on one warp, and has no time.
#include "timing.h"

#include <algorithm>
#include <map>
#include <random>
#include <stdio.h>
#include <stdlib.h>
#include <string>
#include <vector>

namespace {
struct timed {
  std::string form;
  bool looks_up;
  launcher launch;
};
using kernels = std::map<std::string, std::vector<timed>>;

std::map<std::string, kernels> &sections() {
  static std::map<std::string, kernels> all;
  return all;
}

const bool is_rehearsal = getenv("STAND_IN");

void must(cudaError_t status) {
  if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
}

template <class Element, class Next> Element *filled(size_t count, Next next) {
  std::vector<Element> host(count);
  std::generate(host.begin(), host.end(), next);
  Element *device = nullptr;
  must(cudaMalloc(&device, count * sizeof *device));
  must(cudaMemcpy(device, host.data(), count * sizeof *device, cudaMemcpyHostToDevice));
  return device;
}

// One row of the results. Its launches make one graph, so that the host's speed does not count.
struct row {
  const char *label;
  workload work;
  int launches;
  int step; // how much further into the indices each launch starts than the one before
};

// A launch may have only one index for each thread, and L2 then holds the sectors that it touches.
// So each launch on the large table gets new indices, and together they touch far more.
constexpr int mebibyte = 1 << 20, sector = 32;
constexpr int small_table_bytes = mebibyte, large_table_bytes = 256 * mebibyte;
constexpr int full_launches = 8, large_step = rows;
static_assert(full_launches * large_step * sector >= large_table_bytes, "too few sectors");

constexpr int turns = 5;

cudaGraphExec_t graph_of(launcher launch, const row &of) {
  workload work = of.work;
  launch(work); // loads the kernel, outside the capture
  must(cudaStreamSynchronize(work.stream));
  must(cudaStreamBeginCapture(work.stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < of.launches; i++, work.at += of.step, work.bags += of.step) launch(work);
  must(cudaGetLastError());
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  must(cudaStreamEndCapture(work.stream, &graph));
  if (!graph) fputs("nothing was captured\n", stderr), exit(1);
  must(cudaGraphInstantiate(&executable, graph, 0));
  must(cudaGraphDestroy(graph));
  return executable;
}

// The median of each form's microseconds for a launch. The forms take turns, so that heat slows
// them alike. All turns are queued behind a first one that is not timed, so the device never idles.
std::vector<float> medians(const std::vector<timed> &forms, const row &of) {
  std::vector<cudaGraphExec_t> graphs;
  graphs.reserve(forms.size());
  for (const timed &form : forms) graphs.push_back(graph_of(form.launch, of));
  std::vector<cudaEvent_t> ends((is_rehearsal ? 1 : 1 + turns) * forms.size());
  for (cudaEvent_t &end : ends) must(cudaEventCreate(&end));
  for (size_t i = 0; i < ends.size(); i++) {
    must(cudaGraphLaunch(graphs[i % forms.size()], of.work.stream));
    must(cudaEventRecord(ends[i], of.work.stream));
  }
  must(cudaStreamSynchronize(of.work.stream));

  std::vector<float> result;
  for (size_t form = 0; form < forms.size(); form++) {
    float milliseconds[turns] = {}, *next = milliseconds;
    for (size_t i = forms.size() + form; i < ends.size(); i += forms.size())
      must(cudaEventElapsedTime(next++, ends[i - 1], ends[i]));
    std::sort(milliseconds, milliseconds + turns);
    result.push_back(milliseconds[turns / 2] * 1000 / static_cast<float>(of.launches));
    must(cudaGraphExecDestroy(graphs[form]));
  }
  for (const cudaEvent_t end : ends) must(cudaEventDestroy(end));
  return result;
}

// Prints only whole lines, since the program may be stopped at any time.
void print_times(const std::string &section, const std::string &kernel,
                 const std::vector<timed> &forms, const row &of) {
  const std::vector<float> times = medians(forms, of);
  for (size_t index = 0; index < forms.size(); index++)
    printf("%s\t%s\t%s\t%s\t%.3f\n", section.c_str(), kernel.c_str(), of.label,
           forms[index].form.c_str(), times[index]);
}

__global__ void does_nothing() {}
void launch_nothing(const workload &w) { does_nothing<<<w.blocks, w.threads, 0, w.stream>>>(); }
} // namespace

bool add_timed(const char *title, const char *kernel, bool looks_up, const char *form,
               launcher launch) {
  sections()[title][kernel].push_back({form, looks_up, launch});
  return true;
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  must(cudaFree(nullptr));
  // Some kernels read 16 elements for each thread, and some a few past an index.
  const unsigned small = small_table_bytes / sizeof(float), least = 16 * rows;
  const unsigned large = is_rehearsal ? least : large_table_bytes / sizeof(float),
                 size = large + rows;
  std::minstd_rand random(1);
  // The first index is the highest, so that even a rehearsal meets it.
  const auto indices_below = [&](unsigned end) {
    unsigned drawn = 0;
    return filled<int>(std::max(end, least) + full_launches * large_step,
                       [&] { return static_cast<int>(drawn++ ? random() % end : end - 1); });
  };
  int start = 0;
  workload full = {is_rehearsal ? 1U : most_blocks,
                   is_rehearsal ? 32U : most_threads,
                   nullptr,
                   filled<float>(size, [&] { return static_cast<float>(random() % 1000) / 1000; }),
                   indices_below(small),
                   indices_below(small / width),
                   filled<int>(rows + 1, [&] { return start += static_cast<int>(random() % 17); }),
                   filled<float>(size, [] { return 0.0f; }),
                   static_cast<int>(2 * size),
                   filled<char>(1 << 16, [] { return char(); })};
  must(cudaStreamCreate(&full.stream));
  const auto sequence_below = [&](unsigned end) {
    unsigned next = 0;
    return filled<int>(least + full_launches * large_step,
                       [&] { return static_cast<int>(next++ % end); });
  };
  workload few = full, sequential = full, scattered = full;
  sequential.at = sequence_below(least), sequential.bags = sequence_below(least / width);
  few.blocks = is_rehearsal ? 1 : 16;
  scattered.at = indices_below(large), scattered.bags = indices_below(large / width);

  const int launches = is_rehearsal ? 2 : full_launches;
  const row few_blocks = {"16 blocks", few, is_rehearsal ? 2 : 100, 0};
  const std::vector<row> without_table = {few_blocks, {"4096 blocks", full, launches, 0}};
  const std::vector<row> with_table = {
      few_blocks,
      {"4096 blocks, sequential indices", sequential, launches, 0},
      {"4096 blocks, 1 MiB table", full, launches, 0},
      {"4096 blocks, 256 MiB table", scattered, launches, large_step}};

  for (const row &each : without_table)
    print_times("An empty kernel", "empty", {{"no check", false, launch_nothing}}, each);
  for (const auto &section : sections())
    for (const auto &kernel : section.second)
      for (const row &each : kernel.second.front().looks_up ? with_table : without_table)
        print_times(section.first, kernel.first, kernel.second, each);
}
