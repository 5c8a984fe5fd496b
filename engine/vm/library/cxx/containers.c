/* containers.c: what the containers keep out of line: the red-black tree of map and set, the
 * links of list, and the hashing of unordered_map, which decides its order of iteration. */
#include <math.h>

#include "engine/vm/library/cxx/cxx.h"

/* A node is a colour, a parent and two children. The tree's header is a red node whose parent is
 * the root, and whose children are the first and last nodes. */
enum { RED, BLACK };
enum { PARENT = 8, CHILDREN = 16, LEFT = 0, RIGHT = 1 };
/* No sound tree is this high; a damaged one must not hold the machine for ever. */
enum { HEIGHT_LIMIT = 256 };

static VmAddress parent(Vm *vm, VmAddress node) { return load_word(vm, node + PARENT); }
static VmAddress link_to(VmAddress node, int side) { return node + CHILDREN + 8 * (uint64_t)side; }
static VmAddress child(Vm *vm, VmAddress node, int side) {
    return load_word(vm, link_to(node, side));
}
static bool is_red(Vm *vm, VmAddress node) { return node && memory_load(vm, node, 4) == RED; }
static void paint(Vm *vm, VmAddress node, uint64_t colour) { memory_store(vm, node, 4, colour); }
static int side_below(Vm *vm, VmAddress above, VmAddress node) {
    return child(vm, above, LEFT) == node ? LEFT : RIGHT;
}
static int side_of(Vm *vm, VmAddress node) { return side_below(vm, parent(vm, node), node); }

/* Counts one more level of a walk up or down the tree. */
static bool may_go_on(Vm *vm, int *levels) {
    ++*levels;
    if (*levels >= HEIGHT_LIMIT)
        return vm_stop(vm, OUTCOME_TRAPPED, "a map or set is damaged");
    return !vm_stopped(vm);
}

static void attach(Vm *vm, VmAddress node, int side, VmAddress below) {
    store_word(vm, link_to(node, side), below);
    if (below)
        store_word(vm, below + PARENT, node);
}

static VmAddress outermost(Vm *vm, VmAddress node, int side) {
    for (int levels = 0; child(vm, node, side) && may_go_on(vm, &levels);)
        node = child(vm, node, side);
    return node;
}

/* Puts replacement, which may be 0, where node hangs. */
static void transplant(Vm *vm, VmAddress header, VmAddress node, VmAddress replacement) {
    const VmAddress above = parent(vm, node);
    store_word(vm, above == header ? header + PARENT : link_to(above, side_of(vm, node)),
               replacement);
    if (replacement)
        store_word(vm, replacement + PARENT, above);
}

/* node becomes the child on that side of what was its child on the other side. */
static void rotate(Vm *vm, VmAddress header, VmAddress node, int side) {
    const VmAddress pivot = child(vm, node, !side);
    attach(vm, node, !side, child(vm, pivot, side));
    transplant(vm, header, node, pivot);
    attach(vm, pivot, side, node);
}

/* The root is also its own grandparent, but it is black. */
static bool is_header(Vm *vm, VmAddress node) {
    return is_red(vm, node) && parent(vm, parent(vm, node)) == node;
}

/* variant: the side to move towards. */
static uint64_t tree_advance(Call *call) {
    Vm *vm = call->vm;
    const int side = call->row->variant;
    VmAddress node = call->words[0];
    /* The header stands for end(), and before it comes the last node. */
    if (side == LEFT && is_header(vm, node))
        return child(vm, node, RIGHT);
    if (child(vm, node, side))
        return outermost(vm, child(vm, node, side), !side);
    VmAddress above = parent(vm, node);
    for (int levels = 0; node == child(vm, above, side) && may_go_on(vm, &levels);) {
        node = above;
        above = parent(vm, above);
    }
    /* Climbing from a root that is the last node passes the header and comes back. */
    if (side == RIGHT && child(vm, node, RIGHT) == above)
        return node;
    return above;
}

