// iostreams, as a test program would use them. Its stdin is "12 abc\nrest\n".
#include <bitset>
#include <complex>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <sstream>
#include <vector>

using namespace std;

struct Point {
    int x, y;
};

static ostream &operator<<(ostream &out, const Point &point) {
    return out << '(' << point.x << ", " << point.y << ')';
}

struct Shouting : streambuf {
    int overflow(int byte) override { return putchar(toupper(byte)); }
};

struct Message : ostringstream {
    ~Message() override { cout << "message: " << str() << '\n'; }
};

struct Log : ostream {
    Shouting buffer;
    Log() : ostream(&buffer) {}
};

int main() {
    cout << Point{1, -2} << ' ' << 3.14159265 << ' ' << 1e100 << ' ' << 7ULL << ' ' << true << endl;
    cout << setw(8) << left << "left" << right << setw(8) << setfill('*') << 42 << setfill(' ') << '\n';
    cout << fixed << setprecision(2) << 2.5F << ' ' << scientific << 12345.678 << defaultfloat << '\n';
    cout << hex << showbase << 255 << ' ' << oct << 8 << dec << boolalpha << ' ' << false << '\n';
    cout << bitset<6>(5) << ' ' << quoted("a\"b") << ' ' << string_view("view") << flush << '\n';
    cout << complex<double>(1, 2) * complex<double>(0, 1) << '\n';
    cerr << "to stderr" << endl;

    istringstream words("10 20 thirty,forty 5.5");
    const vector<int> numbers{istream_iterator<int>(words), istream_iterator<int>()};
    copy(numbers.begin(), numbers.end(), ostream_iterator<int>(cout, ";"));
    words.clear();
    for (string piece; getline(words, piece, ',');)
        cout << '<' << piece << '>';
    stringstream both;
    both << 12 << ' ' << 0.25;
    int whole;
    double fraction;
    both >> whole >> fraction;
    cout << whole + fraction << both.eof() << !both << '\n';
    both.str(""), both.clear();

    streambuf *old = cout.rdbuf(both.rdbuf());
    cout << string(600, 'c') << endl;
    cout.rdbuf(old);
    cout << both.str().size() << '\n';
    Message() << "value " << 3;
    Log() << "quiet " << 1.5 << endl;

    ofstream("notes.txt") << "one 1\ntwo 2\n";
    ifstream file(string("notes.txt"), ios::binary | ios::ate);
    cout << file.is_open() << file.tellg() << ifstream("absent.txt").fail();
    file.seekg(0);
    cout << string(istreambuf_iterator<char>(file), {}) << ifstream("notes.txt").rdbuf();
    remove("notes.txt");

    string line;
    cin >> whole;
    cin.ignore(numeric_limits<streamsize>::max(), '\n');
    getline(cin, line);
    cout << whole << line << bool(cin >> whole) << endl;
}
