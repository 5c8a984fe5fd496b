// The standard containers, strings and vocabulary types, as a test program would use them.
#include <algorithm>
#include <any>
#include <chrono>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <system_error>
#include <typeindex>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

using namespace std;

static void show(const string &text) { printf("[%s]\n", text.c_str()); }
template <class Number> static void count(Number number) { show(to_string(number)); }

template <class Action> static void attempt(Action action) {
    try {
        action();
        show("no exception");
    } catch (const exception &error) {
        show(error.what());
    }
}

struct Animal : enable_shared_from_this<Animal> {
    virtual ~Animal() { show("gone"); }
    virtual string sound() const = 0;
};
struct Dog : Animal {
    string sound() const override { return "woof"; }
};

struct ParseError : runtime_error {
    explicit ParseError(int line) : runtime_error("line " + to_string(line)) {}
};

static void strings() {
    string text = "the quick brown fox"s + ' ' + string(3, 'j') + string{'u', 'm'};
    text.insert(text.begin() + 3, ',');
    text.erase(remove(text.begin(), text.end(), 'j'), text.end());
    text.replace(text.begin(), text.begin() + 3, "A").append(string_view("ps over", 2));
    text += string_view(" it");
    text.assign(text.begin() + 1, text.end()).push_back('.');
    show(text), show(string(text.rbegin(), text.rend())), show(string(string_view(text).substr(2, 5)));
    count(text.find(string_view("fox"))), count(text.rfind("o")), count(text.find_first_not_of(", "));
    count(text < "z"), count(text == text.substr(0)), count(text.front() + text[3] + text.empty());
    count(stoi("12") + stod("0.5")), count(hash<string>()(text));
    attempt([] { stoi("x"); });
    attempt([&] { text.at(99); });
    attempt([&] { text.erase(99); });
}

static void containers() {
    mt19937 generator(7);
    map<string, int> ordered;
    unordered_map<string, int> hashed;
    multiset<unsigned> bag;
    for (int i = 0; i < 300; i++) {
        const string key = "key number " + to_string(generator() % 60);
        ordered[key] += i, hashed[key]++, bag.insert(generator() % 20);
        if (i % 3 == 0)
            ordered.erase(ordered.begin()), bag.erase(prev(bag.end()));
    }
    for (auto at = ordered.rbegin(); at != ordered.rend(); ++at)
        show(at->first + "=" + to_string(at->second));
    for (const auto &[key, value] : hashed)
        show(key + ":" + to_string(value));
    count(bag.count(3)), count(unordered_set<int>(bag.begin(), bag.end()).bucket_count());
    list<int> first{5, 3, 9, 1}, second{8, 2};
    first.splice(first.begin(), second), first.sort(), first.reverse(), first.swap(second);
    deque<int> queue(second.begin(), second.end());
    count(accumulate(queue.begin(), queue.end(), 0, [](int sum, int next) { return sum * 10 + next; }));
    attempt([&] { ordered.at("absent"); });
    attempt([] { vector<int>(2).at(2); });
    attempt([] { vector<int>().reserve(-1); });
}

static void objects() {
    weak_ptr<Animal> watcher;
    {
        vector<shared_ptr<Animal>> animals{make_shared<Dog>()};
        watcher = animals[0]->shared_from_this();
        show(dynamic_pointer_cast<Dog>(watcher.lock())->sound());
        count(type_index(typeid(*animals[0])) == typeid(Dog));
    }
    attempt([&] { shared_ptr<Animal>{watcher}; });
    attempt([] { function<void()>()(); });
    attempt([] { optional<int>().value(); });
    attempt([] { any_cast<long>(any(1)); });
    attempt([] { get<0>(variant<int, string>("text")); });
    attempt([] { rethrow_exception(make_exception_ptr(ParseError(3))); });
    attempt([] { throw system_error(make_error_code(errc::invalid_argument), "open"); });
    try {
        try {
            throw ParseError(4);
        } catch (...) {
            throw_with_nested(logic_error("outer"));
        }
    } catch (const logic_error &error) {
        attempt([&] { rethrow_if_nested(error); });
    }
    static once_flag once;
    mutex lock;
    const lock_guard<mutex> guard(lock);
    call_once(once, show, "once"), call_once(once, show, "twice");
    const auto start = chrono::steady_clock::now();
    count(chrono::steady_clock::now() >= start), count(random_device()() >= 0);
}

int main() { strings(), containers(), objects(); }