/* node is red, and its parent may be red too. */
static void rebalance_after_insert(Vm *vm, VmAddress header, VmAddress node) {
    int levels = 0;
    while (parent(vm, node) != header && is_red(vm, parent(vm, node))) {
        if (!may_go_on(vm, &levels))
            break;
        VmAddress above = parent(vm, node);
        const VmAddress grandparent = parent(vm, above);
        const int side = side_of(vm, above);
        const VmAddress uncle = child(vm, grandparent, !side);
        paint(vm, grandparent, RED);
        if (is_red(vm, uncle)) {
            /* Recolouring moves the problem two levels up. */
            paint(vm, above, BLACK);
            paint(vm, uncle, BLACK);
            node = grandparent;
            continue;
        }
        /* An inner grandchild is first rotated to the outside. */
        if (side_of(vm, node) != side) {
            rotate(vm, header, above, side);
            above = node;
        }
        paint(vm, above, BLACK);
        rotate(vm, header, grandparent, !side);
        break;
    }
    paint(vm, parent(vm, header), BLACK);
}

static uint64_t tree_insert(Call *call) {
    Vm *vm = call->vm;
    const int side = call->words[0] & 1 ? LEFT : RIGHT;
    const VmAddress node = call->words[1], above = call->words[2], header = call->words[3];
    memory_write(vm, node, (const uint64_t[]){RED, above, 0, 0}, 32);
    /* The node may be the new root, or the new first or last node. */
    if (above == header)
        memory_write(vm, header + PARENT, (const uint64_t[]){node, node, node}, 24);
    else if (child(vm, header, side) == above)
        store_word(vm, link_to(header, side), node);
    store_word(vm, link_to(above, side), node);
    rebalance_after_insert(vm, header, node);
    return 0;
}

/* The paths through node, which may be 0, lack one black node. */
static void rebalance_after_erase(Vm *vm, VmAddress header, VmAddress node, VmAddress above) {
    int levels = 0;
    while (above != header && !is_red(vm, node)) {
        if (!may_go_on(vm, &levels))
            break;
        const int side = side_below(vm, above, node);
        /* A red sibling is rotated up, so that node gets a black one. */
        if (is_red(vm, child(vm, above, !side))) {
            paint(vm, child(vm, above, !side), BLACK);
            paint(vm, above, RED);
            rotate(vm, header, above, side);
        }
        VmAddress sibling = child(vm, above, !side);
        if (!is_red(vm, child(vm, sibling, !side))) {
            paint(vm, sibling, RED);
            if (!is_red(vm, child(vm, sibling, side))) {
                /* With no red nephew to borrow, the lack moves one level up. */
                node = above;
                above = parent(vm, above);
                continue;
            }
            rotate(vm, header, sibling, !side);
            sibling = child(vm, above, !side);
        }
        paint(vm, sibling, memory_load(vm, above, 4));
        paint(vm, above, BLACK);
        paint(vm, child(vm, sibling, !side), BLACK);
        rotate(vm, header, above, side);
        return;
    }
    if (node)
        paint(vm, node, BLACK);
}

static uint64_t tree_erase(Call *call) {
    Vm *vm = call->vm;
    const VmAddress node = call->words[0], header = call->words[1];
    const VmAddress left = child(vm, node, LEFT), right = child(vm, node, RIGHT);
    /* A node with two children gives its place to its successor, so the successor's old place is
     * the one that is removed. */
    const VmAddress removed = left && right ? outermost(vm, right, LEFT) : node;
    const bool has_only_left = removed == node && left;
    const VmAddress replacement = has_only_left ? left : child(vm, removed, RIGHT);
    const bool was_red = is_red(vm, removed);
    VmAddress above = parent(vm, removed);
    transplant(vm, header, removed, replacement);
    if (removed != node) {
        if (above == node)
            above = removed;
        transplant(vm, header, node, removed);
        attach(vm, removed, LEFT, left);
        attach(vm, removed, RIGHT, child(vm, node, RIGHT));
        paint(vm, removed, memory_load(vm, node, 4));
    }
    /* The header's first or last node may have been this one. */
    for (int side = LEFT; side <= RIGHT; side++)
        if (child(vm, header, side) == node)
            store_word(vm, link_to(header, side),
                       replacement ? outermost(vm, replacement, side) : above);
    if (!was_red)
        rebalance_after_erase(vm, header, replacement, above);
    return node;
}

/* ---- A list's node begins with its next and its previous one. */

static VmAddress next(Vm *vm, VmAddress node) { return load_word(vm, node); }
static VmAddress previous(Vm *vm, VmAddress node) { return load_word(vm, node + 8); }

