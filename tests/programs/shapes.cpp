// Names that are hard to take apart, and constructors with two symbols.
volatile int sink;

namespace geometry
{
template <class T> struct Grid {
    Grid();
    template <class U> __attribute__((noinline)) bool operator<(U value) const
    {
        return sink < value;
    }
    __attribute__((noinline)) operator int() const
    {
        return sink;
    }
};

template <class T> Grid<T>::Grid()
{
    sink = 1;
}

inline __attribute__((always_inline)) int area(int side)
{
    return sink * side;
}
} // namespace geometry

namespace
{
__attribute__((noinline)) int hidden(int value)
{
    return geometry::area(value);
}
} // namespace

int main(int argc, char **)
{
    geometry::Grid<double> grid;
    auto twice = [](int value) { return 2 * geometry::area(value); };

    return (grid < 1.5) + int(grid) + hidden(argc) + twice(argc);
}
