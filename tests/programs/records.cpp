// clang-format off
// Most of the time is in the standard library. The tests know the lines that use it by number.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <random>
#include <vector>

#define PHASE __attribute__((noipa))
using Values = std::vector<float>;

PHASE Values draw(int count)
{
    std::mt19937 source(1);
    std::normal_distribution<float> noise;
    Values values(count);
    for (float &value : values)
        value = noise(source);
    return values;
}

PHASE size_t count_bins(const Values &values)
{
    std::map<int, int> bins;
    for (float value : values)
        bins[int(value * 900)]++;
    return bins.size();
}

PHASE float find_median(Values values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

PHASE void smooth(float *v, size_t count)
{
    for (int pass = 0; pass < 4; pass++)
        for (size_t i = 1; i < count; i++)
            v[i] = (v[i] + 9) / (v[i - 1] + 9);
}

int main(int argc, char **argv)
{
    Values values = draw(atoi(argv[1]));
    float median = find_median(values);
    size_t bins = count_bins(values);
    smooth(values.data(), values.size());
    return bins == 0 || median > 1;
}