static void join(Vm *vm, VmAddress first, VmAddress second) {
    store_word(vm, first, second);
    store_word(vm, second + 8, first);
}

static uint64_t list_hook(Call *call) {
    join(call->vm, previous(call->vm, call->words[1]), call->words[0]);
    join(call->vm, call->words[0], call->words[1]);
    return 0;
}

static uint64_t list_unhook(Call *call) {
    join(call->vm, previous(call->vm, call->words[0]), next(call->vm, call->words[0]));
    return 0;
}

/* Moves the nodes from first up to, but not including, end in front of place. */
static void transfer(Vm *vm, VmAddress place, VmAddress first, VmAddress end) {
    if (place == end || first == end)
        return;
    const VmAddress last = previous(vm, end);
    join(vm, previous(vm, first), end);
    join(vm, previous(vm, place), first);
    join(vm, last, place);
}

static uint64_t list_transfer(Call *call) {
    transfer(call->vm, call->words[0], call->words[1], call->words[2]);
    return 0;
}

static uint64_t list_swap(Call *call) {
    Vm *vm = call->vm;
    const VmAddress left = call->words[0], right = call->words[1], old_first = next(vm, right);
    if (left == right)
        return 0;
    transfer(vm, old_first, next(vm, left), left);
    transfer(vm, left, old_first, right);
    return 0;
}

static uint64_t list_reverse(Call *call) {
    Vm *vm = call->vm;
    const VmAddress header = call->words[0];
    /* A list with more nodes than fit in memory is a circle that misses its header. */
    const uint64_t most_nodes = host_options(vm)->limits.memory / 16;
    VmAddress node = header;
    for (uint64_t count = 0; count <= most_nodes; count++) {
        const VmAddress following = next(vm, node);
        memory_write(vm, node, (const uint64_t[]){previous(vm, node), following}, 16);
        host_count_bytes(vm, 16);
        node = following;
        if (node == header || vm_stopped(vm))
            return 0;
    }
    return vm_stop(vm, OUTCOME_TRAPPED, "a list is damaged");
}

/* ---- Hashing */

static uint64_t scramble(uint64_t value) { return value ^ value >> 47; }

/* MurmurHash64A. */
static uint64_t hash_bytes(Call *call) {
    const uint64_t factor = 0xc6a4a7935bd1e995;
    Text rest = guest_bytes(call->vm, call->words[0], call->words[1]);
    uint64_t hash = call->words[2] ^ rest.length * factor;
    for (; rest.length; rest = text_from(rest, 8)) {
        uint64_t word = 0;
        memcpy(&word, rest.bytes, least(rest.length, 8));
        if (rest.length >= 8)
            word = scramble(word * factor) * factor;
        hash = (hash ^ word) * factor;
    }
    return scramble(scramble(hash) * factor);
}

/* The numbers of buckets that a table may have. */
static const uint32_t bucket_counts[] = {
    2,          3,          5,          7,          11,         13,         17,         19,
    23,         29,         31,         37,         41,         43,         47,         53,
    59,         61,         67,         71,         73,         79,         83,         89,
    97,         103,        109,        113,        127,        137,        139,        149,
    157,        167,        179,        193,        199,        211,        227,        241,
    257,        277,        293,        313,        337,        359,        383,        409,
    439,        467,        503,        541,        577,        619,        661,        709,
    761,        823,        887,        953,        1031,       1109,       1193,       1289,
    1381,       1493,       1613,       1741,       1879,       2029,       2179,       2357,
    2549,       2753,       2971,       3209,       3469,       3739,       4027,       4349,
    4703,       5087,       5503,       5953,       6427,       6949,       7517,       8123,
    8783,       9497,       10273,      11113,      12011,      12983,      14033,      15173,
    16411,      17749,      19183,      20753,      22447,      24281,      26267,      28411,
    30727,      33223,      35933,      38873,      42043,      45481,      49201,      53201,
    57557,      62233,      67307,      72817,      78779,      85229,      92203,      99733,
    107897,     116731,     126271,     136607,     147793,     159871,     172933,     187091,
    202409,     218971,     236897,     256279,     277261,     299951,     324503,     351061,
    379787,     410857,     444487,     480881,     520241,     562841,     608903,     658753,
    712697,     771049,     834181,     902483,     976369,     1056323,    1142821,    1236397,
    1337629,    1447153,    1565659,    1693859,    1832561,    1982627,    2144977,    2320627,
    2510653,    2716249,    2938679,    3179303,    3439651,    3721303,    4026031,    4355707,
    4712381,    5098259,    5515729,    5967347,    6456007,    6984629,    7556579,    8175383,
    8844859,    9569143,    10352717,   11200489,   12117689,   13109983,   14183539,   15345007,
    16601593,   17961079,   19431899,   21023161,   22744717,   24607243,   26622317,   28802401,
    31160981,   33712729,   36473443,   39460231,   42691603,   46187573,   49969847,   54061849,
    58488943,   63278561,   68460391,   74066549,   80131819,   86693767,   93793069,   101473717,
    109783337,  118773397,  128499677,  139022417,  150406843,  162723577,  176048909,  190465427,
    206062531,  222936881,  241193053,  260944219,  282312799,  305431229,  330442829,  357502601,
    386778277,  418451333,  452718089,  489790921,  529899637,  573292817,  620239453,  671030513,
    725980837,  785430967,  849749479,  919334987,  994618837,  1076067617, 1164186217, 1259520799,
    1362662261, 1474249943, 1594975441, 1725587117, 1866894511, 2019773507, 2185171673, 2364114217,
    2557710269, 2767159799, 2993761039, 3238918481, 3504151727, 3791104843, 4101556399, 4294967291};

