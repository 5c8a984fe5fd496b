// Virtual calls, templates, guarded statics and exceptions.
struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};
struct Square : Shape {
    int side;
    explicit Square(int side) : side(side) {}
    int area() const override { return side * side; }
};
struct Failure {
    int code;
};
int risky(int);
void release() noexcept;
struct Guard {
    ~Guard() { release(); }
};

template <class T> __attribute__((noinline)) T larger(T a, T b) { return a > b ? a : b; }
inline int &shared() {
    static int value = risky(1);
    return value;
}
int started = risky(2);

Shape *make(int side) { return new Square(side); }
long largest(int a, long b) { return larger(a, shared()) + larger(b, 5L); }

int attempt(const Shape &shape) {
    Guard guard;
    try {
        return risky(shape.area());
    } catch (const Failure &failure) {
        throw Failure{failure.code + 1};
    }
}
