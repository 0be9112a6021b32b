// Exits with 1 if the compiler miscompiles it at -O2. The top CMakeLists.txt runs it.
//
// GCC's loop-invariant motion decides that the store to `point->time.count` cannot change `first->time`, and
// moves that load out of the loop. The code has no casts and is valid. weft has the same pattern wherever it
// uses std::chrono::duration, and tests/planner/scaling_test.cpp fails from it.
//
// GCC 12.2, 12.3 and 13.2 have the bug. GCC 11.4, 12.4, 13.4, 14.4 and 15.3 do not.

struct Time {
  double count;
};

struct Point {
  int cores;
  Time time;
  double ratio;
};

static double count_of(const Time& time) { return time.count; }

[[gnu::noipa]] void fill(Point* first, Point* end, double added) {
  for (Point* point = first; point != end; ++point) {
    if (point->cores == 0) point->time.count += added;
    point->ratio = count_of(first->time) / count_of(point->time);
  }
}

int main() {
  Point points[2]{};
  fill(points, points + 2, 40);
  return points[0].ratio == 1 ? 0 : 1;
}
