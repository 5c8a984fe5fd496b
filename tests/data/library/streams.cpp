// Streams of all three kinds. Its stdin is "12 abc\nrest\n".
#include "declarations.h"

using namespace std;

namespace {

enum { BOOLALPHA = 1, DEC = 2, FIXED = 4, HEX = 8, INTERNAL = 0x10, LEFT = 0x20, OCT = 0x40,
       SCIENTIFIC = 0x100, SHOWBASE = 0x200, SHOWPOINT = 0x400, SHOWPOS = 0x800, SKIPWS = 0x1000,
       UNITBUF = 0x2000, UPPERCASE = 0x4000 };
using Strings = basic_stringstream<char>;

void formats() {
    const unsigned choices[] = {DEC, HEX | SHOWBASE | UPPERCASE | INTERNAL | SCIENTIFIC,
                                OCT | LEFT | FIXED | BOOLALPHA, SHOWPOS | SHOWPOINT | INTERNAL | UNITBUF};
    for (unsigned flags : choices) {
        cout.flags = flags;
        cout << _Setfill<char>{'.'} << _Setw{12} << -255 << ' ' << short(-2) << ' ' << size_t(9) << ' '
             << true << ' ' << 0.5F << ' ' << _Setw{16} << 1234.5 << ' ' << 2.0L << ' ' << _Setw{4}
             << "ab" << string("cd") << (const void *)16 << endl;
    }
    cout.copyfmt(Strings());
    cout.put('p').write("qr\n", 3).flush();
}

void parsing() {
    Strings input(" -12 70000 1.5e2x 1e99 0x1f true word  \nline one\ntail;end", in);
    int number;
    short small;
    double real;
    float single;
    char letter, array[6];
    bool truth;
    string text;
    input >> number >> small;
    NUMBER(number), NUMBER(small), NUMBER(input.rdstate()), input.clear(goodbit);
    input >> real >> letter >> single;
    REAL(real), NUMBER(letter), REAL(single), NUMBER(input.good()), input.clear(goodbit);
    input.flags = SKIPWS | BOOLALPHA;
    input >> number >> truth >> text;
    NUMBER(number), NUMBER(truth), STRING(text.c_str()), NUMBER(ws(input).peek());
    input.getline(array, 6), STRING(array), NUMBER(input.rdstate()), input.clear(goodbit);
    getline(input, text), STRING(text.c_str());
    input.get(array, 6, ';'), STRING(array), NUMBER(input.gcount()), NUMBER(input.get());
    NUMBER(input.unget().get()), NUMBER(input.tellg().offset), NUMBER(input.readsome(array, 2));
    input.read(array, 5), NUMBER(input.gcount()), NUMBER(input.eof()), input.clear(goodbit);
    input.seekg(1, beg).ignore(99, '7').get(letter), NUMBER(letter);
    input.exceptions(failbit);
    try { input.seekg(0, end) >> number; } catch (exception &error) { STRING(error.what()); }
}

void buffers() {
    Strings *both = new Strings;
    basic_streambuf<char> *old = cout.rdbuf(both->rdbuf());
    for (int i = 0; i < 300; i++)
        cout << i << ' ';
    cout.rdbuf(old);
    basic_streambuf<char> *buffer = both->rdbuf();
    char array[8] = "";
    NUMBER(both->tellp().offset), NUMBER(buffer->sgetn(array, 7)), STRING(array);
    NUMBER(buffer->sgetc()), NUMBER(buffer->snextc()), NUMBER(buffer->sbumpc());
    NUMBER(buffer->sungetc()), NUMBER(both->putback('P').get()), NUMBER(buffer->in_avail() > 0);
    both->str("abcdef"), buffer->sputc('X'), both->seekp(-2, end), buffer->sputn("YZ+", 3);
    STRING(both->str().c_str());
    cout << buffer << endl;
    delete static_cast<basic_ostream<char> *>(both);
}

void files() {
    basic_fstream<char> file("absent.txt", in);
    NUMBER(file.is_open()), NUMBER(file.rdstate());
    file.open("new.txt", out), file << 41 << " words" << endl, file.close();
    file.open("new.txt", app), file << "more", file.close();
    file.open("new.txt", in);
    int number;
    char array[16] = "";
    string text;
    file >> number >> text;
    NUMBER(number), STRING(text.c_str()), NUMBER(file.unget().get()), NUMBER(file.tellg().offset);
    file.seekg(-4, end).read(array, 15), STRING(array), NUMBER(file.rdstate());
    cin >> number >> text;
    NUMBER(number), STRING(text.c_str()), NUMBER(cin.putback('c').get());
    remove("new.txt");
}

} // namespace

int main() {
    _ZNSt8ios_base4InitC1Ev(nullptr);
    formats(), parsing(), buffers(), files();
}