/* A rehash policy is the greatest load factor, and the size at which to look again. */
static double load_factor(Vm *vm, VmAddress policy) {
    return single_from_bits((uint32_t)memory_load(vm, policy, 4));
}

static uint64_t whole_part(double number) {
    return number >= 0 && number < 0x1p63 ? (uint64_t)number : UINT64_MAX >> 1;
}

static void set_threshold(Vm *vm, VmAddress policy, uint64_t buckets) {
    store_word(vm, policy + 8, whole_part((double)buckets * load_factor(vm, policy)));
}

static uint64_t choose_buckets(Vm *vm, VmAddress policy, uint64_t wanted) {
    if (!wanted)
        return 1;
    size_t i = 0;
    while (i < COUNT_OF(bucket_counts) && bucket_counts[i] < wanted)
        i++;
    const uint64_t buckets = i < COUNT_OF(bucket_counts) ? bucket_counts[i] : wanted;
    set_threshold(vm, policy, buckets);
    return buckets;
}

static uint64_t next_buckets(Call *call) {
    return choose_buckets(call->vm, call->words[0], call->words[1]);
}

static uint64_t need_rehash(Call *call) {
    enum { FIRST_ROOM = 11 };
    Vm *vm = call->vm;
    const VmAddress policy = call->words[0];
    const uint64_t buckets = call->words[1], size = call->words[2] + call->words[3];
    const uint64_t threshold = load_word(vm, policy + 8);
    if (size <= threshold)
        return false;
    /* A table that has no threshold yet starts with room for some elements. */
    const uint64_t room = threshold ? size : greatest(size, FIRST_ROOM);
    const double needed = (double)room / load_factor(vm, policy);
    if (needed >= (double)buckets) {
        const uint64_t wanted = greatest(whole_part(needed) + 1, 2 * buckets);
        return return_pair(call, true, choose_buckets(vm, policy, wanted));
    }
    set_threshold(vm, policy, buckets);
    return false;
}

const LibraryRow cxx_container_rows[] = {
    {"_Rb_tree_increment", tree_advance, RIGHT},
    {"_Rb_tree_decrement", tree_advance, LEFT},
    {"_Rb_tree_insert_and_rebalance", tree_insert},
    {"_Rb_tree_rebalance_for_erase", tree_erase},
    {"__detail::_List_node_base::_M_hook", list_hook},
    {"__detail::_List_node_base::_M_unhook", list_unhook},
    {"__detail::_List_node_base::_M_transfer", list_transfer},
    {"__detail::_List_node_base::swap", list_swap},
    {"__detail::_List_node_base::_M_reverse", list_reverse},
    {"_Hash_bytes", hash_bytes},
    {"__detail::_Prime_rehash_policy::_M_next_bkt", next_buckets},
    {"__detail::_Prime_rehash_policy::_M_need_rehash", need_rehash},
    {0},
};
