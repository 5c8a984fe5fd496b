// The out-of-line parts of strings, trees, lists and hash tables.
#include "declarations.h"

using namespace std;

namespace {

void show(int line, const string &text) {
    printf("%d: [%s] %zu of %zu\n", line, text.c_str(), text.size(), text.capacity());
}
#define SHOW(text) show(__LINE__, text)

void strings() {
    string text("short"), other(20, '-');
    SHOW(text += '!'), SHOW(text.append(other)), SHOW(text.append(text)), SHOW(text.erase(8, 30));
    SHOW(text.insert(2, text.c_str() + 15)), SHOW(text.insert(0, 2, '>'));
    SHOW(text.replace(1, 9, text, 4, 3)), SHOW(text.append("abc", 2)), SHOW(text.substr(3, 4));
    NUMBER(text.find("rt", 0)), NUMBER(text.find("", 99)), NUMBER(text.rfind('-', 99));
    NUMBER(text.find_first_of(other, 0)), NUMBER(text.find_last_not_of("ab-", 99, 3));
    SIGN(text.compare(">")), SIGN(text.compare(0, 1, other)), NUMBER(text.back());
    char part[4] = "";
    NUMBER(text.copy(part, 3, 1)), STRING(part);
    text.resize(3, '?'), text.shrink_to_fit(), SHOW(text);
    text.resize(5, '?'), text.pop_back(), text.swap(other), SHOW(text), SHOW(other);
    text.reserve(25), SHOW(text), SHOW(other = static_cast<string &&>(text)), SHOW(text = "new");
    SHOW(string(static_cast<string &&>(other))), SHOW(other), SHOW(string(text, 1, 9));
    try { text.at(3); } catch (out_of_range &error) { STRING(error.what()); }
    try { text.substr(4, 1); } catch (out_of_range &error) { STRING(error.what()); }
    try { text.reserve(-1); } catch (logic_error &error) { STRING(error.what()); }
    text.clear(), SHOW(text);
}

struct Node : _Rb_tree_node_base { int key; bool linked; };
int key_of(_Rb_tree_node_base *node) { return static_cast<Node *>(node)->key; }

// Of the shape and the colours, which must be the library's own after every change.
unsigned digest(_Rb_tree_node_base *node) {
    return node ? (digest(node->left) * 31 + key_of(node) * 2 + node->colour) * 37 + digest(node->right) : 0;
}

void trees() {
    static Node nodes[48];
    _Rb_tree_node_base header = {0, nullptr, &header, &header};
    unsigned seed = 1, sum = 0;
    for (int round = 0; round < 600; round++) {
        seed = seed * 1103515245 + 12345;
        const int key = (seed >> 16) % (round < 40 ? 3 : 48);
        Node &node = nodes[key];
        node.key = key;
        _Rb_tree_node_base *place = &header;
        for (auto *next = header.parent; next; next = key < key_of(next) ? next->left : next->right)
            place = next;
        if ((node.linked = !node.linked))
            _Rb_tree_insert_and_rebalance(place == &header || key < key_of(place), &node, place, header);
        else
            _Rb_tree_rebalance_for_erase(&node, header);
        sum = sum * 3 + digest(header.parent);
        for (auto *at = header.left; at != &header; at = _Rb_tree_increment(at))
            sum = sum * 5 + key_of(at);
        for (auto *at = &header; at != header.left;)
            sum = sum * 7 + key_of(at = _Rb_tree_decrement(at));
    }
    NUMBER(sum);
}

void lists() {
    __detail::_List_node_base first, second, nodes[6];
    for (auto &node : nodes)
        node._M_hook(&first);
    nodes[1]._M_unhook(), second._M_transfer(&nodes[2], &nodes[4]), first._M_reverse();
    for (int swaps = 0; swaps < 2; swaps++, first.swap(first, second))
        for (auto *at = first.previous; at != &first; at = at->previous)
            NUMBER(at - nodes);
}

void hashing() {
    for (size_t length = 0; length < 18; length += 4)
        NUMBER(_Hash_bytes("seventeen letters", length, 0xc70f6907));
    __detail::_Prime_rehash_policy policy;
    for (size_t size = 0, buckets = 1; size < 3000; size++)
        if (const auto answer = policy._M_need_rehash(buckets, size, 1); answer.needed)
            NUMBER(buckets = answer.buckets);
    NUMBER(policy._M_next_bkt(1000000));
}

} // namespace

int main() { strings(), trees(), lists(), hashing(); }
