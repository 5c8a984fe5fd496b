// Declarations of what libstdc++ exports, written from its symbols, so that the modules made from
// these tests hold no code of that library's. Natively they link against it.
#pragma once

#include "show.h"

inline void *operator new(size_t, void *place) noexcept { return place; }

namespace std {

struct nothrow_t {};
extern const nothrow_t nothrow;
struct type_info { virtual ~type_info(); const char *name; };
template <class> struct char_traits;
template <class> struct allocator {};
template <class> struct fpos { long offset, state; };
enum _Ios_Openmode { app = 1, ate = 2, in = 8, out = 16 };
enum _Ios_Seekdir { beg, cur, end };
enum _Ios_Iostate { goodbit, badbit, eofbit, failbit = 4 };

inline namespace __cxx11 __attribute__((abi_tag("cxx11"))) {
template <class C, class = char_traits<C>, class A = allocator<C>> struct basic_string {
    using S = basic_string;
    size_t words[4];
    basic_string();
    basic_string(const C *, const A & = A());
    basic_string(size_t, C, const A & = A());
    basic_string(const S &, size_t, size_t);
    basic_string(S &&);
    ~basic_string();
    S &operator=(S &&), &operator=(const C *), &operator+=(C), &append(const S &),
        &append(const C *, size_t), &insert(size_t, const C *), &insert(size_t, size_t, C),
        &replace(size_t, size_t, const S &, size_t, size_t), &erase(size_t, size_t);
    S substr(size_t, size_t) const;
    const C *c_str() const;
    C &at(size_t), &back();
    size_t size() const, capacity() const, copy(C *, size_t, size_t) const,
        find(const C *, size_t) const, rfind(C, size_t) const,
        find_first_of(const S &, size_t) const, find_last_not_of(const C *, size_t, size_t) const;
    int compare(const C *) const, compare(size_t, size_t, const S &) const;
    void reserve(size_t), resize(size_t, C), shrink_to_fit(), swap(S &), clear(), pop_back();
};
} // namespace __cxx11
using string = basic_string<char>;

struct exception { virtual ~exception(); virtual const char *what() const noexcept; };
struct logic_error : exception {
    const char *message;
    logic_error(const char *), logic_error(const string &), logic_error(const logic_error &);
    logic_error &operator=(const logic_error &);
    ~logic_error();
    const char *what() const noexcept;
};
struct out_of_range : logic_error { out_of_range(const char *); ~out_of_range(); };
[[noreturn]] void __throw_out_of_range_fmt(const char *, ...), __throw_length_error(const char *),
    __throw_bad_function_call(), __throw_system_error(int);
int uncaught_exceptions();

namespace __exception_ptr {
struct exception_ptr {
    void *object = nullptr;
    exception_ptr() {}
    exception_ptr(const exception_ptr &other) : object(other.object) { _M_addref(); }
    ~exception_ptr() { _M_release(); }
    void _M_addref(), _M_release();
};
} // namespace __exception_ptr
using __exception_ptr::exception_ptr;
exception_ptr current_exception();
void rethrow_exception(exception_ptr);

inline namespace _V2 {
struct error_category {
    virtual ~error_category();
    virtual const char *name() const = 0;
    virtual void old_message() const = 0;
    virtual string message(int) const = 0;
};
const error_category &generic_category();
} // namespace _V2

struct _Rb_tree_node_base { int colour; _Rb_tree_node_base *parent, *left, *right; };
_Rb_tree_node_base *_Rb_tree_increment(_Rb_tree_node_base *), *_Rb_tree_decrement(_Rb_tree_node_base *),
    *_Rb_tree_rebalance_for_erase(_Rb_tree_node_base *, _Rb_tree_node_base &);
void _Rb_tree_insert_and_rebalance(bool, _Rb_tree_node_base *, _Rb_tree_node_base *, _Rb_tree_node_base &);
size_t _Hash_bytes(const void *, size_t, size_t);

namespace __detail {
struct _List_node_base {
    _List_node_base *next = this, *previous = this;
    void _M_hook(_List_node_base *), _M_unhook(), _M_reverse(),
        _M_transfer(_List_node_base *, _List_node_base *);
    static void swap(_List_node_base &, _List_node_base &);
};
struct _Prime_rehash_policy {
    float load = 1;
    size_t threshold = 0;
    struct Answer { bool needed; size_t buckets; };
    size_t _M_next_bkt(size_t) const;
    Answer _M_need_rehash(size_t, size_t, size_t) const;
};
} // namespace __detail

template <class C, class = char_traits<C>> struct basic_streambuf {
    long sputn(const C *, long), sgetn(C *, long), in_avail();
    int sputc(C), sgetc(), sbumpc(), snextc(), sungetc();
};

struct ios_base {
    virtual ~ios_base();
    long precision, width;
    unsigned flags, rest[47];
};

template <class C, class T = char_traits<C>> struct basic_ios : ios_base {
    size_t words[6];
    ~basic_ios();
    _Ios_Iostate rdstate() const;
    bool good() const, eof() const;
    void clear(_Ios_Iostate), exceptions(_Ios_Iostate);
    basic_streambuf<C> *rdbuf() const, *rdbuf(basic_streambuf<C> *);
    basic_ios &copyfmt(const basic_ios &);
};

template <class C, class T = char_traits<C>> struct basic_ostream : virtual basic_ios<C> {
    using O = basic_ostream;
    ~basic_ostream();
    O &operator<<(int), &operator<<(short), &operator<<(unsigned long), &operator<<(bool),
        &operator<<(float), &operator<<(double), &operator<<(long double), &operator<<(const void *),
        &operator<<(basic_streambuf<C> *), &operator<<(O &(*)(O &)), &put(C),
        &write(const C *, long), &flush(), &seekp(long, _Ios_Seekdir);
    fpos<__mbstate_t> tellp();
};

template <class C, class T = char_traits<C>> struct basic_istream : virtual basic_ios<C> {
    using I = basic_istream;
    long count;
    ~basic_istream();
    I &operator>>(int &), &operator>>(short &), &operator>>(bool &), &operator>>(double &),
        &operator>>(float &), &getline(C *, long), &get(C *, long, C), &get(C &), &ignore(long, int),
        &read(C *, long), &unget(), &putback(C), &seekg(long, _Ios_Seekdir);
    int get(), peek();
    long gcount() const, readsome(C *, long);
    fpos<__mbstate_t> tellg();
};

template <class C, class T = char_traits<C>> struct basic_iostream : basic_istream<C>, basic_ostream<C> {
    ~basic_iostream();
};

inline namespace __cxx11 {
template <class C, class T = char_traits<C>, class = allocator<C>>
struct basic_stringstream : basic_iostream<C> {
    size_t buffer[13];
    basic_stringstream(), basic_stringstream(const string &, _Ios_Openmode);
    ~basic_stringstream();
    string str() const;
    void str(const string &);
};
} // namespace __cxx11

template <class C, class T = char_traits<C>> struct basic_fstream : basic_iostream<C> {
    size_t buffer[30];
    basic_fstream(const C *, _Ios_Openmode);
    ~basic_fstream();
    void open(const string &, _Ios_Openmode), close();
    bool is_open();
};

extern template struct basic_stringstream<char>;
extern template struct basic_fstream<char>;
extern basic_ostream<char> cout;
extern basic_istream<char> cin;

struct _Setw { int width; };
template <class C> struct _Setfill { C fill; };
template <class T> basic_ostream<char, T> &operator<<(basic_ostream<char, T> &, const char *);
template <class T> basic_ostream<char, T> &operator<<(basic_ostream<char, T> &, char);
template <class C, class T> basic_ostream<C, T> &operator<<(basic_ostream<C, T> &, _Setw);
template <class C, class T> basic_ostream<C, T> &operator<<(basic_ostream<C, T> &, _Setfill<C>);
template <class C, class T, class A>
basic_ostream<C, T> &operator<<(basic_ostream<C, T> &, const basic_string<C, T, A> &);
template <class C, class T> basic_ostream<C, T> &endl(basic_ostream<C, T> &);
template <class C, class T> basic_istream<C, T> &ws(basic_istream<C, T> &);
template <class C, class T> basic_istream<C, T> &operator>>(basic_istream<C, T> &, C &);
template <class C, class T, class A>
basic_istream<C, T> &operator>>(basic_istream<C, T> &, basic_string<C, T, A> &);
template <class C, class T, class A>
basic_istream<C, T> &getline(basic_istream<C, T> &, basic_string<C, T, A> &);

} // namespace std

void *operator new(size_t, const std::nothrow_t &) noexcept;
extern "C" const std::type_info *__cxa_current_exception_type();
extern "C" char *__cxa_demangle(const char *, char *, size_t *, int *);
extern "C" void _ZNSt8ios_base4InitC1Ev(void *);
