// Regular expressions, calendars, conversions of floats, and streams that move.
#include <charconv>
#include <condition_variable>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <regex>

using namespace std;

template <class Real, class... Format> static void spell(Real value, Format... format) {
    char text[40];
    const auto [end, error] = to_chars(text, text + sizeof text, value, format...);
    cout << (error == errc() ? string(text, end) : "too long") << ' ';
}

static void conversions() {
    for (double value : {0.0, -0.1, 1.0 / 3, 1e5, 1234567.0, 1e-5, 1e22, 1e300, 5e-324, 1 / 0.0}) {
        spell(value), spell((float)value), spell(value, chars_format::general);
        spell(value, chars_format::fixed), spell(value, chars_format::scientific, 2);
        cout << '\n';
    }
    for (string_view text : {"2.5e1x", "+1", " 1", "-.5", "0x10", "1e999", "inf", "7e"})
        for (auto format : {chars_format::general, chars_format::fixed, chars_format::scientific}) {
            double value = 9;
            const auto [end, error] = from_chars(text.begin(), text.end(), value, format);
            cout << text << ' ' << value << ' ' << end - text.begin() << ' ' << (int)error << '\n';
        }
}

static void patterns() {
    const regex pattern("([a-z]+)(\\d+)");
    const string text = "ab12 c3";
    smatch match;
    regex_search(text, match, pattern);
    cout << match[1] << regex_replace(text, pattern, "$2")
         << regex_match("AB", regex("[[:lower:]x-z]\\w", regex::icase | regex::collate)) << '\n';
    try {
        regex("(");
    } catch (const regex_error &error) {
        cout << (error.code() == regex_constants::error_paren) << '\n';
    }
}

static void moves() {
    string word;
    stringstream first("one two and more than fits in place");
    first >> hex >> word;
    stringstream second = std::move(first);
    second >> word;
    ostringstream left, right;
    left << setprecision(2) << "left", right << "right";
    left.swap(right);
    right << 1.234, left << 1.234;
    cout << word << (second.flags() & ios::hex) << left.str() << right.str();
    left = ostringstream();
    left << 5;
    ofstream created("moved.txt"), kept = std::move(created);
    kept << "text" << flush;
    ifstream reader;
    reader = ifstream("moved.txt");
    reader >> word;
    cout << left.str() << created.is_open() << word << '\n';
}

int main() {
    conversions(), patterns(), moves();
    const time_t moment = 951827696;
    cout << put_time(gmtime(&moment), "%F %T") << '\n';
    mutex lock;
    unique_lock held(lock);
    cout << condition_variable().wait_for(held, 1ms, [] { return false; }) << '\n';
}
