// Code whose costs, memory and output depend on addresses, beside values that do not.
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

// More globals.
struct Node {
    int weight;
};

struct Graph {
    std::unordered_set<Node *> seen;
    std::map<Node *, int> ranks;
    uint64_t boxed;
    int total;
};

std::vector<std::string> names{"first"};

__attribute__((noinline)) void grow(Graph &graph, int count) {
    // More allocations.
    for (int i = 0; i < count; i++) {
        Node *node = new Node{i * 2};
        graph.seen.insert(node);
        graph.ranks[node] = i;
        graph.boxed = reinterpret_cast<uintptr_t>(node) | 0xfffcull << 48;
        graph.total += i + 100;
    }
}

__attribute__((noinline)) void name(const char *text) { names.push_back(std::string(text) + "!"); }

int main() {
    Graph graph{};
    grow(graph, 40);
    name("second");
    for (Node *node : graph.seen)
        std::printf("%p weighs %d\n", static_cast<void *>(node), node->weight + 1000);
}
