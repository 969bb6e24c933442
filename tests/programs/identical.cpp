// Functions with the same code, for a linker to fold, and aliases, which only look folded.
volatile int sink;

extern "C" {
void add_a() { sink = sink + 3; }
void add_b() { sink = sink + 3; }
void mul_a() { sink = sink * 5; }
void mul_b() { sink = sink * 5; }
void mul_c() { sink = sink * 5; }
void named() { sink = 7; }
void weak_alias() __attribute__((weak, alias("named")));
void __reserved_alias() __attribute__((alias("named")));
}

template <class T> int count(T *item) { return item ? sink : 11; }
template int count(char *);
template int count(int *);

struct Grid {
    Grid();
};
Grid::Grid() { sink = 13; }

int main() {}
