// Classes, templates, operators and exceptions, with no header, so that any target compiles it.
struct Failure { int code; };

struct Shape {
  virtual ~Shape() {}
  virtual int area() const = 0;
  bool operator<(const Shape &other) const { return area() < other.area(); }
};

struct Named { virtual const char *name() { return "?"; } };

template <typename T, int Sides> struct Regular : Shape, Named {
  T side;
  explicit Regular(T side) : side(side) { if (side < 0) throw Failure{Sides}; }
  int area() const override { return side * side * Sides / 4; }
  const char *name() override { return "regular"; }
  T operator()(T k) && { return side * k; }
  Regular *operator->() { return this; }
  Regular &operator>>=(int bits) { side >>= bits; return *this; }
};

namespace {
template <typename F> auto twice(F f, int x) -> decltype(f(x)) { return f(f(x)); }
}

int pick(int (*choose)(int, char), int n) { return choose(n, 'a'); }
static int first(int n, char) { return n; }

int measure(int n) {
  static Regular<long, 6> shared(n);
  try {
    Regular<int, 4> square(n);
    square >>= 1;
    Shape *owned = new Regular<int, 3>(square->side);
    int area = *owned < shared ? owned->area() : twice([&](int x) { return x + n; }, pick(first, n));
    delete owned;
    return area + Regular<int, 4>(2)(n);
  } catch (const Failure &failure) {
    return failure.code;
  } catch (...) {
    throw;
  }
}
